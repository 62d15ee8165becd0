"""The aggregates of the development patients that a model carries into clinic."""

import math

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Variable
from core.evaluation.survival import incidence
from core.models.model import Bands, Spread, Timing

_TIME_STEPS = 48
_LEAST_IN_BAND, _MOST_BANDS = 30, 10


def spread(variable: Variable, values: Floats) -> Spread:
    known = values[~np.isnan(values)]
    mean, sd, missing = float(known.mean()), float(known.std()), 1 - len(known) / len(values)
    if variable.kind != "number":
        levels, counts = np.unique(known, return_counts=True)
        middle = np.quantile(known, 0.5, method="nearest")
        typical = float(levels[counts.argmax()] if variable.kind == "category" else middle)
        probes, shares = tuple(levels.tolist()), tuple((counts / len(known)).tolist())
        return Spread(typical, probes[0], probes[-1], mean, sd, missing, probes, shares)
    digits = 1 - math.floor(math.log10(np.ptp(known) or 1))  # so that no figure is one patient's
    probes = tuple(np.quantile(known, [0.1, 0.5, 0.9]).round(digits + 1).tolist())
    low = min(math.floor(known.min() * 10.0**digits) / 10.0**digits, float(known.min()))
    high = max(math.ceil(known.max() * 10.0**digits) / 10.0**digits, float(known.max()))
    return Spread(probes[1], low, high, mean, sd, missing, probes)


def timing(follow_up: FollowUp) -> Timing | None:
    if follow_up.days is None or follow_up.horizon_days is None:
        return None
    days = np.linspace(0, follow_up.horizon_days, _TIME_STEPS + 1)
    curves = incidence(follow_up, np.r_[-1, days[1:]])  # nobody starts with the event
    return Timing(days, curves.event, curves.competing)


def bands(risk: Floats, follow_up: FollowUp) -> Bands:
    """Bands of about equal size, among the patients who have a held-out risk."""
    risk, follow_up = risk[~np.isnan(risk)], follow_up.take(~np.isnan(risk))
    count = min(_MOST_BANDS, max(1, len(risk) // _LEAST_IN_BAND))
    edges = np.unique(np.quantile(risk, np.arange(1, count) / count))
    edges = edges[edges > risk.min()]
    members = np.searchsorted(edges, risk, "right") == np.arange(len(edges) + 1)[:, None]
    observed = [observed_risk(follow_up.take(rows)) for rows in members]
    return Bands(edges, members.sum(axis=1), np.array(observed))


def observed_risk(follow_up: FollowUp) -> float:
    """The cumulative incidence at the horizon, or the share with a yes/no outcome."""
    if follow_up.days is None or follow_up.horizon_days is None:
        return float(np.nanmean(follow_up.label)) if len(follow_up) else math.nan
    return float(incidence(follow_up, np.array([follow_up.horizon_days])).event[0])
