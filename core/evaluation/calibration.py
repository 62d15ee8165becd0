"""Whether risks can be taken at face value, and how to mend them where they cannot."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.estimate import UNKNOWN, Z95, Estimate
from core.evaluation.weights import Truth
from core.links import expit, logit

_LEAST_IN_BAND = 10


@dataclass(frozen=True)
class CalibrationLine:
    """The observed logit as a straight line in the predicted logit."""

    intercept: float = 0.0
    slope: float = 1.0


@dataclass(frozen=True)
class Update:
    """What Vergouwe's closed test asks to be refitted, and the line that does it."""

    refit: Literal["nothing", "intercept", "intercept and slope"]
    line: CalibrationLine
    p_keep: float  # against the model as it is
    p_intercept: float  # against refitting the intercept alone


@dataclass(frozen=True)
class CalibrationCurve:
    """Observed against predicted risk, smoothed, with a pointwise 95% band."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    ici: float  # the mean absolute gap between the two (Austin and Steyerberg 2019)


@dataclass(frozen=True)
class RiskBand:
    patients: int
    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class CalibrationResults:
    observed: Estimate
    expected: float
    observed_expected: Estimate
    intercept: Estimate  # with the slope held at 1
    slope: Estimate
    curve: CalibrationCurve | None
    bands: tuple[RiskBand, ...]


def fit_calibration(risk: Floats, truth: Truth) -> CalibrationLine:
    """The weighted logistic regression of the event on the logit of the risk.

    It is always finite. The slope is 1 where the data cannot give one: equal risks, or risks that
    separate the classes. With one class it is the line that changes nothing.
    """
    score, truth = _known_scores(risk, truth)
    if not _has_both_classes(truth):
        return CalibrationLine()
    if not _classes_overlap(score, truth):
        return CalibrationLine(float(_refit_intercept(score, truth).coefficients[0]))
    return CalibrationLine(*map(float, _refit_line(score, truth).coefficients))


def update_choice(risk: Floats, truth: Truth, *, alpha: float = 0.05) -> Update:
    """The closed test of Vergouwe 2017: the simplest update that a full refit does not reject.

    Weights are scaled to Kish's effective sample size, or they would overstate the evidence.
    """
    score, known = _known_scores(risk, truth)
    if not _has_both_classes(known):
        return Update("nothing", CalibrationLine(), math.nan, math.nan)
    weight = known.weight
    known = Truth(known.event, weight * weight.sum() / (weight @ weight))
    shifted = CalibrationLine(float(_refit_intercept(score, known).coefficients[0]))
    full = fit_calibration(risk, truth)
    kept_fit, shifted_fit, full_fit = (
        _deviance(line.intercept + line.slope * score, known)
        for line in (CalibrationLine(), shifted, full)
    )
    p_keep = math.exp(-max(0, kept_fit - full_fit) / 2)  # χ² with 2 degrees of freedom
    p_intercept = math.erfc(math.sqrt(max(0, shifted_fit - full_fit) / 2))  # and with 1
    if p_keep >= alpha:
        return Update("nothing", CalibrationLine(), p_keep, p_intercept)
    if p_intercept >= alpha:
        return Update("intercept", shifted, p_keep, p_intercept)
    return Update("intercept and slope", full, p_keep, p_intercept)


def assess_calibration(risk: Floats, truth: Truth) -> CalibrationResults:
    score, known = _known_scores(risk, truth)
    intercept = slope = UNKNOWN
    curve = None
    if _has_both_classes(known):
        intercept = _refit_intercept(score, known).estimate(0)
        if _classes_overlap(score, known):
            slope = _refit_line(score, known).estimate(1)
            curve = _smooth(risk, score, known)
    return CalibrationResults(
        observed=truth.share(truth.cases),
        expected=float(risk.mean()) if len(risk) else math.nan,
        observed_expected=observed_expected(risk, truth),
        intercept=intercept,
        slope=slope,
        curve=curve,
        bands=_bands(risk, truth),
    )


def observed_expected(risk: Floats, truth: Truth) -> Estimate:
    """The share who had the event over the mean risk. Above 1, the risks are too low."""
    if not risk.any():
        return UNKNOWN
    return truth.share(truth.cases).map(lambda observed: observed / float(risk.mean()))


def brier(risk: Floats, truth: Truth) -> Estimate:
    """The weighted mean squared gap between risk and event."""
    return truth.mean((risk - truth.event) ** 2).clip()


def spline_term(x: Floats, knots: Floats) -> Floats:
    """The curved term of a restricted cubic spline with three knots, scaled as Harrell's is."""
    first, middle, last = (np.maximum(x - knot, 0) ** 3 for knot in knots)
    span, tail = knots[2] - knots[0], knots[2] - knots[1]
    return np.asarray((first - middle * span / tail + last * (span - tail) / tail) / span**2)


@dataclass(frozen=True)
class _Logistic:
    coefficients: Floats
    covariance: Floats  # by the sandwich formula, which holds under weights

    def estimate(self, term: int) -> Estimate:
        error = math.sqrt(max(0, self.covariance[term, term]))
        return Estimate.normal(self.coefficients[term], error)


def _known_scores(risk: Floats, truth: Truth) -> tuple[Floats, Truth]:
    known = (truth.weight > 0) & ~np.isnan(risk)
    return logit(risk[known]), truth.take(known)


def _has_both_classes(truth: Truth) -> bool:
    return bool(truth.cases.any() and truth.controls.any())


def _classes_overlap(score: Floats, truth: Truth) -> bool:
    cases, controls = score[truth.cases], score[truth.controls]
    return bool(min(cases.max() - controls.min(), controls.max() - cases.min()) > 1e-9)


def _refit_intercept(score: Floats, truth: Truth) -> _Logistic:
    return _regress(np.ones((len(score), 1)), truth, offset=score)


def _refit_line(score: Floats, truth: Truth) -> _Logistic:
    return _regress(np.column_stack([np.ones(len(score)), score]), truth)


def _regress(design: Floats, truth: Truth, *, offset: Floats | float = 0.0) -> _Logistic:
    """Newton's method, halving any step that makes the fit worse."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(60):
        score = offset + design @ coefficients
        fitted = expit(score)
        pulls = design.T * (truth.weight * (truth.event - fitted))
        bread = np.linalg.pinv(design.T * (truth.weight * fitted * (1 - fitted)) @ design)
        step, deviance = bread @ pulls.sum(axis=1), _deviance(score, truth)
        while _deviance(score + design @ step, truth) > deviance * (1 + 1e-12):
            step /= 2
        coefficients += step
        if np.abs(step).max() < 1e-10:
            break
    return _Logistic(coefficients, bread @ pulls @ pulls.T @ bread)


def _deviance(score: Floats, truth: Truth) -> float:
    return float(2 * truth.weight @ np.logaddexp(0, score * (1 - 2 * truth.event)))


def _smooth(risk: Floats, score: Floats, known: Truth) -> CalibrationCurve:
    """A spline in the logit, or a straight line where there are too few events to bend one."""
    knots = np.quantile(score, [0.1, 0.5, 0.9])
    bends = min(known.cases.sum(), known.controls.sum()) >= 20 and np.diff(knots).min() > 1e-6

    def terms(x: Floats) -> Floats:
        return np.column_stack([np.ones(len(x)), x, *([spline_term(x, knots)] if bends else [])])

    fit = _regress(terms(score), known)
    least, most = np.quantile(risk, [0.01, 0.99])
    predicted = np.linspace(least, most, 50)
    design = terms(logit(predicted))
    middle = design @ fit.coefficients
    margin = Z95 * np.sqrt(np.sum(design @ fit.covariance * design, axis=1).clip(0))
    gap = np.abs(expit(terms(logit(risk)) @ fit.coefficients) - risk).mean()
    return CalibrationCurve(
        predicted, expit(middle), expit(middle - margin), expit(middle + margin), float(gap)
    )


def _bands(risk: Floats, truth: Truth) -> tuple[RiskBand, ...]:
    """Up to ten bands of equal size. Equal risks stay together."""
    if len(risk) < _LEAST_IN_BAND:
        return ()
    count = min(10, max(2, len(risk) // 40))
    band: Ints = np.searchsorted(np.quantile(risk, np.arange(1, count) / count), risk)
    return tuple(
        RiskBand(int(rows.sum()), float(risk[rows].mean()), truth.share(truth.cases, among=rows))
        for rows in band == np.arange(count)[:, None]
        if rows.sum() >= _LEAST_IN_BAND
    )
