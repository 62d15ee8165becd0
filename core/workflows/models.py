"""Listing and loading model versions and the published formulae, and which may be used on whom."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from core import archive
from core.errors import InputError, NotAllowedError
from core.models.model import Model
from core.models.published import published_models
from core.workflows import labels
from core.workflows.access import Person, may, require
from core.workflows.cache import StampCache
from core.workflows.model_records import ModelRecord as ModelRecord
from core.workflows.registry import Session, reading
from db import models, versions
from db.tables.models import ModelVersion

if TYPE_CHECKING:
    from core.training.results import HeldOut

T = TypeVar("T")


@dataclass(frozen=True)
class Usable:
    record: ModelRecord
    model: Model


@dataclass(frozen=True)
class StatusChange:
    at: datetime
    person: str
    status: str
    reason: str


_contents: StampCache[Model] = StampCache(12)
_held_out: "StampCache[dict[str, HeldOut]]" = StampCache(6)


def list_models(person: Person, *, published: bool = True) -> list[ModelRecord]:
    """Every version, newest first, and then the published formulae."""
    require(person, "view")
    with reading() as session:
        stored = [ModelRecord.of(row) for row in versions.newest_first(session, ModelVersion)]
    formulae = published_models() if published else {}
    return stored + [ModelRecord.of_formula(*named) for named in formulae.items()]


def model_record(person: Person, name: str) -> ModelRecord:
    require(person, "view")
    if formula := published_models().get(name):
        return ModelRecord.of_formula(name, formula)
    with reading() as session:
        return ModelRecord.of(model_row(session, name))


def latest_label(person: Person, name: str) -> str:
    """As `model_record(...).label`, except that a name alone is the latest version."""
    if model_record(person, name).key is None:
        return name
    with reading() as session:
        return model_row(session, name, latest=True).label


def load_model(person: Person, name: str) -> Model:
    """Whatever its status, for describing it. To give a patient a risk, see `usable_model`."""
    require(person, "view")
    if formula := published_models().get(name):
        return formula
    with reading() as session:
        return unpack_model(model_row(session, name))


def clinical_models(person: Person, *, simulated: bool) -> list[ModelRecord]:
    """The stored models that the clinic may use on real, or on simulated, patients.

    The one most recently approved comes first.
    """
    records = [
        record
        for record in list_models(person, published=False)
        if record.simulated == simulated and _cleared_for_clinic(record)
    ]
    approval = {r.label: r.approved_at.timestamp() if r.approved_at else 0 for r in records}
    return sorted(records, key=lambda record: -approval[record.label])


def usable_model(
    person: Person, name: str, *, simulated: bool | None, retired: bool = False
) -> Usable:
    """A model to give patients risks with. Only a modeller or the owner may use a candidate.

    `simulated` says whether the patients are, and is None for a file, which does not say.
    """
    require(person, "clinic", "model")
    record = model_record(person, name)
    refuse_if_emptied(record)
    if record.status == "retired" and not retired:
        raise InputError(
            f"{record.label} is retired. Use a current model, or have the owner approve this one "
            "again. On the command line, --retired uses it all the same."
        )
    if not _cleared_for_clinic(record) and not may(person, "model"):
        raise NotAllowedError(f"{record.label} is not approved. Ask the owner to approve it.")
    if record.simulated and simulated is False:
        raise InputError(
            f"{record.label} learnt from simulated patients, so it cannot be used on real ones. "
            "Train a model on your own cohort."
        )
    return Usable(record, load_model(person, record.label))


def model_history(person: Person, name: str) -> list[StatusChange]:
    """Oldest first."""
    key = model_record(person, name).key
    with reading() as session:
        changes = models.history(session, key) if key else []
        return [StatusChange(c.at, c.person, c.status, c.reason) for c in changes]


def load_held_out(person: Person, name: str) -> "dict[str, HeldOut]":
    """By outcome, following the rows of the record's cohort. Empty where the model has none."""
    if model_record(person, name).key is None:
        return {}
    with reading() as session:
        return unpack_held_out(model_row(session, name))


def load_evaluation(person: Person, name: str, kind: type[T]) -> T | None:
    """The figures that a recalibrated version was registered with."""
    if model_record(person, name).key is None:
        return None
    with reading() as session:
        data = model_row(session, name).evaluation
    return archive.load(kind, data) if data else None


def model_row(session: Session, label: str, *, latest: bool = False) -> ModelVersion:
    """A name alone is the version in use, so that training again changes no scheduled job."""
    name, version = labels.split_label(label)
    if version is None and not latest:
        version = models.version_in_use(session, name)
    if row := versions.find(session, ModelVersion, name, version):
        return row
    if label in published_models():
        raise InputError(f"{label} is a published formula, which is built in and never changes.")
    known = [row.label for row in versions.newest_first(session, ModelVersion)]
    raise labels.unknown("model", label, [*known, *published_models()], "Train one first.")


def unpack_model(row: ModelVersion) -> Model:
    return _contents.get(row.stamp, lambda: archive.load(Model, row.content))


def unpack_held_out(row: ModelVersion) -> "dict[str, HeldOut]":
    from core.training.results import HeldOut

    return _held_out.get(
        row.stamp, lambda: archive.load(dict[str, HeldOut], row.held_out) if row.held_out else {}
    )


def pack_held_out(held_out: "dict[str, HeldOut]") -> bytes:
    from core.training.results import HeldOut

    return archive.dump(held_out, dict[str, HeldOut])


def refuse_if_emptied(record: ModelRecord) -> None:
    if record.emptied:
        raise InputError(
            f"{record.label} held the row of a patient who has been erased, and cannot work "
            f"without it. Train it again on {record.cohort}."
        )


def _cleared_for_clinic(record: ModelRecord) -> bool:
    return record.status == "approved" or (record.simulated and record.status == "candidate")
