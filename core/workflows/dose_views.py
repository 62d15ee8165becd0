"""A cohort's DVHs, for looking at. A viewer gets the medians and no patient's own curve."""

from dataclasses import dataclass

import numpy as np

from core.dose.curve import Curve, CurveSet
from core.dose.spread import CurveSpread, spread_of, thinned
from core.errors import InputError
from core.workflows import audit
from core.workflows.access import Person, may
from core.workflows.cohorts import load_cohort, load_patients
from core.workflows.registry import writing
from db import patients


@dataclass(frozen=True)
class CohortCurves:
    patients: int  # with a curve
    groups: dict[str, CurveSpread | None]  # by outcome, the event first; None if too few
    each: CurveSet | None


def cohort_curves(person: Person, cohort: str, organ: str, outcome: str | None) -> CohortCurves:
    stored = load_cohort(person, cohort)
    curves = thinned(stored.curves[organ])
    groups = {"All patients": np.ones(len(stored), bool)}
    if outcome:
        happened, event = (
            stored.outcomes[outcome].follow_up.label,
            stored.outcomes[outcome].endpoint,
        )
        groups = {f"With {event.label}": happened == 1, "Without": happened == 0}
    return CohortCurves(
        int(curves.known.sum()),
        {label: spread_of(curves, rows) for label, rows in groups.items()},
        curves if may(person, "clinic", "model") else None,
    )


def patient_curve(person: Person, cohort: str, organ: str, identifier: str) -> Curve:
    """The look-up is logged."""
    stored, identifier = load_patients(person, cohort), identifier.strip()
    if identifier not in stored.ids:
        raise InputError(f"{stored.record.label} has no patient {identifier}. Check the id.")
    curve = stored.cohort.curves[organ].curve(stored.ids.index(identifier))
    if not curve:
        raise InputError(f"{identifier} has no {organ} DVH. Add one under Add DVHs.")
    with writing() as session:
        key = patients.key_of(session, identifier)
        audit.record(session, person, "looked up DVH", stored.record.label, patient=key)
    return curve
