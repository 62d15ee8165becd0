"""One patient's risk over time, and from a later day on which they are alive and clear.

A curve is anchored to the patient's risk at the horizon. It takes its shape from the development
cohort's hazard, so a high-risk patient's events come earlier, as proportional hazards implies.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import FAMILY
from core.models.model import Head, Model, Timing


@dataclass(frozen=True)
class _Course:
    """A patient's cumulative incidence of an event, and of death before it."""

    days: Floats
    event: Floats
    competing: Floats


def incidence_curve(model: Model, outcome: str, risks: dict[str, float]) -> tuple[Floats, Floats]:
    """Days from 0 to the horizon, and the chance of the event by each. Empty with no timing."""
    head = model.head(outcome)
    if head.timing is None:
        return np.empty(0), np.empty(0)
    family = _family_course(model, risks)
    if family and head.endpoint.kind in ("recurrence", "rfs"):
        return head.timing.days, _first_events(head, family, risks[outcome])
    own = _own_course(head.timing, risks[outcome])
    if family is None:
        return own.days, own.event
    return own.days, own.event.clip(family.competing, family.event + family.competing)


def risk_from(model: Model, outcome: str, risks: dict[str, float], day: float) -> float:
    """The chance of the event between `day` and the horizon, given no event of any kind by `day`.

    NaN from the horizon on, where the model no longer applies, and for a yes/no outcome.
    """
    head = model.head(outcome)
    if head.timing is None or day >= head.timing.days[-1]:
        return float("nan")
    family = _family_course(model, risks)
    course = family or _own_course(head.timing, risks[outcome])
    counted = course.event if family is None else _first_events(head, family, risks[outcome])
    clear = 1 - np.interp(day, course.days, course.event + course.competing)
    return float((counted[-1] - np.interp(day, course.days, counted)) / clear)


def _own_course(timing: Timing, risk: float) -> _Course:
    """With no model of competing death, it takes its usual share of those who escape the event."""
    share = timing.competing[-1] / max(1 - timing.event[-1], 1e-9)
    return _course(timing, risk, min(share, 0.999) * (1 - risk))


def _family_course(model: Model, risks: dict[str, float]) -> _Course | None:
    recurrence, either, death = (model.head_of(kind) for kind in FAMILY)
    if not (recurrence and recurrence.timing and either and death):
        return None
    recurs = risks[recurrence.endpoint.name]
    return _course(recurrence.timing, recurs, risks[either.endpoint.name] - recurs)


def _course(timing: Timing, event: float, competing: float) -> _Course:
    clear = np.maximum(1 - timing.event - timing.competing, 1e-6)
    midway, total = (clear[1:] + clear[:-1]) / 2, event + competing

    def shape(incidence: Floats) -> Floats:
        hazard = np.zeros(len(incidence))
        hazard[1:] = ((incidence[1:] - incidence[:-1]) / midway).cumsum()
        elapsed = hazard / hazard[-1] if hazard[-1] > 0 else timing.days / timing.days[-1]
        return np.asarray((1 - (1 - total) ** elapsed) / total)

    return _Course(timing.days, event * shape(timing.event), competing * shape(timing.competing))


def _first_events(head: Head, family: _Course, risk: float) -> Floats:
    """By each day, the chance of a first event that ends as the head's outcome by the horizon.

    A death counts whether it comes first or follows a recurrence. The death rate after recurrence
    is the constant one that gives the patient's risk of death at the horizon.
    """
    if head.endpoint.kind != "death":
        return family.event + (family.competing if head.endpoint.kind == "rfs" else 0)
    left = 1 - (family.days[1:] + family.days[:-1]) / (2 * family.days[-1])
    rates = np.r_[0, np.geomspace(1e-3, 1e4, 200)]
    fatal = np.diff(family.event) * -np.expm1(-np.outer(rates, left))
    rate = np.interp(risk - family.competing[-1], fatal.sum(axis=1), rates)
    return np.asarray(
        family.competing + np.r_[0, np.cumsum(np.diff(family.event) * -np.expm1(-rate * left))]
    )
