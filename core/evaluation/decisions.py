"""What follows from acting on a risk: who is picked out, and whether that does net good."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.estimate import Estimate
from core.evaluation.weights import Truth

_THRESHOLDS = np.arange(1, 96) / 100


@dataclass(frozen=True)
class Classification:
    """Calling a patient high risk at or above the threshold. Shares are weighted for censoring."""

    threshold: float
    high_risk: int
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    balanced_accuracy: Estimate
    f1: Estimate


@dataclass(frozen=True)
class NetBenefit:
    """True positives per patient, less false ones weighted by the threshold's odds."""

    thresholds: Floats
    benefit: Floats
    low: Floats
    high: Floats


def classify(risk: Floats, truth: Truth, *, threshold: float) -> Classification:
    high, event = risk >= threshold, truth.event == 1
    sensitivity, specificity = truth.share(high, among=event), truth.share(~high, among=~event)
    overlap = truth.share(high & event, among=high | event)
    return Classification(
        threshold=threshold,
        high_risk=int(high.sum()),
        sensitivity=sensitivity,
        specificity=specificity,
        ppv=truth.share(event, among=high),
        npv=truth.share(~event, among=~high),
        balanced_accuracy=_average(sensitivity, specificity),
        f1=overlap.map(lambda jaccard: 2 * jaccard / (1 + jaccard)),
    )


def net_benefit(risk: Floats, truth: Truth) -> NetBenefit:
    """The decision curve of Vickers and Elkin 2006."""
    means = [
        truth.mean((risk >= t) * (truth.event - (1 - truth.event) * t / (1 - t)))
        for t in _THRESHOLDS
    ]
    return NetBenefit(_THRESHOLDS, *np.array([(m.value, m.low, m.high) for m in means]).T)


def _average(a: Estimate, b: Estimate) -> Estimate:
    """Of two independent estimates, by Newcombe's square-and-add interval."""
    value = (a.value + b.value) / 2
    below = math.hypot(a.value - a.low, b.value - b.low) / 2
    above = math.hypot(a.high - a.value, b.high - b.value) / 2
    return Estimate(value, value - below, value + above)
