"""Fit the committee. Every member uses the censored patients, and none keeps a patient's row."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.arrays import Floats
from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Variable
from core.evaluation.weights import Truth, weigh
from core.models.predictor import Pipeline
from core.models.shapes import Average, Linear, Member, Network
from core.training.calibrating import matching_intercept
from core.training.committee.cox import cox_coefficients
from core.training.committee.forest import fit_forest
from core.training.committee.prior import Prior, fit_prior
from core.training.preparation import fit_preparation

DESCRIPTION = (
    "the average of a ridge logistic model, a ridge Cox model, a forest with large leaves "
    "and a wide-kernel model on random Fourier features"
)
FULL, LIGHT = 120, 40  # trees, and pairs of Fourier features

# Prior standard deviations, chosen by cross-validation on development rows and by simulation.
_LOGISTIC = {"own": 0.2, "shared": 0.15}
_COX = {"own": 0.12, "shared": 0.064}
_KERNEL = 1.6
_KERNEL_FREQUENCY = 0.7


def fit_committee(
    variables: tuple[Variable, ...], values: Floats, follow_up: FollowUp, seed: int, size: int
) -> Pipeline:
    preparation = fit_preparation(variables, values, style="robust")
    features, truth = preparation.transform(values), weigh(follow_up)
    prior = fit_prior(variables, preparation, features - features.mean(axis=0), truth)
    every, strongest = np.arange(features.shape[1]), prior.strongest
    members = (
        Member(every, _logistic(features, truth, prior)),
        Member(every, _cox(features, follow_up, truth, prior)),
        Member(strongest, fit_forest(features[:, strongest], follow_up, trees=size, seed=seed)),
        Member(strongest, _kernel(features, follow_up, truth, prior, waves=size, seed=seed)),
    )
    return Pipeline(preparation, Average(members))


def _logistic(features: Floats, truth: Truth, prior: Prior) -> Linear:
    design = prior.design(features, **_LOGISTIC)
    fitted = LogisticRegression(max_iter=1000).fit(design, truth.event, truth.weight)
    return Linear(prior.weights(fitted.coef_[0], **_LOGISTIC), float(fitted.intercept_[0]))


def _cox(features: Floats, follow_up: FollowUp, truth: Truth, prior: Prior) -> Linear:
    coefficients = cox_coefficients(prior.design(features, **_COX), follow_up)
    weights = prior.weights(coefficients, **_COX) * _odds_per_hazard(truth)
    return Linear(weights, matching_intercept(features @ weights, truth))


def _kernel(
    features: Floats, follow_up: FollowUp, truth: Truth, prior: Prior, *, waves: int, seed: int
) -> Network:
    """A Gaussian kernel by Rahimi and Recht's random features, with the Cox model's loss."""
    scale, direction = prior.scale[prior.strongest], prior.direction[prior.strongest]
    features = features[:, prior.strongest]
    draws = np.random.default_rng(seed).normal(size=(len(scale) + 1, waves))
    frequencies = scale[:, None] * draws[:-1] + 0.5 * direction[:, None] * draws[-1]
    frequencies *= _KERNEL_FREQUENCY / np.sqrt((features @ frequencies).var(axis=0).mean())
    frequencies, phases = np.tile(frequencies, 2), np.repeat([0, -np.pi / 2], waves)
    hidden, amplitude = np.cos(features @ frequencies + phases), _KERNEL / np.sqrt(waves)
    weights = cox_coefficients(hidden * amplitude, follow_up) * amplitude * _odds_per_hazard(truth)
    bias = matching_intercept(hidden @ weights, truth)
    return Network(frequencies, phases, weights, bias, activation="cosine")


def _odds_per_hazard(truth: Truth) -> float:
    """The log odds ratio at the horizon that a log hazard ratio of 1 gives, at the average risk."""
    risk = np.average(truth.event, weights=truth.weight)
    return float(-np.log1p(-risk) / risk)
