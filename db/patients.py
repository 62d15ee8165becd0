"""Between patients' identifiers and the surrogate keys that stand for them."""

import json
from collections.abc import Sequence

from sqlalchemy import Column, Subquery, delete, func, insert, select
from sqlalchemy.orm import Session

from db.schema import references_to
from db.tables.patients import Patient


def keys_for(session: Session, identifiers: Sequence[str]) -> list[int]:
    """The key of each identifier, in order. New identifiers are added."""
    rows = keyed(session, identifiers)
    return list(session.connection().scalars(select(rows.c.patient_id).order_by(rows.c.position)))


def keyed(session: Session, identifiers: Sequence[str]) -> Subquery:
    """Add the new identifiers, and give a table of `position` and `patient_id` for them all."""
    # SQLite's JSON cuts text short at a NUL, which would make two patients one.
    texts = [identifier.replace("\0", "\ufffd") for identifier in identifiers]
    given = func.json_each(json.dumps(texts)).table_valued("key", "value")
    add = insert(Patient).prefix_with("OR IGNORE")
    session.execute(add.from_select(["identifier"], select(given.c.value)))
    rows = select(given.c.key.label("position"), Patient.id.label("patient_id"))
    return rows.outerjoin_from(given, Patient, Patient.identifier == given.c.value).subquery()


def key_of(session: Session, identifier: str) -> int | None:
    return session.scalar(select(Patient.id).where(Patient.identifier == identifier))


def remove(session: Session, key: int) -> None:
    """The foreign keys' cascades take every row that refers to the patient."""
    session.execute(delete(Patient).where(Patient.id == key))


def remove_unused(session: Session) -> None:
    """Forget the identifiers that nothing refers to any more."""
    unused = [Patient.id.not_in(select(c).where(c.is_not(None))) for c in _references()]
    session.connection().execute(delete(Patient).where(*unused))


def _references() -> list[Column[int]]:
    return [key.parent for key in references_to(Patient)]
