"""Queries on worklists. Entries travel as plain rows, since a page reads thousands at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Row, RowMapping, Select, delete, func, insert, select, update
from sqlalchemy.orm import Session

from db.tables.patients import Patient
from db.tables.surveillance import EntryChange, Worklist, WorklistEntry, WorklistUpdate

_ENTRIES = WorklistEntry.__table__.c
_BULKY = ("inputs", "scans")


def newest_first(session: Session) -> Sequence[Worklist]:
    return session.scalars(select(Worklist).order_by(Worklist.id.desc())).all()


def remove(session: Session, worklist: int) -> None:
    session.execute(delete(Worklist).where(Worklist.id == worklist))


def fingerprint(session: Session, worklist: int) -> tuple[int, ...]:
    """Differs after any change to the worklist's entries, an erasure too."""
    figures = func.count(), func.total(WorklistEntry.version), func.max(WorklistEntry.id)
    found = session.execute(select(*figures).where(WorklistEntry.worklist_id == worklist)).one()
    return tuple(int(figure or 0) for figure in found)


def entries(session: Session, worklist: int, *, key: int | None = None) -> Sequence[RowMapping]:
    query = _entries(worklist, *_ENTRIES)
    if key is not None:
        query = query.where(WorklistEntry.id == key)
    return session.execute(query).mappings().all()


def overview(session: Session, worklist: int) -> tuple[list[str], Sequence[Row[Any]]]:
    """Column names and rows, without each entry's inputs and earlier scans."""
    found = session.execute(_entries(worklist, *(c for c in _ENTRIES if c.name not in _BULKY)))
    return list(found.keys()), found.all()


def holding(session: Session, patient: int) -> Sequence[Row[int, int]]:
    """The worklists that a patient is on, newest first, each with the key of their entry."""
    query = select(WorklistEntry.worklist_id, WorklistEntry.id)
    query = query.where(WorklistEntry.patient_key == patient)
    return session.execute(query.order_by(WorklistEntry.worklist_id.desc())).all()


def sharing_a_status(session: Session, status: str) -> Sequence[RowMapping]:
    """All the entries of each patient who has this status on one worklist and not on another."""
    has_it = WorklistEntry.status == status
    split = select(WorklistEntry.patient_key).group_by(WorklistEntry.patient_key)
    split = split.having(func.min(has_it) != func.max(has_it))
    query = select(Patient.identifier.label("patient_id"), *_ENTRIES).join_from(
        WorklistEntry, Patient
    )
    return session.execute(query.where(WorklistEntry.patient_key.in_(split))).mappings().all()


def add_entries(session: Session, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        session.connection().execute(insert(WorklistEntry), rows)


def entry_keys(session: Session, worklist: int) -> dict[str, int]:
    rows = session.execute(_entries(worklist, WorklistEntry.id))
    return {row.patient_id: row.id for row in rows}


def update_entries(session: Session, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        session.execute(update(WorklistEntry), rows)


def remove_entries(session: Session, keys: Sequence[int]) -> None:
    session.execute(delete(WorklistEntry).where(WorklistEntry.id.in_(keys)))


def add_changes(session: Session, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        session.connection().execute(insert(EntryChange), rows)


def changes(session: Session, entry: int) -> Sequence[EntryChange]:
    """Newest first."""
    query = select(EntryChange).where(EntryChange.entry_id == entry)
    return session.scalars(query.order_by(EntryChange.version.desc(), EntryChange.id)).all()


def updates(session: Session, worklist: int) -> Sequence[WorklistUpdate]:
    """Oldest first."""
    query = select(WorklistUpdate).where(WorklistUpdate.worklist_id == worklist)
    return session.scalars(query.order_by(WorklistUpdate.id)).all()


def _entries(worklist: int, *columns: Any) -> Select[Any]:
    return (
        select(Patient.identifier.label("patient_id"), *columns)
        .join_from(WorklistEntry, Patient)
        .where(WorklistEntry.worklist_id == worklist)
        .order_by(WorklistEntry.id)
    )
