"""Erasing one patient from everything in the registry."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core import archive
from core.arrays import Bools
from core.errors import InputError
from core.models.model import Model
from core.models.predictor import Pipeline
from core.models.shapes import Linear, holds_patient_rows
from core.training.results import HeldOut
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.cohorts import pack, unpack_cohort, unpack_report
from core.workflows.models import pack_held_out, unpack_held_out, unpack_model
from core.workflows.registry import Session, database, plain_errors, reading, writing
from db import cohorts, models, patients, remembered, runs
from db.tables.base import new_stamp, now
from db.tables.cohorts import CohortVersion
from db.tables.models import ModelVersion

ERASED = "erased patient"  # in the audit log

_SCRUB_DUE = "erased bytes remain"
_DEVELOPMENT = 1


@dataclass(frozen=True)
class Erasure:
    """What erasing a patient reaches."""

    cohorts: list[str]  # the versions that lose a row
    models: list[str]  # that hold the row, and so are retired
    runs: list[int]  # that can no longer be replayed or resumed
    records: dict[str, int]  # scores, worklist entries and the like


def erase_patient(
    person: Person, identifier: str, *, confirm: Callable[[Erasure], None] | None = None
) -> Erasure:
    """`confirm` is shown what would go, and may raise to stop it."""
    require(person, "own")
    _scrub_if_due()  # an earlier erasure may have been cut short
    with reading() as session:
        key = patients.key_of(session, identifier.strip())
        if key is None:
            raise InputError(
                "The registry has no patient with that id. Check its case and any leading zeros."
            )
        planned = _reach(session, key)
    if confirm:
        confirm(planned)
    with writing() as session:
        reached = erase(session, person, key)
        subject = ", ".join(reached.cohorts) or "in no cohort"
        audit.record(session, person, ERASED, subject, patient=key)
        remembered.put(session, _SCRUB_DUE, "yes")
    _scrub_if_due()
    return reached


def erase(session: Session, person: Person, key: int) -> Erasure:
    """Remove the patient's rows. Their bytes may stay in the file until it is scrubbed."""
    reached = _reach(session, key)
    for cohort, rows in _places(session, key).items():
        for model in _holders(session, cohort, rows):
            model.content = archive.dump(_without_rows(unpack_model(model)))
            model.emptied, model.stamp = True, new_stamp()
            reason = "It held the row of a patient who was erased"
            models.set_status(session, model, "retired", person.name, reason)
            audit.record(session, person, "retired model", model.label)
        stays = ~np.isin(np.arange(cohort.summary["patients"]), rows)
        _cut(session, cohort, stays)
        for run in runs.on_cohort(session, cohort.id):
            run.replayable = False
            runs.discard_checkpoints(session, run.id)
            if run.state in runs.ACTIVE:
                run.state, run.ended_at = "cancelled", now()
                run.error = "A patient was erased from its cohort. Start a new run."
    patients.remove(session, key)
    return reached


def _reach(session: Session, key: int) -> Erasure:
    places = _places(session, key)
    return Erasure(
        cohorts=[cohort.label for cohort in places],
        models=[
            m.label for cohort, rows in places.items() for m in _holders(session, cohort, rows)
        ],
        runs=[run.id for cohort in places for run in runs.on_cohort(session, cohort.id)],
        records=patients.other_records(session, key),
    )


def _places(session: Session, key: int) -> dict[CohortVersion, list[int]]:
    places: dict[CohortVersion, list[int]] = {}
    for cohort, row in cohorts.rows_of(session, key):
        places.setdefault(cohort, []).append(row)
    return places


def _holders(session: Session, cohort: CohortVersion, rows: list[int]) -> list[ModelVersion]:
    """The models that keep their development patients' rows, where these are among them."""
    return [
        holder
        for model in models.on_cohort(session, cohort.id)
        if model.origin == "trained" and not model.summary["shareable"] and not model.emptied
        if any((h.part[rows] == _DEVELOPMENT).any() for h in unpack_held_out(model).values())
        for holder in models.with_descendants(session, model)
    ]


def _cut(session: Session, cohort: CohortVersion, stays: Bools) -> None:
    for model in models.on_cohort(session, cohort.id):
        if held_out := unpack_held_out(model):
            model.held_out = pack_held_out({o: _take(h, stays) for o, h in held_out.items()})
            model.stamp = new_stamp()
    columns = pack(unpack_cohort(cohort).take(stays), unpack_report(cohort).take(stays))
    for column, value in columns.items():
        setattr(cohort, column, value)
    cohort.erased, cohort.stamp = cohort.erased + 1, new_stamp()


def _take(held_out: HeldOut, stays: Bools) -> HeldOut:
    arrays = {name: array for name, array in vars(held_out).items() if array is not None}
    return replace(held_out, **{name: array[..., stays] for name, array in arrays.items()})


def _without_rows(model: Model) -> Model:
    """Drop every patient's row. Less one row it would be a model that nobody has evaluated.

    What is left still describes the model, and gives NaN wherever it needed the rows.
    """
    heads = []
    for head in model.heads:
        predictor = head.predictor
        if isinstance(predictor, Pipeline) and holds_patient_rows(predictor.shape):
            blank = Linear(np.zeros(len(predictor.preparation.kept)), np.nan)
            predictor = replace(predictor, shape=blank)
        heads.append(replace(head, predictor=predictor, refits=()))
    return replace(model, heads=tuple(heads))


def _scrub_if_due() -> None:
    with reading() as session:
        if not remembered.get(session, _SCRUB_DUE):
            return
    try:
        with plain_errors():
            database().scrub()
    except InputError as error:
        raise InputError(
            "The patient is erased, but the file's free space is not yet cleared. "
            f"Run the erasure again to finish. The cause: {error}"
        ) from error
    with writing() as session:
        remembered.put(session, _SCRUB_DUE, "")
