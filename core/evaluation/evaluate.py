"""Everything that a reviewer asks of one set of risks. The result holds aggregates only."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats
from core.cohorts.outcome import CENSORED, COMPETING, UNUSABLE, FollowUp
from core.evaluation.calibration import (
    CalibrationResults,
    assess_calibration,
    brier,
    observed_expected,
)
from core.evaluation.concordance import concordance
from core.evaluation.decisions import Classification, NetBenefit, classify, net_benefit
from core.evaluation.discrimination import Roc, auc_interval, compare_auc, roc_curve
from core.evaluation.estimate import UNKNOWN, Estimate
from core.evaluation.survival import GroupComparison, compare_groups, cox_coefficient
from core.evaluation.weights import Truth, weigh, weigh_if_followed
from core.links import logit

STAGE_ALONE, MEAN_DOSE_ALONE = "Stage alone", "Mean dose alone"
LOW, HIGH = "Low risk", "High risk"
LEAST_IN_SUBGROUP, LEAST_EVENTS_IN_SUBGROUP = 10, 5


@dataclass(frozen=True)
class Benchmark:
    """A simpler model, on the patients who have both risks."""

    label: str
    patients: int
    auc: Estimate
    gain: Estimate  # the model's AUC less this one's
    roc: Roc
    brier: Estimate
    net_benefit: NetBenefit | None  # only if it gives every patient a probability


@dataclass(frozen=True)
class Subgroup:
    title: str
    level: str
    patients: int
    events: int | None  # withheld in a group so small that it would describe a patient
    auc: Estimate
    observed_expected: Estimate


@dataclass(frozen=True)
class Evaluation:
    patients: int
    events: int  # by the horizon
    competing: int  # died first, by the horizon
    censored: int  # lost before the horizon
    followed: bool  # False if follow-up stops short of the horizon, so little can be estimated
    auc: Estimate
    roc: Roc
    harrell_c: Estimate
    uno_c: Estimate
    brier: Estimate
    calibration: CalibrationResults
    cox_slope: Estimate
    classification: Classification
    net_benefit: NetBenefit
    net_benefit_of_all: NetBenefit  # of acting on every patient
    benchmarks: tuple[Benchmark, ...]
    risk_groups: GroupComparison | None  # low, then high; None for a yes/no outcome
    subgroups: tuple[Subgroup, ...]


def evaluate(
    risk: Floats,
    follow_up: FollowUp,
    *,
    threshold: float,
    benchmarks: Mapping[str, Floats] | None = None,
    subgroups: Mapping[str, Sequence[str]] | None = None,
) -> Evaluation:
    """Patients with no risk or no usable outcome are skipped. What cannot be estimated is NaN.

    `subgroups` gives, under each title, every patient's level; an empty level is left out.
    """
    rows = ~np.isnan(risk) & (follow_up.status != UNUSABLE)
    risk, follow_up = risk[rows], follow_up.take(rows)
    counted, truth = weigh(follow_up), weigh_if_followed(follow_up)
    high = risk >= threshold
    return Evaluation(
        patients=len(risk),
        events=int(counted.event.sum()),
        competing=int(np.sum(_cut_at_horizon(follow_up).status == COMPETING)),
        censored=int(np.sum(counted.weight == 0)),
        followed=bool(truth.weight.any()),
        auc=auc_interval(risk, truth),
        roc=roc_curve(risk, truth),
        harrell_c=concordance(risk, follow_up),
        uno_c=concordance(risk, follow_up, weighted=True),
        brier=brier(risk, truth),
        calibration=assess_calibration(risk, truth),
        cox_slope=_cox_slope(risk, follow_up),
        classification=classify(risk, truth, threshold=threshold),
        net_benefit=net_benefit(risk, truth),
        net_benefit_of_all=net_benefit(np.ones(len(risk)), truth),
        benchmarks=tuple(
            _benchmark(label, other[rows], risk, truth)
            for label, other in (benchmarks or {}).items()
        ),
        risk_groups=compare_groups(follow_up, {LOW: ~high, HIGH: high}),
        subgroups=tuple(
            _subgroup(title, level, risk[members], follow_up.take(members))
            for title, levels in (subgroups or {}).items()
            for level, members in _split(np.asarray(levels, str)[rows]).items()
        ),
    )


def _cut_at_horizon(follow_up: FollowUp) -> FollowUp:
    days, horizon = follow_up.days, follow_up.horizon_days
    if days is None or horizon is None:
        return follow_up
    status = np.where(days > horizon, CENSORED, follow_up.status)
    return replace(follow_up, status=status, days=np.minimum(days, horizon))


def _cox_slope(risk: Floats, follow_up: FollowUp) -> Estimate:
    """The calibration slope of McLernon 2023: Cox regression on log(−log(1 − risk)).

    Where there are competing deaths, even true risks would not give 1, so there is none.
    """
    early = _cut_at_horizon(follow_up)
    if early.days is None or np.any(early.status == COMPETING):
        return UNKNOWN
    return cox_coefficient(np.log(np.logaddexp(0, logit(risk))), early)


def _benchmark(label: str, other: Floats, risk: Floats, truth: Truth) -> Benchmark:
    both = ~np.isnan(other)
    other, risk, truth = other[both], risk[both], truth.take(both)
    comparable = both.all() and np.all((other >= 0) & (other <= 1))
    return Benchmark(
        label=label,
        patients=len(other),
        auc=auc_interval(other, truth),
        gain=compare_auc(risk, other, truth).gain,
        roc=roc_curve(other, truth),
        brier=brier(other, truth) if comparable else UNKNOWN,
        net_benefit=net_benefit(other, truth) if comparable else None,
    )


def _split(levels: NDArray[np.str_]) -> dict[str, Bools]:
    """Levels in their natural order: "Under 60" before "60 to 69", and "Unknown" last."""

    def place(level: str) -> tuple[bool, list[float], bool, str]:
        numbers = [float(number) for number in re.findall(r"\d+\.?\d*", level)[:1]]
        return level == "Unknown", numbers, not level.lower().startswith(("<", "under")), level

    names = sorted(filter(None, map(str, np.unique(levels))), key=place)
    return {name: levels == name for name in names}


def _subgroup(title: str, level: str, risk: Floats, follow_up: FollowUp) -> Subgroup:
    """Each subgroup has its own censoring curve, since sites and eras are followed differently."""
    if len(risk) < LEAST_IN_SUBGROUP:
        return Subgroup(title, level, len(risk), None, UNKNOWN, UNKNOWN)
    truth = weigh_if_followed(follow_up)
    enough = min(truth.cases.sum(), truth.controls.sum()) >= LEAST_EVENTS_IN_SUBGROUP
    auc = auc_interval(risk, truth) if enough else UNKNOWN
    events = int(truth.event.sum())
    return Subgroup(title, level, len(risk), events, auc, observed_expected(risk, truth))
