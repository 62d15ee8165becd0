"""Queries on model versions."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from db.tables.models import ModelVersion, StatusChange


def set_status(session: Session, model: ModelVersion, status: str, by: str, reason: str) -> None:
    model.status = status
    session.add(StatusChange(model_id=model.id, person=by, status=status, reason=reason))


def version_in_use(session: Session, name: str) -> int | None:
    """The latest that is approved. Failing that, the latest that is not retired."""
    query = select(ModelVersion.version).where(ModelVersion.name == name)
    query = query.where(ModelVersion.status != "retired")
    return session.scalar(
        query.order_by(ModelVersion.status != "approved", ModelVersion.version.desc())
    )


def history(session: Session, model_id: int) -> Sequence[StatusChange]:
    query = select(StatusChange).where(StatusChange.model_id == model_id)
    return session.scalars(query.order_by(StatusChange.id)).all()


def on_cohort(session: Session, cohort_id: int) -> Sequence[ModelVersion]:
    return session.scalars(select(ModelVersion).where(ModelVersion.cohort_id == cohort_id)).all()


def with_descendants(session: Session, model: ModelVersion) -> list[ModelVersion]:
    children = session.scalars(select(ModelVersion).where(ModelVersion.parent_id == model.id))
    return [model, *(m for child in children.all() for m in with_descendants(session, child))]


def of_run(session: Session, run_id: int) -> ModelVersion | None:
    return session.scalar(select(ModelVersion).where(ModelVersion.run_id == run_id))
