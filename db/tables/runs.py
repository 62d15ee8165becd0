"""Training runs, and the finished tasks that an unfinished one resumes from."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.tables.base import NEVER_REUSE_KEYS, Base, now
from db.tables.cohorts import CohortVersion


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = NEVER_REUSE_KEYS

    id: Mapped[int] = mapped_column(primary_key=True)
    cohort_id: Mapped[int] = mapped_column(ForeignKey(CohortVersion.id), index=True)
    settings: Mapped[dict[str, Any]]
    libraries: Mapped[dict[str, Any]] = mapped_column(default=dict)
    jobs: Mapped[int | None]
    scheduler: Mapped[str | None]
    demo: Mapped[bool] = mapped_column(default=False)
    replay_of: Mapped[int | None] = mapped_column(ForeignKey("runs.id", ondelete="SET NULL"))
    replayable: Mapped[bool] = mapped_column(default=True)
    reproduced: Mapped[bool | None]
    state: Mapped[str] = mapped_column(index=True)
    worker: Mapped[str]  # the token of the one process that may write to this run
    stage: Mapped[str] = mapped_column(default="")
    progress: Mapped[float] = mapped_column(default=0.0)
    expected_seconds: Mapped[float]
    seconds_left: Mapped[float | None]
    error: Mapped[str] = mapped_column(default="")
    created_by: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    queued_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]
    heartbeat_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]
    results: Mapped[bytes | None] = mapped_column(deferred=True)

    cohort: Mapped[CohortVersion] = relationship(lazy="selectin")


class Checkpoint(Base):
    __tablename__ = "checkpoints"

    run_id: Mapped[int] = mapped_column(ForeignKey(Run.id, ondelete="CASCADE"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]
