"""Events that have happened on a worklist, beside the number that the model expected by now."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import Endpoint, OutcomeKind
from core.evaluation.estimate import Estimate
from core.evaluation.weights import Truth
from core.models.model import Model
from core.models.timeline import incidence_curve, risk_from
from core.surveillance.entry import CLOSED, Entry, Status
from core.surveillance.policy import Policy

FEWEST_EXPECTED = 5
_EVENT_DATES: dict[OutcomeKind, tuple[str, ...]] = {
    "recurrence": ("recurred_on",),
    "rfs": ("recurred_on", "died_on"),
    "death": ("died_on",),
}


@dataclass(frozen=True)
class GroupWatch:
    """Risks are over each patient's time under watch so far, not the whole horizon."""

    label: str
    patients: int
    events: int
    expected: float
    observed_risk: Estimate

    @property
    def expected_risk(self) -> float:
        return self.expected / self.patients

    @property
    def finding(self) -> Literal["too early", "more", "fewer", "as expected"]:
        if max(self.expected, self.events) < FEWEST_EXPECTED:
            return "too early"
        if self.expected_risk < self.observed_risk.low:
            return "more"
        return "fewer" if self.expected_risk > self.observed_risk.high else "as expected"


@dataclass(frozen=True)
class Watch:
    endpoint: Endpoint
    groups: tuple[GroupWatch, ...]  # high, low and all, where they have patients
    left_out: dict[str, int]  # by reason


def watch(
    model: Model,
    policy: Policy,
    entries: list[Entry],
    risks: dict[str, Floats],
    *,
    today: date,
    from_treatment: bool = False,
) -> Watch | None:
    """None for an outcome that a worklist does not record, or that has no times.

    A patient is watched from joining the list, when they were known to be clear, to today, the
    horizon, or the day that they left. Their expected risk is the model's for just that span, so a
    list of survivors is not held against it. `from_treatment` suits a list of everyone treated.
    """
    head = model.head(policy.outcome)
    horizon = head.endpoint.horizon_days
    if head.endpoint.kind not in _EVENT_DATES or head.timing is None or horizon is None:
        return None
    left_out: Counter[str] = Counter()
    watched = []
    for row, entry in enumerate(entries):
        span = _span(entry, head.endpoint.kind, horizon, today, from_treatment)
        own = {outcome: float(risk[row]) for outcome, risk in risks.items()}
        if np.isnan(own[policy.outcome]):
            left_out["could not be scored"] += 1
        elif isinstance(span, str):
            left_out[span] += 1
        else:
            is_high = own[policy.outcome] >= policy.threshold
            watched.append((is_high, span.event, _expected(model, policy.outcome, own, span)))
    high, event, expected = np.array(watched, float).reshape(-1, 3).T
    groups = {"High risk": high == 1, "Low risk": high == 0, "All": high >= 0}
    return Watch(
        head.endpoint,
        tuple(
            _group(name, event[rows], expected[rows]) for name, rows in groups.items() if rows.any()
        ),
        dict(left_out),
    )


@dataclass(frozen=True)
class _Span:
    start: float  # days from the first fraction
    end: float
    event: bool


def _span(
    entry: Entry, kind: OutcomeKind, horizon: float, today: date, from_treatment: bool
) -> _Span | str:
    """The patient's time under watch, or why they have none."""
    began = entry.first_fraction or entry.last_fraction
    if began is None:
        return "have no treatment date"
    has_ended = entry.status in CLOSED and (kind, entry.status) != ("death", Status.RECURRED)
    if has_ended and entry.status_on is None and (kind == "death" or not entry.recurred_on):
        return "have a status with no date"
    joined = began if from_treatment else max(began, entry.joined_at.astimezone().date())
    events = [day for name in _EVENT_DATES[kind] if (day := getattr(entry, name))]
    stops = [day for day in (*events, entry.died_on, entry.left_on) if day]
    if stops and min(stops) < joined:
        return "had left follow-up before they joined"
    start, end = (joined - began).days, min(((entry.left_on or today) - began).days, horizon)
    if start >= horizon:
        return "joined after the model's horizon"
    return _Span(start, end, bool(events) and (min(events) - began).days <= end)


def _expected(model: Model, outcome: str, risks: dict[str, float], span: _Span) -> float:
    days, curve = incidence_curve(model, outcome, risks)
    by_start, by_end = np.interp([span.start, max(span.start, span.end)], days, curve)
    elapsed = (by_end - by_start) / max(curve[-1] - by_start, 1e-12)
    return float(risk_from(model, outcome, risks, span.start) * elapsed)


def _group(label: str, event: Floats, expected: Floats) -> GroupWatch:
    observed = Truth.unweighted(event).share(event == 1)
    return GroupWatch(label, len(event), int(event.sum()), float(expected.sum()), observed)
