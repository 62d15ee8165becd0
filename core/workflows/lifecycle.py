"""A model version's life: registered as a candidate, approved, retired and deleted."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core import archive
from core.arrays import Floats
from core.errors import InputError
from core.evaluation.estimate import Estimate
from core.models.model import Model
from core.models.published import published_models
from core.models.scoring import predict
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.cohorts import cohort_row, refuse_if_needed
from core.workflows.model_records import ModelRecord, Origin, summary_of
from core.workflows.models import model_row, pack_held_out, refuse_if_emptied
from core.workflows.registry import Session, writing
from db import models, patients, remembered, scores, versions
from db.tables.base import now
from db.tables.models import ModelVersion
from db.tables.runs import Run

if TYPE_CHECKING:
    from core.training.results import HeldOut

_PROBE_PATIENTS = 64


@dataclass(frozen=True)
class Packed:
    """A model that is checked and ready to store."""

    content: bytes
    summary: dict[str, object]
    held_out: bytes | None


def register_model(
    person: Person,
    model: Model,
    *,
    parent: str,
    cohort: str,
    auc: Estimate | None = None,
    evaluation: object = None,
    held_out: "dict[str, HeldOut] | None" = None,
) -> ModelRecord:
    """Store a recalibrated model as the next version of its parent.

    A published formula's versions are named `NAME-local`.
    """
    require(person, "model")
    packed = pack(model, auc, held_out)
    figures = None if evaluation is None else archive.dump(evaluation)
    with writing() as session:
        local = cohort_row(session, cohort)
        if any(len(h.risk) != local.summary["patients"] for h in (held_out or {}).values()):
            raise InputError(f"A patient has just been erased from {local.label}. Try again.")
        source = None if parent in published_models() else model_row(session, parent)
        if source:
            refuse_if_emptied(ModelRecord.of(source))
        row = add_version(
            session, person, source.name if source else f"{parent}-local", packed, "recalibrated"
        )
        row.cohort, row.parent, row.evaluation = local, source, figures
        if not source:
            row.summary = row.summary | {"formula": parent}
        return ModelRecord.of(row)


def approve_model(person: Person, name: str, *, reason: str = "") -> ModelRecord:
    require(person, "own")
    with writing() as session:
        row = model_row(session, name, latest=True)
        refuse_if_emptied(ModelRecord.of(row))
        if row.status != "approved":
            row.approved_at = now()
            models.set_status(session, row, "approved", person.name, reason)
            audit.record(session, person, "approved model", row.label)
        return ModelRecord.of(row)


def retire_model(person: Person, name: str, *, reason: str = "") -> ModelRecord:
    require(person, "own")
    with writing() as session:
        row = model_row(session, name)
        if row.status != "retired":
            models.set_status(session, row, "retired", person.name, reason)
            audit.record(session, person, "retired model", row.label)
        return ModelRecord.of(row)


def delete_model(person: Person, name: str) -> ModelRecord:
    """Delete a version with its run and its scores. One that has been in use is retired first."""
    require(person, "model")
    with writing() as session:
        row = model_row(session, name)
        refuse_if_needed(row.label, versions.dependants(session, row))
        in_use = row.status == "approved" or scores.scorings(session, row.label)
        if in_use and row.status != "retired":
            why = "is approved" if row.status == "approved" else "has scored patients"
            raise InputError(f"{row.label} {why}, so it must be retired before it is deleted.")
        record = ModelRecord.of(row)
        scores.discard(session, row.label)
        session.delete(row)
        session.flush()
        if record.run:
            session.delete(session.get_one(Run, record.run))
        patients.remove_unused(session)
        audit.record(session, person, "deleted model", record.label)
    return record


def pack(model: Model, auc: Estimate | None, held_out: "dict[str, HeldOut] | None") -> Packed:
    """Refuses a model whose stored form would give other risks than the fitted one."""
    content = archive.dump(model)
    probes = _probe_patients(model)
    stored = predict(archive.load(Model, content), probes)
    for outcome, fitted in predict(model, probes).items():
        if not np.allclose(stored[outcome], fitted, rtol=0, atol=1e-6, equal_nan=True):
            raise ValueError(f"the stored model's risks of {outcome} differ from the fitted one's")
    return Packed(content, summary_of(model, auc), pack_held_out(held_out) if held_out else None)


def add_version(
    session: Session, person: Person, name: str, packed: Packed, origin: Origin
) -> ModelVersion:
    row = ModelVersion(
        name=name,
        version=remembered.next_version(session, "model", name),
        status="candidate",
        origin=origin,
        created_by=person.name,
        summary=packed.summary,
        content=packed.content,
        held_out=packed.held_out,
    )
    session.add(row)
    session.flush()
    models.set_status(session, row, "candidate", person.name, origin.capitalize())
    audit.record(session, person, f"{origin} model", row.label)
    return row


def _probe_patients(model: Model) -> Floats:
    """Made-up patients who mix the values, and the gaps, that the model has met."""
    random = np.random.default_rng(0)
    choices = [(s.typical, *s.probes, np.nan) for s in model.spreads]
    choices = choices or [(0.0, 1.0)] * len(model.inputs)
    return np.column_stack([random.choice(values, _PROBE_PATIENTS) for values in choices])
