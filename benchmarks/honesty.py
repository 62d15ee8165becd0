"""Whether the headline AUC can be believed: with shuffled outcomes, and against a known truth.

usage: python -m benchmarks.honesty shuffled TASK.csv [PROTOCOL] [RUNS]
       python -m benchmarks.honesty truth [PROTOCOL] [RUNS]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.simulation import simulate_task
from benchmarks.tasks import load_task, run_task, simulated_cohort

FIRST_SEED = 1000  # apart from the seeds that the committee was designed on


def shuffled(path: Path, protocol: str = "recommended", runs: str = "20") -> None:
    cohort, headlines = load_task(path), []
    for seed in range(int(runs)):
        order = np.random.default_rng(seed).permutation(len(cohort))
        noise = replace(cohort, outcomes={"event": cohort.outcomes["event"].take(order)})
        headlines.append(run_task(noise, protocol, seed=seed).headline.value)
    error = np.std(headlines, ddof=1) / np.sqrt(len(headlines))
    print(f"{protocol}: mean headline {np.mean(headlines):.3f}, standard error {error:.3f}")


def truth(protocol: str = "recommended", runs: str = "100") -> None:
    """The truth is the final model's AUC on 10,000 new patients, none of them censored."""
    gaps, covered, widths = [], [], []
    for seed in range(FIRST_SEED, FIRST_SEED + int(runs)):
        rate = np.random.default_rng(seed).uniform(0.2, 0.5)
        table = simulate_task(development=400, test=10_000, event_rate=rate, seed=seed)
        outcome = run_task(simulated_cohort(table), protocol, seed=seed)
        headline, delong = outcome.headline, outcome.delong
        gaps.append(headline.value - outcome.test_auc)
        covered.append(headline.low <= outcome.test_auc <= headline.high)
        widths.append((headline.high - headline.low) / (delong.high - delong.low))
    error = np.std(gaps, ddof=1) / np.sqrt(len(gaps))
    print(
        f"{protocol}: headline minus truth {np.mean(gaps):+.4f} (standard error {error:.4f}), "
        f"coverage {np.mean(covered):.0%}, width {np.mean(widths):.2f} times DeLong's"
    )


if __name__ == "__main__":
    if sys.argv[1] == "shuffled":
        shuffled(Path(sys.argv[2]), *sys.argv[3:])
    else:
        truth(*sys.argv[2:])
