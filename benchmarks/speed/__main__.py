"""Time the product against its targets, and exit with 1 if any is missed.

    python -m benchmarks.speed DATA_FOLDER [PART ...]

Run it on an idle machine with at least two cores. The caret baseline needs R, as the head of its
script says. docs/performance.md has the method and the latest figures.
"""

import argparse
import compileall
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import clicks, commands, features, inner_loops, training
from benchmarks.speed.bench import Bench, Caret
from core.workflows import registry

PARTS = {
    "caret": training.against_caret,
    "tall": training.more_patients,
    "wide": training.many_predictors,
    "chen": training.chens_demo,
    "kernel": inner_loops.kernel,
    "dvh": inner_loops.dvh_readers,
    "clinic": inner_loops.one_patient,
    "commands": commands.start_and_score,
    "import": commands.large_imports,
    "features": features.everyday,
    "protocols": features.protocols,
    "clicks": clicks.every_page,
}


def main() -> int:
    options = _options()
    script = options.caret or options.data.parent / "peers" / "caret_protocol.R"
    for package in ("core", "dashboard", "db"):  # as an installation does
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        caret = Caret(script, options.rscript, options.caret_seconds)
        bench = Bench(options.data, (options.keep or Path(scratch)).absolute(), caret)
        bench.folder.mkdir(parents=True, exist_ok=True)
        os.environ["RADRISK_HOME"] = str(bench.home)
        print("| work | measured | result | target |\n|---|---|---|---|")
        try:
            for part in options.parts or PARTS:
                for row in PARTS[part](bench):
                    print(row, flush=True)
                    missed |= not row.met
        finally:
            registry.close()
    return int(missed)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--caret", type=Path, help="by default, DATA/../peers/caret_protocol.R")
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--caret-seconds", type=float, help="caret's CPU time, if already measured")
    parser.add_argument("--keep", type=Path, help="keep the inputs and registry here, to use again")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    return options


if __name__ == "__main__":
    sys.exit(main())
