"""Queries on runs and their checkpoints."""

from collections.abc import Mapping, Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from db.tables.models import ModelVersion
from db.tables.runs import Checkpoint, Run

ACTIVE = ("queued", "running")


def with_models(session: Session, run_id: int | None) -> list[tuple[Run, ModelVersion | None]]:
    """One run, or all of them with the newest first."""
    query = select(Run, ModelVersion).outerjoin(ModelVersion, ModelVersion.run_id == Run.id)
    query = query.order_by(Run.id.desc()) if run_id is None else query.where(Run.id == run_id)
    return [(run, model) for run, model in session.execute(query)]


def active(session: Session) -> Sequence[Run]:
    """In the order of the queue. Their workers may have died."""
    query = select(Run).where(Run.state.in_(ACTIVE)).order_by(Run.queued_at, Run.id)
    return session.scalars(query).all()


def held_by(session: Session, worker: str) -> Run | None:
    return session.scalar(select(Run).where(Run.state.in_(ACTIVE), Run.worker == worker))


def on_cohort(session: Session, cohort_id: int) -> Sequence[Run]:
    return session.scalars(select(Run).where(Run.cohort_id == cohort_id)).all()


def keep(session: Session, run_id: int, results: Mapping[str, bytes]) -> None:
    if results:
        rows = [{"run_id": run_id, "key": key, "content": data} for key, data in results.items()]
        session.connection().execute(insert(Checkpoint).prefix_with("OR REPLACE"), rows)


def kept(session: Session, run_id: int) -> dict[str, bytes]:
    query = select(Checkpoint.key, Checkpoint.content).where(Checkpoint.run_id == run_id)
    return {row.key: row.content for row in session.execute(query)}


def discard_checkpoints(session: Session, run_id: int) -> None:
    session.connection().execute(delete(Checkpoint).where(Checkpoint.run_id == run_id))
