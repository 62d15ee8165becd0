"""Which patient is in which row of which cohort version."""

from collections.abc import Sequence

from sqlalchemy import delete, func, insert, literal, select
from sqlalchemy.orm import Session, aliased

from db import patients
from db.tables.cohorts import CohortVersion, Member
from db.tables.patients import Patient


def add_members(session: Session, cohort_id: int, identifiers: Sequence[str]) -> None:
    keyed = patients.keyed(session, identifiers)
    rows = select(literal(cohort_id), keyed.c.position, keyed.c.patient_id)
    session.execute(insert(Member).from_select(["cohort_id", "position", "patient_id"], rows))


def remove_member(session: Session, cohort_id: int, patient_id: int) -> None:
    theirs = (Member.cohort_id == cohort_id, Member.patient_id == patient_id)
    session.execute(delete(Member).where(*theirs))


def identifiers(session: Session, cohort_id: int) -> list[str]:
    query = select(Patient.identifier).join(Member).where(Member.cohort_id == cohort_id)
    return list(session.connection().scalars(query.order_by(Member.position)))


def rows_of(session: Session, patient_id: int) -> list[tuple[CohortVersion, int]]:
    """Each cohort version that has the patient, newest first, and the patient's row in it."""
    other = aliased(Member)
    row = select(func.count()).where(
        other.cohort_id == Member.cohort_id, other.position < Member.position
    )
    query = select(CohortVersion, row.scalar_subquery()).join_from(CohortVersion, Member)
    query = query.where(Member.patient_id == patient_id).order_by(CohortVersion.id.desc())
    return [(cohort, index) for cohort, index in session.execute(query)]
