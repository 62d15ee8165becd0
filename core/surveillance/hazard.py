"""When events happen, smoothed so that the old schedule's scan dates leave no mark."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.outcome import COMPETING, EVENT, FollowUp

STEP_DAYS = 14.0
FEWEST_AT_RISK = 10


@dataclass(frozen=True)
class Tally:
    """Events and patient-steps at risk in each fortnight. Tallies of separate groups add up."""

    events: Floats  # groups × steps
    competing: Floats
    exposure: Floats


@dataclass(frozen=True)
class Course:
    """Each group's chances at the start of each fortnight."""

    event: Floats  # groups × (steps + 1): cumulative incidence
    clear: Floats  # alive with no event

    def scans(self, days: Floats) -> Floats:
        """Scans for each patient, who is scanned only while alive and clear."""
        return np.asarray(_at(self.clear, days).sum(axis=1))

    def found(self, until: float) -> Floats:
        return _at(self.event, np.array([until]))[:, 0]

    def waiting(self, days: Floats, until: float) -> Floats:
        """Days from an event to the next scan, summed over events by `until`, for each patient."""
        grid = np.union1d(np.arange(0, until, STEP_DAYS), np.append(days[days < until], until))
        next_scan = days[np.searchsorted(days, grid[1:])]
        return np.asarray(np.diff(_at(self.event, grid)) @ (next_scan - (grid[1:] + grid[:-1]) / 2))


def tally(follow_up: FollowUp, days: Floats, group: Ints, *, groups: int, until: float) -> Tally:
    steps = int(until // STEP_DAYS) + 1
    step, part = np.divmod(np.minimum(days / STEP_DAYS, steps), 1)
    cell = group * (steps + 1) + step.astype(np.int64)

    def total(weights: Floats | np.ndarray) -> Floats:
        return np.bincount(cell, weights, groups * (steps + 1)).reshape(groups, -1).astype(float)

    outlasting = total(np.ones(len(days)))[:, ::-1].cumsum(axis=1)[:, ::-1][:, 1:]
    return Tally(
        total(follow_up.status == EVENT)[:, :-1],
        total(follow_up.status == COMPETING)[:, :-1],
        outlasting + total(part)[:, :-1],
    )


def smooth(groups: Tally, everyone: Tally) -> Course:
    """Cause-specific hazards as kernel-smoothed events over kernel-smoothed time at risk.

    The Gaussian kernel's SD grows from 2 months at the start to 6 months at 3 years, as the gaps
    between scans do. Past the last step with 10 patients at risk the hazard stays level. Each group
    is given one average patient, so that a group with nobody left takes the cohort's hazard.
    """
    at_risk = everyone.exposure[0]
    days = (np.arange(len(at_risk)) + 0.5) * STEP_DAYS
    centres = np.minimum(days, days[max(int((at_risk >= FEWEST_AT_RISK).sum()) - 1, 0)])
    kernel = np.exp(
        -0.5 * ((days[:, None] - centres) / np.interp(centres, [0, 1096], [61, 183])) ** 2
    )
    time = at_risk @ kernel + 1e-12
    one_patient = kernel.sum(axis=0)

    def hazard(events: Floats, all_events: Floats) -> Floats:
        average = one_patient * (all_events @ kernel) / time
        return np.asarray((events @ kernel + average) / (groups.exposure @ kernel + one_patient))

    event = hazard(groups.events, everyone.events)
    either = event + hazard(groups.competing, everyone.competing)
    clear = np.exp(-np.pad(either.cumsum(axis=1), [(0, 0), (1, 0)]))
    arrivals = -np.diff(clear) * event / np.maximum(either, 1e-12)
    return Course(np.pad(arrivals.cumsum(axis=1), [(0, 0), (1, 0)]), clear)


def _at(curves: Floats, days: Floats) -> Floats:
    place = np.minimum(days / STEP_DAYS, curves.shape[1] - 1)
    before = np.minimum(place.astype(np.int64), curves.shape[1] - 2)
    return np.asarray(curves[:, before] + (place - before) * np.diff(curves)[:, before])
