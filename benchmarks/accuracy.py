"""Test AUC and Brier score on every task in a folder.

usage: python -m benchmarks.accuracy TASKS_FOLDER [PROTOCOL ...]
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.tasks import load_task, run_task


def measure(folder: Path, protocol: str) -> pd.DataFrame:
    rows = {}
    for path in sorted(folder.glob("*.csv")):
        outcome = run_task(load_task(path), protocol)
        rows[path.stem] = {
            "headline": outcome.headline.value,
            "test AUC": outcome.test_auc,
            "test Brier": outcome.test_brier,
            "CPU s": outcome.cpu_seconds,
            "final model": outcome.description[:40],
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    table.loc["mean"] = table.mean(numeric_only=True)
    return table.fillna("")


if __name__ == "__main__":
    for name in sys.argv[2:] or ["recommended"]:
        print(name, measure(Path(sys.argv[1]), name).round(4).to_string(), sep="\n", flush=True)
