"""Calibrate a learner's held-out risks, without trusting a slope that few events estimate."""

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from core.arrays import Floats
from core.evaluation.weights import Truth
from core.links import expit, logit
from core.models.predictor import Calibration

_SLOPES = (0.1, 5.0)


def steady_calibration(risk: Floats, truth: Truth, *, slope_sd: float) -> Calibration:
    """The mean risk becomes the observed one, and the slope stays positive.

    The slope's prior is Student's, with 3 degrees of freedom, about 1: clear evidence overrides it.
    """
    score, sign = logit(risk), 2 * truth.event - 1

    def loss(slope: float) -> float:
        logits = matching_intercept(slope * score, truth) + slope * score
        deviance = truth.weight @ np.logaddexp(0, -sign * logits)
        return float(deviance + 2 * np.log1p(((slope - 1) / slope_sd) ** 2 / 3))

    slope = float(minimize_scalar(loss, bounds=_SLOPES, options={"xatol": 1e-4}).x)
    return Calibration(matching_intercept(slope * score, truth), slope)


def matching_intercept(score: Floats, truth: Truth) -> float:
    """The intercept that makes the mean risk equal the observed one."""
    reach = 30 + np.abs(score).max()
    return float(brentq(lambda a: truth.weight @ (expit(a + score) - truth.event), -reach, reach))
