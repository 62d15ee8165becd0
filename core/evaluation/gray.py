"""Gray's test that groups have the same cumulative incidence (Gray 1988, with ρ = 0)."""

import math

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.outcome import CENSORED, COMPETING, EVENT


def gray_test(days: Floats, status: Ints, group: Ints) -> float:
    """The p-value, or NaN with one group or no event. Arrays below are times × groups."""
    from scipy.special import chdtrc

    times, moment = np.unique(days, return_inverse=True)
    labels, member = np.unique(group, return_inverse=True)
    if len(labels) < 2 or not np.any(status == EVENT):
        return math.nan
    counts = np.zeros((3, len(times), len(labels)))
    np.add.at(counts, (status, moment, member), 1)
    events, deaths = counts[EVENT], counts[COMPETING]
    at_risk = np.cumsum((events + deaths + counts[CENSORED])[::-1], axis=0)[::-1]

    free = np.cumprod(1 - _ratio(events + deaths, at_risk), axis=0, dtype=np.float64)
    free_before = np.vstack([np.ones(len(labels)), free[:-1]])
    rise = free_before * _ratio(events, at_risk)
    uncensored = _ratio(at_risk, free_before)
    exposed = uncensored * (1 - np.cumsum(rise, axis=0) + rise)
    all_events, all_uncensored = (x.sum(axis=1, keepdims=True) for x in (events, uncensored))
    score = np.sum(events - all_events * _ratio(exposed, exposed.sum(axis=1, keepdims=True)), 0)

    # The variance, under the incidence that the groups would share.
    shared_rise = _ratio(all_events, all_uncensored)
    spared = 1 - np.cumsum(shared_rise, axis=0)
    hazard = _ratio(shared_rise, spared + shared_rise)
    odds = _ratio(spared, free)
    event_ties = 1 - _ratio((all_events - 1).clip(0), all_uncensored * free_before - 1)
    event_noise = event_ties * _ratio(shared_rise, uncensored)
    death_noise = (1 - _ratio(deaths - 1, at_risk - 1)) * _ratio(deaths, uncensored**2)
    variance = np.zeros((len(labels), len(labels)))
    for k, own in enumerate(np.eye(len(labels))):
        direct = uncensored[:, [k]] * (own - _ratio(uncensored, all_uncensored))
        so_far = np.cumsum(direct * hazard, axis=0)
        to_come = so_far[-1] - so_far
        by_event, by_death = direct + (1 - odds[:, [k]]) * to_come, odds[:, [k]] * to_come
        variance += by_event.T * event_noise[:, k] @ by_event
        variance += by_death.T * death_noise[:, k] @ by_death
    score, variance = score[:-1], variance[:-1, :-1]
    freedom = np.linalg.matrix_rank(variance)
    return float(chdtrc(freedom, score @ np.linalg.pinv(variance) @ score)) if freedom else math.nan


def _ratio(above: Floats, below: Floats) -> Floats:
    """0 where `below` is not positive, which is where a group has nobody left."""
    return np.asarray(above / np.where(below > 1e-12, below, np.inf))
