"""Keeping and counting the risks that were handed out."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from db import patients
from db.tables.scores import Score, Scoring


def add(
    session: Session,
    scoring: Scoring,
    identifiers: Sequence[str],
    risks: Sequence[float],
    high: Sequence[bool],
) -> None:
    session.add(scoring)
    session.flush()
    rows = enumerate(zip(patients.keys_for(session, identifiers), risks, high, strict=True))
    session.connection().exec_driver_sql(
        "INSERT INTO scores (scoring_id, position, patient_id, risk, high) VALUES (?,?,?,?,?)",
        [(scoring.id, position, *score) for position, score in rows],
    )


def scorings(session: Session, model: str) -> list[tuple[Scoring, int, int]]:
    """Newest first, each with its numbers of patients and of those at high risk."""
    query = select(Scoring, func.count(), func.count().filter(Score.high)).join_from(Scoring, Score)
    query = query.where(Scoring.model == model).group_by(Scoring.id).order_by(Scoring.id.desc())
    return [(scoring, scored, high) for scoring, scored, high in session.execute(query)]


def count_for(session: Session, patient: int) -> int:
    return session.scalar(select(func.count()).where(Score.patient_id == patient)) or 0


def discard_patient(session: Session, patient: int) -> None:
    session.connection().execute(delete(Score).where(Score.patient_id == patient))


def discard(session: Session, model: str) -> None:
    session.connection().execute(delete(Scoring).where(Scoring.model == model))
