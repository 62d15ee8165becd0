"""Chen's protocol: its honesty on noise, and its accuracy on a real cohort.

python -m benchmarks.network shuffled           Algorithm A on the demo, with shuffled outcomes
python -m benchmarks.network riht DATA_FOLDER   two hospitals, from their raw V-columns
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.cohorts.build import build_cohort
from core.cohorts.demos.pneumonitis import dose_demo
from core.cohorts.dose.variables import add_dose
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.evaluation.discrimination import auc_interval
from core.evaluation.weights import weigh
from core.files import File
from core.training.development import at_test_site, develop
from core.training.executor import executing
from core.training.network import protocol
from core.training.settings import Settings
from core.training.train import train

SHUFFLES, MOST_FROM_CHANCE = 10, 0.05

RIHT_SPEC = """
id = "StudyID"
ignore = ["g1_event", "g1_time"]

[outcomes.hypothyroidism]
event = "g2_event"
time = "g2_time"
unit = "years"
horizon_days = 1096
"""


def shuffled(options):
    development = develop(dose_demo().cohort, Settings("chen"))
    task = replace(development.task(development.outcomes[0]), model_only=True)
    areas = []
    with _executor(options) as executor:
        for seed in range(SHUFFLES):
            order = np.random.default_rng(seed).permutation(len(task.values))
            fit = protocol.run(replace(task, follow_up=task.follow_up.take(order)), executor)
            areas.append(fit.headline.value)
            print(f"Shuffle {seed}: AUC {fit.headline.show()}", flush=True)
    error = np.std(areas, ddof=1) / np.sqrt(len(areas))
    print(f"Mean AUC {np.mean(areas):.3f}, standard error {error:.3f}")
    return abs(np.mean(areas) - 0.5) < MOST_FROM_CHANCE


def riht(options):
    paths = sorted((options.data / "cohorts" / "riht-dvh").glob("*.csv"))
    tables = [read_table(File(path.name, path.read_bytes())) for path in paths]
    cohort = add_dose(build_cohort(tables, parse_spec(RIHT_SPEC)).cohort)
    test_site = cohort.site_names[-1]
    is_test = at_test_site(cohort, test_site)
    follow_up = cohort.outcomes["hypothyroidism"].follow_up
    development, external = (
        auc_interval(cohort.column("thyroid_mean_gy")[rows], weigh(follow_up.take(rows)))
        for rows in (~is_test, is_test)
    )
    print(f"| method | development AUC ({(~is_test).sum()}) | other hospital ({is_test.sum()}) |")
    print(f"| mean thyroid dose alone | {development.show()} | {external.show()} |")
    headlines = []
    for name in ("chen", "recommended"):
        settings = Settings(name, test_site=test_site, organ="thyroid" if name == "chen" else None)
        with _executor(options) as executor:
            outcome = train(cohort, settings, executor).results.outcomes[0]
        headlines.append(outcome.headline)
        print(f"| {name} | {outcome.headline.show()} | {outcome.external.auc.show()} |")
        print(outcome.description, file=sys.stderr)
    return all(headline.low > 0.5 for headline in headlines)


def _executor(options):
    return executing(jobs=options.jobs, scheduler=None, journal=None)


if __name__ == "__main__":
    checks = {check.__name__: check for check in (shuffled, riht)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.check == "riht" and not arguments.data:
        parser.error("riht needs the data folder")
    sys.exit(0 if checks[arguments.check](arguments) else 1)
