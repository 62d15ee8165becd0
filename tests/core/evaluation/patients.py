"""The table that R's answers were computed on, and simulated patients whose true risk is known."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from core.cohorts.outcome import CENSORED, COMPETING, EVENT, FollowUp
from core.evaluation.survival import DAYS_IN_MONTH
from core.evaluation.weights import Truth

_FOLDER = Path(__file__).parent / "reference"
R = json.loads((_FOLDER / "answers.json").read_text())
TABLE = pd.read_csv(_FOLDER / "patients.csv")
RISK_A, RISK_B = TABLE.risk_a.to_numpy(), TABLE.risk_b.to_numpy()
OUTCOME = Truth.unweighted(TABLE.outcome.to_numpy())
MONTHS = np.array([12, 24, 36]) * DAYS_IN_MONTH


def timed(status, days, horizon_days):
    status = np.asarray(status, np.int64)
    return FollowUp(status, np.asarray(days, float), horizon_days, np.full(len(status), np.nan))


def reference_follow_up(*, any_event=False, horizon_months=24.5):
    status = TABLE.status > 0 if any_event else TABLE.status
    return timed(status, TABLE.months * DAYS_IN_MONTH, horizon_months * DAYS_IN_MONTH)


@dataclass(frozen=True)
class Simulated:
    risk: np.ndarray  # the true risk by day 730
    happened: np.ndarray  # whether it did, seen or not
    follow_up: FollowUp


def simulate(patients, *, seed=0, effect=1.0, competing=0.2):
    rng = np.random.default_rng(seed)
    rate = 0.5 * np.exp(effect * rng.normal(size=patients))
    total = rate + competing
    first = 730 * rng.exponential(1 / total)
    cause = np.where(rng.random(patients) < rate / total, EVENT, COMPETING)
    lost = rng.uniform(0, 2000, patients)
    follow_up = timed(np.where(lost < first, CENSORED, cause), np.minimum(first, lost), 730)
    return Simulated(rate / total * -np.expm1(-total), (cause == EVENT) & (first <= 730), follow_up)
