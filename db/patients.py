"""Between patients' identifiers and the surrogate keys that stand for them."""

import json
from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session
from sqlalchemy.sql.selectable import TableValuedAlias

from db.schema import all_tables
from db.tables.patients import Patient


def keys_for(session: Session, identifiers: Sequence[str]) -> list[int]:
    """The key of each identifier, in order. New identifiers are added."""
    given = _as_table(identifiers)
    add = insert(Patient).prefix_with("OR IGNORE")
    session.execute(add.from_select(["identifier"], select(given.c.value)))
    found = select(Patient.id).join_from(given, Patient, Patient.identifier == given.c.value)
    return list(session.connection().scalars(found.order_by(given.c.key)))


def key_of(session: Session, identifier: str) -> int | None:
    return session.scalar(select(Patient.id).where(Patient.identifier == identifier))


def remove(session: Session, key: int) -> None:
    """The foreign keys' cascades take every row that refers to the patient."""
    session.execute(delete(Patient).where(Patient.id == key))


def remove_unused(session: Session) -> None:
    """Forget the identifiers that nothing refers to any more."""
    unused: list[ColumnElement[bool]] = [
        Patient.id.not_in(select(key.parent).where(key.parent.is_not(None)))
        for table in all_tables().tables.values()
        for key in table.foreign_keys
        if key.column.table is Patient.__table__
    ]
    session.execute(
        delete(Patient).where(*unused), execution_options={"synchronize_session": False}
    )


def _as_table(values: Iterable[str]) -> TableValuedAlias:
    """One parameter, however many values there are."""
    return func.json_each(json.dumps(list(values))).table_valued("key", "value")
