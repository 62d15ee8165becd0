"""Start-up, scoring and large imports, each as a whole command."""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.speed.bench import Bench, lung_frame
from benchmarks.speed.timing import Row, Usage, command, radrisk
from core.spreadsheets import to_workbook

# Rows, columns, file type and the seconds allowed.
IMPORTS = [(3000, 40, "xlsx", 2.5), (100_000, 40, "csv", 10), (500, 5000, "csv", 30)]


def start_and_score(bench: Bench) -> Iterator[Row]:
    model, usage = bench.model(), radrisk("--help", repeats=7)
    yield Row("`radrisk --help`", usage, target="0.3 s", met=usage.seconds <= 0.3)
    imports = command(sys.executable, "-c", "import pandas, sqlalchemy", repeats=7)
    yield Row("Importing pandas and SQLAlchemy", imports)
    usage = radrisk("score", model, bench.lung_file(1), repeats=7)
    ratio = usage.seconds / imports.seconds
    yield Row("`radrisk score`, one patient", usage, f"{ratio:.2f} × that", "2 ×", ratio <= 2)
    usage = radrisk("score", model, bench.lung_file(100_000))
    yield _limited("`radrisk score`, 100,000 patients", usage, 10)


def large_imports(bench: Bench) -> Iterator[Row]:
    """Clinical columns, then measurements that hardly ever repeat."""
    for rows, columns, kind, seconds in IMPORTS:
        clinical, path = lung_frame(rows), bench.folder / f"large.{kind}"
        measured = np.random.default_rng(0).normal(size=(rows, columns - clinical.shape[1]))
        frame = clinical.join(pd.DataFrame(measured.round(6)).add_prefix("feature_"))
        path.write_bytes(
            to_workbook({"Data": frame}) if kind == "xlsx" else frame.to_csv(index=False).encode()
        )
        usage = radrisk("import", path, "--name", "large")
        radrisk("cohort", "delete", "large", "--yes")
        yield _limited(f"`radrisk import`, {rows:,} × {columns:,} {kind}", usage, seconds)


def _limited(work: str, usage: Usage, seconds: float) -> Row:
    met = usage.seconds <= seconds and usage.megabytes < 1000
    return Row(work, usage, target=f"{seconds} s, 1 GB", met=met)
