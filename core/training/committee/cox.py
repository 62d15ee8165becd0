"""A ridge Cox model on the whole follow-up, in Fine and Gray's form where death competes."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from core.arrays import Floats
from core.cohorts.outcome import COMPETING, EVENT, FollowUp
from core.evaluation.weights import weigh


def cox_coefficients(design: Floats, follow_up: FollowUp) -> Floats:
    """Maximise Breslow's partial likelihood less half the squared coefficients.

    An event after the horizon counts for (horizon / its day)², as it says less about the risk by
    then. A yes/no outcome is taken as one moment at which everyone was at risk.
    """
    days = np.ones(len(follow_up)) if follow_up.days is None else follow_up.days
    horizon = follow_up.horizon_days or 1.0
    order = np.argsort(-days, kind="stable")
    design, days, status = design[order], days[order], follow_up.status[order]
    events = (status == EVENT) * (horizon / np.maximum(days, horizon)) ** 2
    # Those who died of something else stay at risk, as far as they would have stayed uncensored.
    inverse = weigh(replace(follow_up, horizon_days=np.inf)).weight[order]
    staying, uncensored = (status == COMPETING) * inverse, 1 / np.maximum(inverse, 1)
    later, at_risk = np.searchsorted(-days, -days), np.searchsorted(-days, -days, "right")

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        score = design @ coefficients
        score -= score.max()
        rate = np.exp(score.clip(-200))
        total = _before(rate)[at_risk] + uncensored * _from(rate * staying)[at_risk]
        step = events / total
        hazard = _from(step)[later] + staying * _before(step * uncensored)[later]
        value = coefficients @ coefficients / 2 - events @ (score - np.log(total))
        return float(value), coefficients - design.T @ (events - rate * hazard)

    start = np.zeros(design.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-8}).x)


def _before(values: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(values)])


def _from(values: Floats) -> Floats:
    return _before(values[::-1])[::-1]
