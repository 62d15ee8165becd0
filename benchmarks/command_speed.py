"""Time `radrisk --help` and `radrisk score` against their targets.

    python -m benchmarks.command_speed

The model is the default protocol's, for all three outcomes of the simulated lung cohort. Each
figure is the median of several runs of the whole command. A miss exits with 1.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RADRISK = Path(sys.executable).with_name("radrisk")
MANY = 100_000
_WRITE_TABLE = """
import sys, pandas
from core.cohorts.demos.nsclc import simulated_table
table = simulated_table(int(sys.argv[1]), seed=int(sys.argv[1]))
columns = {name: table.column(name) for name in table.columns}
pandas.DataFrame(columns).to_csv(sys.argv[2], index=False)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: object, repeats: int = 1) -> Cost:
    costs = []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"This failed: {' '.join(map(str, command))}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append((time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def main(folder: Path) -> bool:
    os.environ["RADRISK_HOME"] = str(folder / "home")
    files = {patients: folder / f"{patients}.csv" for patients in (1, 722, MANY)}
    for patients, file in files.items():
        measure(sys.executable, "-c", _WRITE_TABLE, patients, file)
    measure(RADRISK, "import", files[722], "--name", "lung")
    measure(RADRISK, "train", "lung")
    score = (RADRISK, "score", "lung-recurrence")
    imports = measure(sys.executable, "-c", "import pandas, sqlalchemy", repeats=7)
    rows = [
        ("import pandas, sqlalchemy", imports, None),
        ("radrisk --help", measure(RADRISK, "--help", repeats=7), 0.3),
        ("score, one patient", measure(*score, files[1], repeats=7), 2 * imports.seconds),
        (f"score, {MANY:,} patients", measure(*score, files[MANY], repeats=3), 10),
    ]
    print(f"{'':28}{'seconds':>8}{'target':>8}{'CPU-s':>8}{'MB':>6}")
    for name, cost, target in rows:
        aim = f"{target:.2f}" if target else ""
        print(f"{name:28}{cost.seconds:8.2f}{aim:>8}{cost.cpu_seconds:8.2f}{cost.megabytes:6.0f}")
    return all(c.seconds <= target and c.megabytes < 1024 for _, c, target in rows if target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
