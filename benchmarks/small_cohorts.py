"""Write the small tasks: subsamples of the real tasks' development rows, and simulated cohorts.

usage: python -m benchmarks.small_cohorts TASKS_FOLDER OUT_FOLDER
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.simulation import SPEC, simulate_task

SUBSAMPLES = [150, 200, 300]
SIMULATED = [(150, 0.12), (200, 0.1), (200, 0.3), (300, 0.15), (300, 0.45)]


def write_small_tasks(tasks: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for path in sorted(tasks.glob("*.csv")):
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        is_test = table["set"] == "test"
        for patients in SUBSAMPLES:
            sample = table[~is_test].sample(patients, random_state=patients)
            name = f"{path.stem}-{patients}"
            pd.concat([sample, table[is_test]]).to_csv(out / f"{name}.csv", index=False)
            (out / f"{name}.toml").write_text(path.with_suffix(".toml").read_text())
    for seed, (patients, event_rate) in enumerate(SIMULATED, start=9000):
        name = f"simulated-{patients}-{round(100 * event_rate)}"
        table = simulate_task(development=patients, test=3000, event_rate=event_rate, seed=seed)
        table.to_csv(out / f"{name}.csv", index=False)
        (out / f"{name}.toml").write_text(SPEC)


if __name__ == "__main__":
    write_small_tasks(Path(sys.argv[1]), Path(sys.argv[2]))
