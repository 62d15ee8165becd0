"""Model versions, with their history and their held-out predictions."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.tables.base import NEVER_REUSE_KEYS, Base, new_stamp, now
from db.tables.cohorts import CohortVersion
from db.tables.runs import Run


class ModelVersion(Base):
    """`cohort` is the one that it was trained or recalibrated on, which `held_out` follows."""

    __tablename__ = "models"
    __table_args__ = (UniqueConstraint("name", "version"), NEVER_REUSE_KEYS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    version: Mapped[int]
    stamp: Mapped[str] = mapped_column(default=new_stamp)
    status: Mapped[str]
    origin: Mapped[str]
    run_id: Mapped[int | None] = mapped_column(ForeignKey(Run.id), unique=True)
    cohort_id: Mapped[int | None] = mapped_column(ForeignKey(CohortVersion.id), index=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("models.id"), index=True)
    emptied: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    created_by: Mapped[str]
    approved_at: Mapped[datetime | None]
    summary: Mapped[dict[str, Any]]
    content: Mapped[bytes] = mapped_column(deferred=True)
    evaluation: Mapped[bytes | None] = mapped_column(deferred=True)
    held_out: Mapped[bytes | None] = mapped_column(deferred=True)

    cohort: Mapped[CohortVersion | None] = relationship(lazy="selectin")
    parent: Mapped["ModelVersion | None"] = relationship(remote_side=id)

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


class StatusChange(Base):
    __tablename__ = "model_history"

    id: Mapped[int] = mapped_column(primary_key=True)
    model_id: Mapped[int] = mapped_column(
        ForeignKey(ModelVersion.id, ondelete="CASCADE"), index=True
    )
    at: Mapped[datetime] = mapped_column(default=now)
    person: Mapped[str]
    status: Mapped[str]
    reason: Mapped[str]
