"""Survival and cumulative incidence over time, and tests between groups of patients.

lifelines and statsmodels take seconds to import, so each is imported where it is used.
"""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.outcome import CENSORED, COMPETING, EVENT, UNUSABLE, FollowUp
from core.cohorts.quantities import DAYS_IN
from core.evaluation.estimate import UNKNOWN, Z95, Estimate
from core.evaluation.gray import gray_test

DAYS_IN_MONTH = DAYS_IN["months"]

_TICK_MONTHS = (0.25, 0.5, 1, 2, 3, 6, 12, 24, 36, 60, 120)
_MOST_TICKS, _STEPS_PER_TICK = 8, 24


@dataclass(frozen=True)
class Incidence:
    event: Floats
    competing: Floats


@dataclass(frozen=True)
class Curve:
    """An estimate on given days, with a pointwise 95% band on the log-log scale."""

    estimate: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class GroupCurves:
    """One group on the comparison's days. The curves are NaN once its follow-up has ended."""

    label: str
    patients: int
    events: int  # over the whole follow-up
    survival: Curve  # Kaplan-Meier; a competing death counts as censoring
    incidence: Curve  # Aalen-Johansen
    censored: Bools  # whether anyone was censored since the day before in the grid
    at_risk: Ints  # at the start of each tick day


@dataclass(frozen=True)
class GroupComparison:
    """Curves lie on an even grid of days, so they do not give away any patient's dates."""

    days: Floats
    tick_days: Floats
    horizon_days: float | None
    groups: tuple[GroupCurves, ...]
    competing: bool  # whether anyone had a competing death
    logrank_p: float
    gray_p: float
    hazard_ratio: Estimate  # of the second group to the first, where there are two
    median_follow_up_days: float  # by reverse Kaplan-Meier; NaN if it is not reached


def compare_groups(follow_up: FollowUp, groups: Mapping[str, Bools]) -> GroupComparison | None:
    """Curves and tests over the whole follow-up, for any number of groups that do not overlap.

    Empty groups are dropped. There is no comparison for a yes/no outcome, or with no patients.
    """
    usable = follow_up.status != UNUSABLE
    members = {label: rows & usable for label, rows in groups.items() if (rows & usable).any()}
    if follow_up.days is None or not members:
        return None
    included = np.any(list(members.values()), axis=0)
    group = np.argmax(list(members.values()), axis=0)[included]
    pooled = follow_up.take(included)
    days, status = _observations(pooled)
    ticks = _tick_days(float(days.max()))
    step = ticks[1] / _STEPS_PER_TICK
    grid = step * np.arange(math.ceil(days.max() / step) + 1)
    competing = bool(np.any(status == COMPETING))
    return GroupComparison(
        days=grid,
        tick_days=ticks,
        horizon_days=follow_up.horizon_days,
        groups=tuple(
            _group_curves(label, follow_up.take(rows), grid, ticks)
            for label, rows in members.items()
        ),
        competing=competing,
        logrank_p=logrank_test(pooled, group),
        gray_p=gray_test(days, status, group) if competing else math.nan,
        hazard_ratio=(
            cox_coefficient(group.astype(float), pooled).map(math.exp)
            if len(members) == 2
            else UNKNOWN
        ),
        median_follow_up_days=_median_follow_up(days, status),
    )


def incidence(follow_up: FollowUp, days: Floats) -> Incidence:
    """Aalen and Johansen's cumulative incidence. It stays level after the last follow-up."""
    causes = (cumulative_incidence(follow_up, days, cause=cause) for cause in (EVENT, COMPETING))
    return Incidence(*(curve.estimate for curve in causes))


def cumulative_incidence(follow_up: FollowUp, days: Floats, *, cause: int = EVENT) -> Curve:
    from statsmodels.duration.survfunc import CumIncidenceRight

    times, status = _observations(follow_up)
    if not np.any(status == cause):
        return Curve(*np.zeros((3, len(days))))
    with np.errstate(all="ignore"):
        fit = CumIncidenceRight(times, status)
        reached = np.searchsorted(fit.times, days, "right")
        risk = np.r_[0, fit.cinc[cause - 1].clip(0, 1)][reached]
        error = np.r_[0, fit.cinc_se[cause - 1]][reached]
        power = np.exp(Z95 * error / np.abs(risk * np.log(risk)))
    power = np.where(np.isfinite(power), power, 1)
    return Curve(risk, risk**power, risk ** (1 / power))


def kaplan_meier(follow_up: FollowUp, days: Floats) -> Curve:
    """The share free of the event, with Greenwood's variance."""
    from lifelines import KaplanMeierFitter

    times, status = _observations(follow_up)
    fit = KaplanMeierFitter().fit(times, status == EVENT)
    steps = np.column_stack([fit.survival_function_, fit.confidence_interval_])
    reached = np.searchsorted(fit.timeline, days, "right") - 1
    return Curve(*steps[reached].T)


def at_risk(follow_up: FollowUp, days: Floats) -> Ints:
    """How many patients are still followed, and free of any event, as each day starts."""
    times = np.sort(_observations(follow_up)[0])
    return len(times) - np.searchsorted(times, days, "left")


def logrank_test(follow_up: FollowUp, group: Ints) -> float:
    """The p-value, or NaN with one group or no event."""
    from lifelines.statistics import multivariate_logrank_test

    times, status = _observations(follow_up)
    group = group[follow_up.status != UNUSABLE]
    # A group that is gone before the first event must not add a degree of freedom.
    seen = times >= times[status == EVENT].min(initial=np.inf)
    if len(np.unique(group[seen])) < 2:
        return math.nan
    return float(multivariate_logrank_test(times[seen], group[seen], status[seen] == EVENT).p_value)


def cox_coefficient(covariate: Floats, follow_up: FollowUp) -> Estimate:
    """The log of the cause-specific hazard ratio per unit, with Efron's rule for ties."""
    import pandas as pd
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceError

    times, status = _observations(follow_up)
    covariate = covariate[follow_up.status != UNUSABLE]
    if np.count_nonzero(status == EVENT) < 2 or np.ptp(covariate[status == EVENT]) < 1e-9:
        return UNKNOWN
    table = pd.DataFrame({"x": covariate, "days": times, "event": status == EVENT})
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = CoxPHFitter().fit(table, "days", "event", batch_mode=True)  # days often tie
    except ConvergenceError:
        return UNKNOWN
    coefficient, error = fit.params_["x"], fit.standard_errors_["x"]
    # A likelihood with no maximum leaves a huge coefficient with a larger error still.
    return Estimate.normal(coefficient, error) if error * np.ptp(covariate) < 50 else UNKNOWN


def _observations(follow_up: FollowUp) -> tuple[Floats, Ints]:
    if follow_up.days is None:
        raise ValueError("a yes/no outcome has no follow-up times")
    usable = follow_up.status != UNUSABLE
    return follow_up.days[usable], follow_up.status[usable]


def _tick_days(last_day: float) -> Floats:
    steps = [months * DAYS_IN_MONTH for months in _TICK_MONTHS]
    step = next((s for s in steps if s * _MOST_TICKS > last_day), last_day / _MOST_TICKS)
    return step * np.arange(max(1, last_day // step) + 1)


def _group_curves(label: str, follow_up: FollowUp, grid: Floats, ticks: Floats) -> GroupCurves:
    days, status = _observations(follow_up)
    # Months converted to days, and the grid, may differ in their last digit.
    slack = 1e-6
    step = np.searchsorted(grid + slack, days)
    followed = np.where(np.arange(len(grid)) <= step.max(), 1, np.nan)
    survival, risk = (
        Curve(curve.estimate * followed, curve.low * followed, curve.high * followed)
        for curve in (
            kaplan_meier(follow_up, grid + slack),
            cumulative_incidence(follow_up, grid + slack),
        )
    )
    return GroupCurves(
        label=label,
        patients=len(days),
        events=int(np.sum(status == EVENT)),
        survival=survival,
        incidence=risk,
        censored=np.bincount(step[status == CENSORED], minlength=len(grid)) > 0,
        at_risk=at_risk(follow_up, ticks - slack),
    )


def _median_follow_up(days: Floats, status: Ints) -> float:
    from lifelines import KaplanMeierFitter

    median = float(KaplanMeierFitter().fit(days, status == CENSORED).median_survival_time_)
    return median if math.isfinite(median) else math.nan
