"""Train on a task's development rows, and score its test rows as the peers' were scored."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.simulation import SPEC
from core.cohorts.build import build_cohort
from core.cohorts.cohort import Cohort
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.evaluation.discrimination import auc
from core.evaluation.estimate import Estimate
from core.evaluation.weights import Truth
from core.files import File
from core.training.executor import executing
from core.training.results import TEST_SITE
from core.training.settings import Protocol, Settings
from core.training.train import train


@dataclass(frozen=True)
class Outcome:
    headline: Estimate
    delong: Estimate  # of the held-out risks, uncorrected
    test_auc: float
    test_brier: float
    description: str
    cpu_seconds: float


def load_task(path: Path) -> Cohort:
    spec = parse_spec(path.with_suffix(".toml").read_text())
    return build_cohort([read_table(File.read(path))], spec).cohort


def simulated_cohort(table: pd.DataFrame) -> Cohort:
    file = File("task.csv", table.to_csv(index=False).encode())
    return build_cohort([read_table(file)], parse_spec(SPEC)).cohort


def run_task(cohort: Cohort, protocol: Protocol, *, seed: int = 0) -> Outcome:
    """A test patient counts if they had the event, or were followed to within 60 days of it.

    One whom the model refuses to score gets the average risk, so that nobody is dropped.
    """
    started = time.process_time()
    with executing(jobs=1, scheduler=None, journal=None) as executor:
        trained = train(cohort, Settings(protocol, test_site="test", seed=seed), executor)
    seconds = time.process_time() - started
    held_out, (results,) = trained.held_out["event"], trained.results.outcomes
    tested = held_out.part == TEST_SITE
    risk = np.nan_to_num(held_out.risk[tested], nan=trained.model.lead.average_risk)
    truth = Truth.unweighted(cohort.outcomes["event"].follow_up.label[tested])
    brier = truth.mean((risk - truth.event) ** 2).value
    return Outcome(
        results.headline,
        results.internal.auc,
        auc(risk, truth),
        brier,
        results.description,
        seconds,
    )
