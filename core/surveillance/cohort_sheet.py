"""A stored cohort, as if it were a weekly sheet."""

from dataclasses import replace
from datetime import date

import numpy as np

from core.cohorts import follow_up
from core.cohorts.cohort import Cohort
from core.cohorts.inputs import Inputs
from core.cohorts.outcome import COMPETING, EVENT, FAMILY, Outcome
from core.cohorts.tables.dates import to_date
from core.models.model import Model
from core.surveillance.entry import Status
from core.surveillance.held_inputs import to_held
from core.surveillance.policy import Policy
from core.surveillance.sheet import Problem, Sheet, SheetRow

_DOUBTFUL = (follow_up.NO_START, follow_up.EARLY_EVENT, follow_up.CONFLICT, follow_up.TOO_LONG)


def cohort_sheet(label: str, cohort: Cohort, inputs: Inputs, model: Model, policy: Policy) -> Sheet:
    """Those with the policy's event, a recurrence or a death on record are not for recall."""
    outcomes = [
        outcome
        for name, outcome in cohort.outcomes.items()
        if outcome.endpoint.kind in FAMILY or name == policy.outcome
    ]
    unknown = np.full(len(cohort), np.nan)
    starts, ends = cohort.dates.get("start", unknown), cohort.dates.get("end", unknown)
    rows, problems = [], []
    for place, held in enumerate(to_held(model.inputs, inputs.values)):
        row = SheetRow(
            0,
            inputs.ids[place],
            first_fraction=_day(starts[place]),
            last_fraction=_day(ends[place]),
            inputs=held,
            input_problems=". ".join(inputs.notes.get(place, ())),
        )
        rows.append(row := _with_outcomes(row, outcomes, place, starts[place]))
        if row.input_problems:
            problems.append(Problem(0, row.patient_id, row.input_problems))
    notes = [
        f'Patients with "{outcome.endpoint.label}" on record are listed as "{Status.RECURRED}", so '
        "that they are not recalled."
        for outcome in outcomes
        if outcome.endpoint.kind not in FAMILY
    ]
    return Sheet(f"cohort {label}", tuple(rows), tuple(problems), tuple(notes))


def _with_outcomes(row: SheetRow, outcomes: list[Outcome], place: int, start: float) -> SheetRow:
    days: dict[Status, date | None] = {}
    is_separate = {"recurrence", "death"} <= {outcome.endpoint.kind for outcome in outcomes}
    doubt = ""
    for outcome in outcomes:
        kind, times = outcome.endpoint.kind, outcome.follow_up.days
        status, fault = outcome.follow_up.status[place], outcome.reason[place]
        day = None if times is None else _day(start + times[place])
        if kind == "rfs" and is_separate:
            continue
        if status == COMPETING or (status == EVENT and kind == "death"):
            days[Status.DIED] = day
        elif status == EVENT:
            days[Status.RECURRED] = day
        elif fault == follow_up.UNDATED:
            days.setdefault(Status.DIED if kind == "death" else Status.RECURRED, None)
        elif fault in _DOUBTFUL:
            doubt = f"{outcome.reasons[fault]} ({outcome.endpoint.label}): check before any recall"
    closed = next((status for status in (Status.DIED, Status.RECURRED) if status in days), None)
    if doubt and not closed:
        problems = ". ".join(filter(None, [row.input_problems, doubt]))
        return replace(row, status=Status.INVESTIGATING, input_problems=problems)
    died_on, recurred_on = days.get(Status.DIED), days.get(Status.RECURRED)
    return replace(row, status=closed, died_on=died_on, recurred_on=recurred_on)


def _day(days: float) -> date | None:
    return None if np.isnan(days) else to_date(days)
