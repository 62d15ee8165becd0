"""Who had the event by the horizon, weighted to stand in for those who were lost before it."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.outcome import CENSORED, EVENT, UNUSABLE, FollowUp
from core.evaluation.estimate import UNKNOWN, Z95, Estimate


@dataclass(frozen=True)
class Truth:
    event: Floats  # 1 if it happened by the horizon, otherwise 0
    weight: Floats  # 0 where that is not known

    @classmethod
    def unweighted(cls, label: Floats) -> "Truth":
        """From labels of 1, 0 or NaN. A NaN weighs nothing."""
        label = np.asarray(label, float)
        return cls(np.nan_to_num(label), np.isfinite(label).astype(float))

    def __len__(self) -> int:
        return len(self.event)

    @property
    def cases(self) -> Bools:
        return np.asarray((self.event == 1) & (self.weight > 0))

    @property
    def controls(self) -> Bools:
        return np.asarray((self.event == 0) & (self.weight > 0))

    def take(self, rows: Ints | Bools) -> "Truth":
        return Truth(self.event[rows], self.weight[rows])

    def mean(self, values: Floats) -> Estimate:
        """A weighted mean, with a sandwich interval that takes the weights as known."""
        if np.count_nonzero(self.weight) < 2:
            return UNKNOWN
        share = self.weight / self.weight.sum()
        mean = share @ values
        return Estimate.normal(mean, math.sqrt(np.sum((share * (values - mean)) ** 2)))

    def share(self, hits: Bools, *, among: Bools | None = None) -> Estimate:
        """A weighted proportion, with Wilson's interval on Kish's effective sample size."""
        weight = self.weight if among is None else self.weight * among
        if not weight.any():
            return UNKNOWN
        share = min(1.0, float(weight @ hits / weight.sum()))
        pull = float(Z95**2 * (weight @ weight) / weight.sum() ** 2)
        centre = (share + pull / 2) / (1 + pull)
        margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(share, centre - margin, centre + margin).clip()


def weigh(follow_up: FollowUp) -> Truth:
    """Inverse-probability-of-censoring weights, from these patients' own censoring curve G.

    A patient whose state at the horizon is known weighs 1/G just before their event, their
    competing death or the horizon, whichever came first. Where times tie, events come before
    censoring, so someone last seen well on the day of the horizon counts as free of the event.
    """
    status, days, horizon = follow_up.status, follow_up.days, follow_up.horizon_days
    usable = status != UNUSABLE
    if days is None or horizon is None:
        return Truth((status == EVENT).astype(float), usable.astype(float))
    lost = ((status == CENSORED) & (days < horizon))[usable]
    _, moment, leaving = np.unique(
        np.minimum(days[usable], horizon), return_inverse=True, return_counts=True
    )
    staying = leaving.sum() - np.cumsum(leaving)
    censored = np.bincount(moment, lost, len(leaving))
    uncensored = np.cumprod(staying / np.maximum(staying + censored, 1))
    weight = np.zeros(len(status))
    weight[usable] = ~lost / np.r_[1.0, uncensored][moment]
    return Truth(((status == EVENT) & (days <= horizon)).astype(float), weight)


def weigh_if_followed(follow_up: FollowUp) -> Truth:
    """As `weigh`, but all weights are 0 if follow-up stops short of the horizon.

    Then only those with an early event would carry weight, and the risk would seem to be 100%.
    """
    truth = weigh(follow_up)
    followed = math.isclose(truth.weight.sum(), np.count_nonzero(follow_up.status != UNUSABLE))
    return Truth(truth.event, truth.weight * followed)
