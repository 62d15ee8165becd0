"""Several models side by side, on the patients whom all of them can score."""

from dataclasses import dataclass

import numpy as np

from core.cohorts.outcome import UNUSABLE, Endpoint
from core.errors import InputError
from core.evaluation.calibration import brier, observed_expected
from core.evaluation.discrimination import Difference, Roc, auc_interval, compare_auc, roc_curve
from core.evaluation.estimate import Estimate
from core.evaluation.weights import weigh_if_followed
from core.training.validation import Trial


@dataclass(frozen=True)
class Standing:
    """The last three figures are against the first model."""

    model: str
    trained_on: int  # how many of the cohort's patients it learnt from
    auc: Estimate
    roc: Roc
    brier: Estimate
    observed_expected: Estimate
    high: int
    difference: Difference
    moved_up: int
    moved_down: int


@dataclass(frozen=True)
class SideBySide:
    endpoint: Endpoint
    patients: int
    events: int
    standings: tuple[Standing, ...]
    simulated: bool


def side_by_side(trials: dict[str, Trial], trained_on: dict[str, int]) -> SideBySide:
    """Each trial's first outcome is compared. They must be one outcome of one cohort."""
    leads = {label: next(iter(trial.outcomes.items())) for label, trial in trials.items()}
    outcomes = [outcome for _, outcome in leads.values()]
    if len({(o.endpoint.name, o.follow_up.horizon_days) for o in outcomes}) > 1:
        raise InputError(
            "These models predict different events or horizons. Choose like with like."
        )
    risks = np.array([trials[label].risks[name] for label, (name, _) in leads.items()])
    follow_up = outcomes[0].follow_up
    rows = ~np.isnan(risks).any(axis=0) & (follow_up.status != UNUSABLE)
    if not rows.any():
        raise InputError("No patient can be scored by all of these models. Choose fewer.")
    risks, truth = risks[:, rows], weigh_if_followed(follow_up.take(rows))
    thresholds = [trials[label].model.head(name).threshold for label, (name, _) in leads.items()]
    groups = risks >= np.array(thresholds)[:, None]
    standings = tuple(
        Standing(
            label,
            trained_on[label],
            auc_interval(risk, truth),
            roc_curve(risk, truth),
            brier(risk, truth),
            observed_expected(risk, truth),
            int(high.sum()),
            compare_auc(risk, risks[0], truth),
            int((high & ~groups[0]).sum()),
            int((~high & groups[0]).sum()),
        )
        for label, risk, high in zip(trials, risks, groups, strict=True)
    )
    simulated = any(trial.model.simulated or trial.cohort.simulated for trial in trials.values())
    return SideBySide(
        outcomes[0].endpoint, len(truth), int(truth.event.sum()), standings, simulated
    )
