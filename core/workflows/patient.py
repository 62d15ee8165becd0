"""Find one patient, and the model that the clinic may use for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.cohorts.cohort import SIMULATED_COLUMN
from core.cohorts.input_reading import supplies
from core.cohorts.inputs import Inputs
from core.cohorts.outcome import COMPETING, EVENT, FAMILY
from core.cohorts.tables.cells import EITHER_WAY
from core.cohorts.tables.dates import to_date
from core.cohorts.tables.reading import read_table
from core.cohorts.tables.table import Table
from core.files import File
from core.models.cohort_values import model_inputs
from core.models.model import Model
from core.surveillance.entry import Entry, Status
from core.surveillance.held_inputs import from_held, table_inputs
from core.surveillance.policy import Policy
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.cohorts import CohortRecord, Found, find_patient, list_cohorts, load_cohort
from core.workflows.labels import split_label
from core.workflows.models import (
    ModelRecord,
    clinical_models,
    list_models,
    load_model,
    model_record,
    usable_model,
)
from core.workflows.registry import reading
from core.workflows.whereabouts import Place, in_words, places_by_person
from core.workflows.worklist.review import list_worklists
from core.workflows.worklist.rows import to_entry
from db import patients, worklists


@dataclass(frozen=True)
class Case:
    """One patient, ready for one model."""

    source: str  # where the values come from, in words
    record: ModelRecord
    model: Model
    inputs: Inputs
    began: date | None = None
    has_event: bool = False  # so there is no risk from today
    policy: Policy | None = None  # this and the next, for a patient on a worklist
    entry: Entry | None = None
    patient_key: int | None = None


@dataclass(frozen=True)
class Lookup:
    identifier: str | None  # as stored; None if no worklist or cohort has it
    cases: tuple[Case, ...]  # the worklist's model first, then the cohort's own
    people: tuple[str, ...] = ()  # where each one's records are, if the id may be several people's


def look_up(
    person: Person, identifier: str, *, chosen: str | None = None, worklist: str | None = None
) -> Lookup:
    """At most one case for each thing that is predicted, and all of them one person's.

    Where there are `people`, there is no case until one of them is `chosen`. Naming the
    `worklist` that the patient is on settles it too.
    """
    require(person, "clinic")
    identifier = _as_stored(identifier.strip())
    people = _people(person, identifier)
    if worklist:
        people = {
            words: places
            for words, places in people.items()
            if any(place.label == worklist and not place.cohort for place in places)
        }
    choices = tuple(people) if len(people) > 1 else ()
    if not people or (choices and chosen not in choices):
        return Lookup(identifier if people else None, (), choices)
    places = people[chosen] if chosen in choices else next(iter(people.values()))
    theirs = {place.label for place in places if place.cohort}
    in_cohorts = find_patient(person, identifier, among=theirs)
    on_lists = _worklist_cases(person, identifier, {p.row for p in places if not p.cohort})
    cases: list[Case] = []

    def adds_something(record: ModelRecord) -> bool:
        return bool(_purpose(record).difference(*(_purpose(case.record) for case in cases)))

    for case in on_lists:
        if case.record.status != "retired" and adds_something(case.record):
            cases.append(case)
    for found in in_cohorts:
        for record in filter(adds_something, models_for_cohort(person, found.cohort)):
            cases.append(_cohort_case(found, record, load_model(person, record.label), on_lists))
    return Lookup(identifier, tuple(cases), choices)


def form_models(person: Person) -> list[ModelRecord]:
    """For each cohort and thing predicted, the model last approved. The demo's come last."""
    chosen: dict[object, ModelRecord] = {}
    for simulated in (False, True):
        for record in clinical_models(person, simulated=simulated):
            origin = split_label(record.cohort)[0] if record.cohort else record.name
            chosen.setdefault((origin, _purpose(record)), record)
    return list(chosen.values())


def models_for_cohort(person: Person, cohort: CohortRecord) -> list[ModelRecord]:
    """The cohort's own. Failing those, any that finds at least half of its inputs there."""
    records = clinical_models(person, simulated=cohort.simulated)
    if own := [record for record in records if _is_own(record, cohort)]:
        return own
    sample = load_cohort(person, cohort.label).take(np.arange(min(cohort.patients, 50)))

    def fits(record: ModelRecord) -> bool:
        values = model_inputs(load_model(person, record.label), sample).values
        return bool(np.isnan(values).all(axis=0).mean() <= 0.5)

    return list(filter(fits, records))


def models_for_file(person: Person, file: File) -> list[ModelRecord]:
    """The one that best fits its columns first. The demo's serve only where nothing else does."""
    table, records = read_table(file), form_models(person)
    simulated = bool(table.find(SIMULATED_COLUMN))

    def fit(record: ModelRecord) -> int:
        inputs = load_model(person, record.label).inputs
        return sum(1 if supplies(table, v) else -1 for v in inputs if not v.dose)

    usable = [record for record in records if record.simulated == simulated] or records
    return sorted(usable, key=fit, reverse=True)


def form_case(person: Person, model: str, answers: Mapping[str, str | float | None]) -> Case:
    """`answers` has a level's label, a number, or None for each input that was asked for."""
    require(person, "clinic")
    usable = usable_model(person, model, simulated=None)
    table = Table.from_rows(list(answers), [[_as_cell(answer) for answer in answers.values()]])
    inputs = table_inputs(table, usable.model.inputs, None)
    return Case("the form", usable.record, usable.model, inputs)


def awaiting_approval(person: Person) -> list[ModelRecord]:
    records = list_models(person, published=False)
    return [record for record in records if record.status == "candidate" and not record.simulated]


def log_printout(person: Person, case: Case) -> None:
    require(person, "clinic")
    audit.record_alone(
        person, "exported patient's risk", case.record.label, patient=case.patient_key
    )


def _as_stored(identifier: str) -> str:
    """An id may be typed in the other case."""
    with reading() as session:
        spellings = (identifier, identifier.upper(), identifier.lower())
        return next((text for text in spellings if patients.key_of(session, text)), identifier)


def _people(person: Person, identifier: str) -> dict[str, list[Place]]:
    """Those with this id on a worklist or in a cohort's latest version, by where they are."""
    latest = {record.label for record in list_cohorts(person)}
    with reading() as session:
        key = patients.key_of(session, identifier)
        people = places_by_person(session, key) if key else []
    current = ([p for p in places if not p.cohort or p.label in latest] for places in people)
    return {in_words(places): places for places in current if places}


def _as_cell(answer: str | float | None) -> str:
    """A further zero keeps 1.234 from being read as a thousand and more."""
    text = f"{answer:.12g}" if isinstance(answer, float | int) else answer or "Unknown"
    return text + "0" * (not isinstance(answer, str) and bool(EITHER_WAY.fullmatch(text)))


def _worklist_cases(person: Person, identifier: str, entries: set[int]) -> list[Case]:
    records = {record.key: record for record in list_worklists(person)}
    with reading() as session:
        key = patients.key_of(session, identifier)
        held = [
            (records[worklist], to_entry(worklists.entries(session, worklist, key=entry)[0]))
            for worklist, entry in (worklists.holding(session, key) if key else ())
            if worklist in records and entry in entries
        ]
    cases = []
    for record, entry in sorted(held, key=lambda pair: pair[0].simulated):
        audit.record_alone(person, "looked up patient", record.name, patient=key)
        policy = record.policy.policy
        model = load_model(person, policy.model)
        cases.append(
            Case(
                f"the worklist {record.name}",
                model_record(person, policy.model),
                model,
                from_held(model.inputs, [entry]),
                entry.first_fraction or entry.last_fraction,
                entry.status in (Status.RECURRED, Status.DIED),
                policy,
                entry,
                key,
            )
        )
    return cases


def _is_own(record: ModelRecord, cohort: CohortRecord) -> bool:
    return record.cohort is not None and split_label(record.cohort)[0] == cohort.name


def _purpose(record: ModelRecord) -> frozenset[str]:
    return frozenset(e.label if e.kind == "other" else e.kind for e in record.endpoints)


def _cohort_case(found: Found, record: ModelRecord, model: Model, on_lists: list[Case]) -> Case:
    cohort, predicted = found.alone, {endpoint.name for endpoint in record.endpoints}
    start = cohort.dates["start"][0] if "start" in cohort.dates else np.nan
    has_event = any(case.has_event for case in on_lists) or any(
        outcome.follow_up.status[0] in (EVENT, COMPETING)
        for name, outcome in cohort.outcomes.items()
        if name in predicted or outcome.endpoint.kind in FAMILY
    )
    return Case(
        f"the cohort {found.cohort.label}",
        record,
        model,
        model_inputs(model, cohort, [found.id]),
        None if np.isnan(start) else to_date(start),
        has_event,
        patient_key=found.patient,
    )
