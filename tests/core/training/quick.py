"""Whole runs made quick by a small heatmap and committee, and two of them made once."""

from functools import cache

import pytest

from benchmarks.simulation import simulate_task
from benchmarks.tasks import simulated_cohort
from core.cohorts.build import build_cohort
from core.cohorts.demos.nsclc import simulated_table
from core.training import recommended
from core.training.settings import Settings
from tests.samples import train_with


def task_table(development=240, test=200, *, event_rate=0.4, seed=1, **options):
    return simulate_task(
        development=development, test=test, event_rate=event_rate, seed=seed, **options
    )


def quick_train(cohort, **settings):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in [("FULL", 20), ("LIGHT", 8), ("_REPEATS", 1)]:
            patch.setattr(recommended, name, value)
        return train_with(("naive_bayes", "knn", "logistic"), cohort, Settings(**settings))


@cache
def single():
    """A cohort with one outcome and a test site, and its run."""
    cohort = simulated_cohort(task_table())
    return cohort, quick_train(cohort, test_site="test")


@cache
def family():
    """A cohort with recurrence and death, and its run."""
    cohort = build_cohort([simulated_table(patients=360)], simulated=True).cohort
    return cohort, quick_train(cohort)
