"""Adding to the audit log, and reading it."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from db.tables.audit import AuditEntry
from db.tables.patients import Patient


def add(session: Session, person: str, action: str, subject: str, patient: int | None) -> None:
    session.add(AuditEntry(person=person, action=action, subject=subject, patient_id=patient))


def latest(
    session: Session, *, person: str | None, action: str | None, limit: int | None
) -> list[tuple[AuditEntry, str | None]]:
    """Newest first, each with its patient's identifier, if the registry still has it."""
    query = select(AuditEntry, Patient.identifier).outerjoin(
        Patient, Patient.id == AuditEntry.patient_id
    )
    if person:
        query = query.where(AuditEntry.person == person)
    if action:
        query = query.where(AuditEntry.action == action)
    rows = session.execute(query.order_by(AuditEntry.id.desc()).limit(limit))
    return [(entry, identifier) for entry, identifier in rows]


def people(session: Session) -> Sequence[str]:
    return session.scalars(select(AuditEntry.person).distinct().order_by(AuditEntry.person)).all()


def actions(session: Session) -> Sequence[str]:
    return session.scalars(select(AuditEntry.action).distinct().order_by(AuditEntry.action)).all()


def patients_still_held(session: Session, action: str) -> Sequence[int]:
    """The keys of the patients who have an entry with this action and are in the registry."""
    query = select(Patient.id).join(AuditEntry, AuditEntry.patient_id == Patient.id)
    return session.scalars(query.where(AuditEntry.action == action).distinct()).all()
