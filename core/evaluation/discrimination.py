"""How well risks rank patients at the horizon. A higher risk always means the event."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.estimate import UNKNOWN, Estimate
from core.evaluation.weights import Truth


@dataclass(frozen=True)
class Difference:
    gain: Estimate

    @property
    def p(self) -> float:
        return self.gain.p


@dataclass(frozen=True)
class Roc:
    """From (0, 0) to (1, 1). Empty unless there are patients with and without the event."""

    false_positive: Floats  # 1 − specificity
    sensitivity: Floats


def auc(risk: Floats, truth: Truth) -> float:
    """The weighted chance that a case outranks a control, with ties counting a half."""
    return float(auc_table(risk[None], truth.event, truth.weight[None])[0, 0])


def auc_table(risks: Floats, event: Floats, weights: Floats) -> Floats:
    """The AUC of each row of `risks` (k × n) under each row of `weights` (b × n), as b × k.

    It is NaN for weights that leave out a whole class, and for risks with a NaN that has weight.
    """
    weighed = weights.any(axis=0)
    cases, controls = (np.flatnonzero(weighed & (event == label)) for label in (1, 0))
    case_weights, control_weights = weights.T[cases], weights.T[controls]
    pairs = case_weights.sum(axis=0) * control_weights.sum(axis=0)
    table = np.full((len(weights), len(risks)), np.nan)
    for k, risk in enumerate(risks):
        if not np.isnan(risk[weighed]).any():
            outranked = _weight_below(risk[cases], risk[controls], control_weights)
            table[:, k] = np.einsum("ib,ib->b", case_weights, outranked)
    return np.asarray(table / np.where(pairs > 0, pairs, np.nan)[:, None])


def auc_interval(risk: Floats, truth: Truth) -> Estimate:
    """The AUC with DeLong's interval, extended to weighted patients."""
    if not _estimable(truth, risk):
        return UNKNOWN
    error = np.linalg.norm(_influence(risk, truth))
    return Estimate.normal(auc(risk, truth), float(error)).clip()


def compare_auc(a: Floats, b: Floats, truth: Truth) -> Difference:
    """The AUC of `a` less that of `b` on the same patients, by DeLong's paired test."""
    if not _estimable(truth, a + b):
        return Difference(UNKNOWN)
    gain = auc(a, truth) - auc(b, truth)
    error = float(np.linalg.norm(_influence(a, truth) - _influence(b, truth)))
    return Difference(Estimate.normal(gain, error))


def roc_curve(risk: Floats, truth: Truth, *, most_points: int = 200) -> Roc:
    """The ROC curve, thinned evenly along its length. Patients with no risk are skipped."""
    _, roc = _operating_points(risk, truth)
    if len(roc.sensitivity) <= most_points:
        return roc
    length = roc.false_positive + roc.sensitivity
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], most_points)))
    return Roc(roc.false_positive[kept], roc.sensitivity[kept])


def youden_threshold(risk: Floats, truth: Truth) -> float:
    """The cut with the greatest sensitivity + specificity, midway between two risks.

    High risk is at or above it. Of equally good cuts it is the lowest, which misses fewest events.
    With nothing to choose by, it is the median risk.
    """
    levels, roc = _operating_points(risk, truth)
    if len(levels) < 2:
        return float(np.nanmedian(risk))
    index = (roc.sensitivity - roc.false_positive)[1:-1]
    best = np.flatnonzero(index >= index.max() - 1e-12)[-1]
    above, below = levels[best], levels[best + 1]
    return float(max((above + below) / 2, np.nextafter(below, above)))


def _estimable(truth: Truth, risk: Floats) -> bool:
    enough = min(truth.cases.sum(), truth.controls.sum()) >= 2
    return bool(enough and not np.isnan(risk[truth.weight > 0]).any())


def _weight_below(risk: Floats, others: Floats, weights: Floats) -> Floats:
    """For each risk, the weight of the `others` below it plus half of those equal to it."""
    order = np.argsort(others)
    ranked = others[order]
    running = np.zeros((len(others) + 1, *weights.shape[1:]))
    np.cumsum(weights[order], axis=0, out=running[1:])
    below, through = np.searchsorted(ranked, risk, "left"), np.searchsorted(ranked, risk, "right")
    if np.array_equal(below, through):
        return running[below]
    return (running[below] + running[through]) / 2


def _influence(risk: Floats, truth: Truth) -> Floats:
    """DeLong's placement values, centred and scaled so that their squares sum to the variance."""
    parts = []
    for own, other, sign in [(truth.cases, truth.controls, 1), (truth.controls, truth.cases, -1)]:
        share, other_share = (truth.weight[g] / truth.weight[g].sum() for g in (own, other))
        placement = _weight_below(sign * risk[own], sign * risk[other], other_share)
        unbiased = math.sqrt(len(share) / (len(share) - 1))
        parts.append(unbiased * share * (placement - share @ placement))
    return np.concatenate(parts)


def _operating_points(risk: Floats, truth: Truth) -> tuple[Floats, Roc]:
    """The distinct risks from the highest down, and the curve: the origin, then a point each."""
    used = (truth.weight > 0) & ~np.isnan(risk)
    truth = truth.take(used)
    if not (truth.cases.any() and truth.controls.any()):
        return np.empty(0), Roc(np.empty(0), np.empty(0))
    falling, level = np.unique(-risk[used], return_inverse=True)
    false, true = (
        np.r_[0, np.cumsum(np.bincount(level, truth.weight * group))]
        for group in (truth.controls, truth.cases)
    )
    return -falling, Roc(false / false[-1], true / true[-1])
