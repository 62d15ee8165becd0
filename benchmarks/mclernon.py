"""Reproduce McLernon's (2023) external validation of a Cox model with RadRisk's own metrics.

Usage: python -m benchmarks.mclernon FOLDER, where FOLDER holds rotterdam.csv and gbsg.csv, the
data sets of those names in R's survival package (Royston and Altman 2013).
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter

from core.cohorts.outcome import FollowUp
from core.evaluation.calibration import spline_term
from core.evaluation.evaluate import evaluate

DAYS_A_YEAR = 365.25
COEFFICIENTS = {
    "size 20 to 50": 0.34184,
    "size over 50": 0.57355,
    "nodes": 0.30397,
    "nodes, curved": -0.81117,
    "grade 3": 0.36171,
}
MEASURES = {"Harrell's C": 0.652, "AUC": 0.677, "O/E": 1.017, "slope": 1.056, "Brier": 0.225}


def main(folder: Path) -> int:
    rotterdam, gbsg = (pd.read_csv(folder / f"{name}.csv") for name in ("rotterdam", "gbsg"))
    development = _predictors(rotterdam, rotterdam["size"].map({"<=20": 0, "20-50": 1, ">50": 2}))
    days = rotterdam.rtime.where(rotterdam.recur == 1, rotterdam.dtime.where(rotterdam.death == 1))
    event = days.notna() & (days <= 5 * DAYS_A_YEAR)
    days = days.fillna(rotterdam.rtime).clip(upper=5 * DAYS_A_YEAR)
    cox = CoxPHFitter().fit(
        development.assign(days=days, event=event), "days", "event", fit_options={"precision": 1e-9}
    )

    horizon = 4.99 * DAYS_A_YEAR
    external = _predictors(gbsg, np.digitize(gbsg["size"], [20, 50], right=True))
    relative = cox.predict_partial_hazard(development)
    baseline = _efron_hazard(relative, days, event & (days <= horizon))
    risk = 1 - np.exp(-baseline * cox.predict_partial_hazard(external).to_numpy())
    unlabelled = np.full(len(gbsg), np.nan)
    follow_up = FollowUp(gbsg.status.to_numpy(), gbsg.rfstime.to_numpy(float), horizon, unlabelled)
    found = evaluate(risk, follow_up, threshold=0.5)
    ours = cox.params_.to_dict() | {
        "Harrell's C": found.harrell_c.value,
        "AUC": found.auc.value,
        "O/E": found.calibration.observed_expected.value,
        "slope": found.cox_slope.value,
        "Brier": found.brier.value,
    }

    print(f"{'':15}{'expected':>10}{'RadRisk':>10}")
    misses = 0
    for name, expected in (COEFFICIENTS | MEASURES).items():
        missed = abs(ours[name] - expected) > 0.0005
        misses += missed
        print(f"{name:15}{expected:10.3f}{ours[name]:10.3f}{'  MISSED' * missed}")
    return int(misses > 0)


def _predictors(table: pd.DataFrame, size_band: np.ndarray) -> pd.DataFrame:
    nodes = table.nodes.clip(upper=19).to_numpy(float)
    curved = spline_term(nodes, np.array([0, 1, 9]))
    columns = [size_band == 1, size_band == 2, nodes, curved, table.grade == 3]
    return pd.DataFrame(np.column_stack(columns), columns=list(COEFFICIENTS))


def _efron_hazard(relative: pd.Series, days: pd.Series, event: pd.Series) -> float:
    """The baseline cumulative hazard with Efron's rule for ties. lifelines gives Breslow's."""
    total = 0.0
    for day, tied in relative[event].groupby(days[event]):
        gone = tied.sum() * np.arange(len(tied)) / len(tied)
        total += np.sum(1 / (relative[days >= day].sum() - gone))
    return total


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
