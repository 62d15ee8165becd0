"""A small made-up cohort, and models that are trained on it once for all the tests."""

from dataclasses import asdict, replace
from functools import cache
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

from core.cohorts.build import build_cohort
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.files import File
from core.training.settings import Settings
from core.workflows.cohorts import cohort_row, store_cohort
from core.workflows.registry import writing
from core.workflows.runs import run_status
from core.workflows.training import store_trained
from db.tables.runs import Run
from tests.people import OWNER

SPEC = """\
id = "id"
site = "site"

[outcomes.recurrence]
kind = "recurrence"
event = "recurred"
time = "recurrence_days"
unit = "days"
horizon_days = 730
competing = "death"

[outcomes.death]
kind = "death"
event = "died"
time = "survival_days"
unit = "days"
horizon_days = 730
"""


def lung_table(patients=150, *, seed=1):
    """Ids run from PT-00000. Every fourth patient is at the site South, and the rest at North."""
    rng = np.random.default_rng(seed)
    age, size = rng.normal(size=(2, patients))
    t_stage = 1 + np.digitize(0.5 * size + rng.normal(size=patients), [-0.7, 0.2, 1])
    recurs = rng.exponential(1100 / np.exp(1.1 * size + 0.3 * (t_stage - 2.5)))
    dies = np.minimum(rng.exponential(3000 / np.exp(age)), recurs + rng.exponential(500, patients))
    last_seen = np.minimum(dies, rng.uniform(600, 2000, patients))
    return pd.DataFrame(
        {
            "id": [f"PT-{number:05}" for number in range(patients)],
            "site": np.where(np.arange(patients) % 4 == 3, "South", "North"),
            "age": (68 + 7 * age).round(1),
            "sex": rng.choice(["female", "male"], patients),
            "t_stage": [f"T{stage}" for stage in t_stage],
            "gtv": np.exp(3.5 + 0.7 * size).round(3),
            "bmi": np.where(
                rng.random(patients) < 0.1, np.nan, rng.normal(26, 3, patients).round(1)
            ),
            "recurred": (recurs < last_seen).astype(int),
            "recurrence_days": np.ceil(np.minimum(recurs, last_seen)).astype(int),
            "died": (dies == last_seen).astype(int),
            "survival_days": np.ceil(last_seen).astype(int),
        }
    )


def as_file(table, name="patients.csv"):
    return File(name, table.to_csv(index=False).encode())


def build(table, *, simulated=False):
    return build_cohort([read_table(as_file(table))], parse_spec(SPEC), simulated=simulated)


def recurrence_alone(built):
    """With one outcome, a run takes a third of the time."""
    outcomes = {"recurrence": built.cohort.outcomes["recurrence"]}
    return replace(built, cohort=replace(built.cohort, outcomes=outcomes))


@cache
def lung_cohort():
    return build(lung_table())


@cache
def trained(*, family=False, holds_rows=False):
    """`recommended` for recurrence, or for all three outcomes, tested at South.

    With `holds_rows` it is `hindocha` with nearest neighbours alone.
    """
    protocol = "hindocha" if holds_rows else "recommended"
    settings = Settings(protocol, None if family else "recurrence", test_site="South")
    built = lung_cohort() if family else recurrence_alone(lung_cohort())
    return train_with(
        ["knn"] if holds_rows else ["logistic", "naive_bayes"], built.cohort, settings
    )


def train_with(learners, cohort, settings):
    """A whole run on one core, with only these learners in its grid and few refits."""
    from core.training.executor import executing
    from core.training.train import train
    from tests.core.training.planted import keep_learners

    with pytest.MonkeyPatch.context() as patch:
        keep_learners(patch, learners)
        patch.setattr("core.training.refits.REFITS", 6)
        with executing(jobs=1, scheduler=None, journal=None) as executor:
            return train(cohort, settings, executor)


def store_run(result, *, cohort="lung", simulated=False):
    """Store the cohort, and `result` as a finished run on it. Gives the run's record."""
    built = lung_cohort()
    built = replace(built, cohort=replace(built.cohort, simulated=simulated))
    with writing():
        return add_run(result, store_cohort(OWNER, cohort, built).label)


def add_run(result, cohort):
    """Store `result` as a finished run on a stored cohort, as a worker would."""
    with writing() as session:
        row = cohort_row(session, cohort)
        run = Run(
            cohort=row,
            settings=asdict(result.results.settings),
            state="running",
            worker=uuid4().hex,
            expected_seconds=1,
            created_by=OWNER.name,
        )
        session.add(run)
        model = replace(result.model, simulated=row.simulated)
        results = replace(result.results, simulated=row.simulated)
        store_trained(run.worker, replace(result, model=model, results=results))
        return run_status(OWNER, run.id)
