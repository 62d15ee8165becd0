"""Time `radrisk import` on large made-up files, and check its peak memory.

usage: python -m benchmarks.import_speed
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from core.cohorts.demos.nsclc import simulated_table
from core.spreadsheets import to_workbook

MAX_MEMORY_MB = 1024
# Rows, columns, file type and the CPU-seconds allowed.
CASES = [(3000, 40, "xlsx", 2.5), (100_000, 40, "csv", 10), (500, 5000, "csv", 30)]


def patients(rows: int, columns: int) -> pd.DataFrame:
    """Clinical columns, then measurements that hardly ever repeat."""
    table = simulated_table(rows)
    clinical = pd.DataFrame({name: table.column(name) for name in table.columns})
    measured = np.random.default_rng(0).normal(size=(rows, columns - clinical.shape[1]))
    return pd.concat([clinical, pd.DataFrame(measured.round(6)).add_prefix("feature_")], axis=1)


def measure(path: Path) -> tuple[float, float]:
    """CPU-seconds and peak megabytes of the whole command."""
    radrisk = Path(sys.executable).with_name("radrisk")
    home = {**os.environ, "RADRISK_HOME": str(path.parent / "home")}
    command = [str(radrisk), "import", str(path), "--name", "speed", "--json"]
    with subprocess.Popen(command, env=home, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The import of {path.name} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for rows, columns, kind, allowed in CASES:
            frame, path = patients(rows, columns), Path(folder) / f"patients.{kind}"
            path.write_bytes(
                to_workbook({"Data": frame})
                if kind == "xlsx"
                else frame.to_csv(index=False).encode()
            )
            seconds, megabytes = measure(path)
            print(f"{rows:,} × {columns:,} {kind}: {seconds:.1f} CPU-s, {megabytes:.0f} MB")
            missed |= seconds > allowed or megabytes > MAX_MEMORY_MB
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
