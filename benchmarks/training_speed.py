"""How long `radrisk train` takes: against caret, on two cores, and as a cohort grows.

    python -m benchmarks.training_speed DATA_FOLDER [--caret caret_protocol.R] [--rscript PATH]

Each figure is of the whole command. Run it on an idle machine with at least two cores.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.simulation import HORIZON_DAYS, SPEC, simulate_task

FASTER_THAN_CARET = {"hindocha": 5, "recommended": 10}
PATIENTS = (400, 4000, 40_000)
RADRISK = Path(sys.executable).with_name("radrisk")


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU-s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Row:
    work: str
    usage: Usage
    result: str = ""
    target: str = ""
    met: bool = True


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--caret", type=Path, help="the R baseline; without it, no ratio to caret")
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--only", choices=["real", "tall", "wide"])
    options = parser.parse_args(arguments)
    task, missed = options.data / "tasks" / "stage3-os.csv", False
    print("| work | measured | result | target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = {
            "real": real_cohort(task, folder, options.caret, options.rscript),
            "tall": more_patients(folder),
            "wide": many_predictors(folder),
        }
        for row in parts[options.only] if options.only else itertools.chain(*parts.values()):
            verdict = "" if row.met else " MISSED"
            print(
                f"| {row.work} | {row.usage} | {row.result} | {row.target}{verdict} |", flush=True
            )
            missed |= not row.met
    return int(missed)


def real_cohort(task: Path, folder: Path, script: Path | None, rscript: str) -> Iterator[Row]:
    caret = None
    if script:
        caret = measure(folder, rscript, script, task, HORIZON_DAYS, 0, folder / "caret.json")
        yield Row(f"caret on {task.stem}", caret)
    _import(folder, task, task.with_suffix(".toml"))
    for protocol, least in FASTER_THAN_CARET.items():
        one, two = (_train(folder, task.stem, protocol, jobs) for jobs in (1, 2))
        work = f"`{protocol}` on {task.stem}"
        if caret:
            ratio = caret.cpu_seconds / one.cpu_seconds
            yield Row(f"{work}, 1 core", one, f"{ratio:.1f} × caret", f"{least} ×", ratio >= least)
        else:
            yield Row(f"{work}, 1 core", one)
        ratio = one.seconds / two.seconds
        yield Row(f"{work}, 2 cores", two, f"{ratio:.2f} × one core", "1.7 ×", ratio >= 1.7)


def more_patients(folder: Path) -> Iterator[Row]:
    cohorts = [_import_simulated(folder, patients, radiomics=0) for patients in PATIENTS]
    for protocol in FASTER_THAN_CARET:
        before = None
        for patients, cohort in zip(PATIENTS, cohorts, strict=True):
            usage = _train(folder, cohort, protocol, 1)
            work = f"`{protocol}` on {patients:,} patients, 1 core"
            if before:
                ratio = usage.cpu_seconds / before.cpu_seconds
                met = ratio <= 12 and usage.megabytes < 2000
                yield Row(work, usage, f"{ratio:.1f} × the time", "12 ×, 2 GB", met)
            else:
                yield Row(work, usage)
            before = usage


def many_predictors(folder: Path) -> Iterator[Row]:
    cohort = _import_simulated(folder, 300, radiomics=1000)
    for protocol in FASTER_THAN_CARET:
        usage = _train(folder, cohort, protocol, 2)
        work = f"`{protocol}` on 300 patients with 1,000 predictors, 2 cores"
        yield Row(work, usage, target="180 s", met=usage.seconds < 180)


def measure(folder: Path, *command: object) -> Usage:
    """Run a command with one thread for each process, and a registry in `folder`."""
    settings = {"RADRISK_HOME": str(folder / "home"), "OMP_NUM_THREADS": "1"}
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            list(map(str, command)), env=os.environ | settings, stdout=log, stderr=log
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()}")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    seconds = time.perf_counter() - started
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / per_megabyte)


def _import(folder: Path, table: Path, spec: Path) -> None:
    measure(folder, RADRISK, "import", table, "--name", table.stem, "--spec", spec)


def _import_simulated(folder: Path, patients: int, *, radiomics: int) -> str:
    table, spec = folder / f"simulated-{patients}.csv", folder / "simulated.toml"
    simulate_task(
        development=patients, test=patients // 4, event_rate=0.35, seed=1, radiomics=radiomics
    ).to_csv(table, index=False)
    spec.write_text(SPEC)
    _import(folder, table, spec)
    return table.stem


def _train(folder: Path, cohort: str, protocol: str, jobs: int) -> Usage:
    options = ["--protocol", protocol, "--test-site", "test", "--jobs", jobs, "--json"]
    return measure(folder, RADRISK, "train", cohort, *options)


if __name__ == "__main__":
    sys.exit(main())
