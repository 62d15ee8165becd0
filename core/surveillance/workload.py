"""What a threshold costs in scans and gains in earlier detection, on held-out patients."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import UNUSABLE, FollowUp
from core.errors import InputError
from core.evaluation.weights import weigh
from core.surveillance.hazard import Course, Tally, smooth, tally
from core.surveillance.schedule import Schedule

THRESHOLDS = np.arange(1, 100) / 100


@dataclass(frozen=True)
class Evidence:
    """The centre's own patients, each with a risk from a fit that did not see them."""

    risk: Floats
    stage_risk: Floats | None
    follow_up: FollowUp
    treatment_days: float  # from the first fraction, where follow-up starts, to the last

    def usable(self) -> "Evidence":
        rows = np.isfinite(self.risk) & (self.follow_up.status != UNUSABLE)
        stage = None if self.stage_risk is None else self.stage_risk[rows]
        if stage is not None and not np.isfinite(stage).all():
            stage = None
        return Evidence(self.risk[rows], stage, self.follow_up.take(rows), self.treatment_days)


@dataclass(frozen=True)
class Workload:
    """One way of sharing out scans. Every figure is for each patient treated."""

    high: float  # the share in the high-risk group; NaN where there are no groups
    scans: float
    events_in_low: float  # by the model's horizon; NaN where there are no groups
    wait_days: float  # the mean, from an event to the next scan; NaN without times


@dataclass(frozen=True)
class Frontier:
    """The figures of `Workload` for a run of choices, from the fewest scans to the most."""

    high: Floats
    scans: Floats
    events_in_low: Floats
    wait_days: Floats

    def at(self, choice: int) -> Workload:
        return Workload(*(float(figure[choice]) for figure in vars(self).values()))

    def costing(self, scans: float) -> Workload:
        """At exactly this many scans, by mixing the two nearest choices."""
        rising = np.maximum.accumulate(self.scans)
        mixed = (float(np.interp(scans, rising, figure)) for figure in vars(self).values())
        high, _, events_in_low, wait_days = mixed
        return Workload(high, scans, events_in_low, wait_days)


@dataclass(frozen=True)
class TradeOff:
    thresholds: Floats  # falling; one for each of `by_model`'s choices
    by_model: Frontier
    by_stage: Frontier | None
    all_alike: Frontier
    events: float  # by the horizon, for each patient treated
    patients: int

    def at(self, threshold: float) -> Workload:
        return self.by_model.at(int(np.abs(self.thresholds - threshold).argmin()))

    def for_sensitivity(self, share: float) -> float:
        """The highest threshold that puts this share of the events in the high-risk group."""
        enough = self.by_model.events_in_low <= (1 - share) * self.events + 1e-12
        return float(self.thresholds[enough][0] if enough.any() else self.thresholds[-1])

    def for_scans(self, scans: float) -> float:
        """The lowest threshold that needs no more than this many scans for each patient."""
        affordable = self.by_model.scans <= scans
        if not affordable.any():
            raise InputError(
                "That is fewer scans than the low-risk schedule needs for everyone. Allow more "
                "scans, or change that schedule."
            )
        return float(self.thresholds[affordable][-1])


def trade_off(evidence: Evidence, high: Schedule, low: Schedule, *, also: float) -> TradeOff:
    """At each whole percentage of risk, and at the threshold `also`."""
    evidence = evidence.usable()
    high_days, low_days = (s.days + evidence.treatment_days for s in (high, low))
    thresholds = np.union1d(THRESHOLDS, also)[::-1]
    by_stage = None
    if (stage := evidence.stage_risk) is not None:
        cuts = np.unique(np.quantile(stage, np.linspace(0, 1, 101), method="lower"))
        by_stage = _split(stage, np.append(np.inf, cuts[::-1]), evidence, high_days, low_days)
    return TradeOff(
        thresholds,
        _split(evidence.risk, thresholds, evidence, high_days, low_days),
        by_stage,
        _all_alike(evidence.follow_up, high_days, low_days),
        float(_event_shares(evidence.follow_up).sum()),
        len(evidence.risk),
    )


def _split(
    risk: Floats, thresholds: Floats, evidence: Evidence, high_days: Floats, low_days: Floats
) -> Frontier:
    follow_up, choices = evidence.follow_up, len(thresholds)
    band = np.searchsorted(-thresholds, -risk)  # the first choice at which the patient is high
    high = np.bincount(band, minlength=choices + 1).cumsum()[:-1] / len(risk)
    events = np.bincount(band, _event_shares(follow_up), choices + 1).cumsum()
    in_low = events[-1] - events[:-1]
    if follow_up.days is None:
        scans = high * len(high_days) + (1 - high) * len(low_days)
        return Frontier(high, scans, in_low, np.full(choices, np.nan))
    last = max(high_days[-1], low_days[-1])
    bands = tally(follow_up, follow_up.days, band, groups=choices + 1, until=last)
    sums = [counts.cumsum(axis=0) for counts in vars(bands).values()]
    everyone = Tally(*(total[-1:] for total in sums))
    above = smooth(Tally(*(total[:-1] for total in sums)), everyone)
    below = smooth(Tally(*(total[-1:] - total[:-1] for total in sums)), everyone)
    until = min(high_days[-1], low_days[-1])
    waiting = high * above.waiting(high_days, until) + (1 - high) * below.waiting(low_days, until)
    found = high * above.found(until) + (1 - high) * below.found(until)
    scans = high * above.scans(high_days) + (1 - high) * below.scans(low_days)
    return Frontier(high, scans, in_low, waiting / np.maximum(found, 1e-12))


def _all_alike(follow_up: FollowUp, high_days: Floats, low_days: Floats) -> Frontier:
    """One schedule for everyone, from the low-risk one to the high-risk one a scan at a time."""
    schedules = [
        _between(low_days, high_days, scans) for scans in range(len(low_days), len(high_days))
    ]
    schedules.append(high_days)
    nothing = np.full(len(schedules), np.nan)
    if follow_up.days is None:
        return Frontier(nothing, np.array([len(s) for s in schedules], float), nothing, nothing)
    course = _course(follow_up, follow_up.days, max(high_days[-1], low_days[-1]))
    until = min(high_days[-1], low_days[-1])
    found = np.maximum(course.found(until), 1e-12)
    scans = np.concatenate([course.scans(days) for days in schedules])
    waits = np.concatenate([course.waiting(days, until) / found for days in schedules])
    return Frontier(nothing, scans, nothing, waits)


def _between(low_days: Floats, high_days: Floats, scans: int) -> Floats:
    """This many scans, spaced by a blend of the two schedules' rates of scanning."""
    weight = (scans - len(low_days)) / (len(high_days) - len(low_days))
    if weight == 0:
        return low_days
    knots = np.union1d(np.append(0, low_days), high_days)
    done = sum(
        share * np.interp(knots, np.append(0, days), np.arange(len(days) + 1))
        for share, days in [(1 - weight, low_days), (weight, high_days)]
    )
    return np.append(np.interp(np.arange(1, scans), done, knots), knots[-1])


def _course(follow_up: FollowUp, days: Floats, until: float) -> Course:
    everyone = tally(follow_up, days, np.zeros(len(days), np.int64), groups=1, until=until)
    return smooth(everyone, everyone)


def _event_shares(follow_up: FollowUp) -> Floats:
    """Each patient's part of the cohort's risk by the horizon, weighted for censoring."""
    truth = weigh(follow_up)
    return np.asarray(truth.event * truth.weight / truth.weight.sum())
