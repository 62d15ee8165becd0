"""Cohort versions, and which patient each of their rows is."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import NEVER_REUSE_KEYS, Base, new_stamp, now
from db.tables.patients import Patient


class CohortVersion(Base):
    """The large columns come last and are deferred, so a list reads none of their pages."""

    __tablename__ = "cohorts"
    __table_args__ = (UniqueConstraint("name", "version"), NEVER_REUSE_KEYS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    version: Mapped[int]
    stamp: Mapped[str] = mapped_column(default=new_stamp)
    created_at: Mapped[datetime] = mapped_column(default=now)
    created_by: Mapped[str]
    simulated: Mapped[bool]
    erased: Mapped[int] = mapped_column(default=0)
    summary: Mapped[dict[str, Any]]
    statistics: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    spec: Mapped[str] = mapped_column(deferred=True)
    report: Mapped[bytes] = mapped_column(deferred=True)
    content: Mapped[bytes] = mapped_column(deferred=True)

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


class Member(Base):
    """Positions give the order of a cohort's rows. An erasure leaves a gap in them."""

    __tablename__ = "cohort_members"
    __table_args__ = ({"sqlite_with_rowid": False},)

    cohort_id: Mapped[int] = mapped_column(
        ForeignKey(CohortVersion.id, ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    patient_id: Mapped[int] = mapped_column(ForeignKey(Patient.id, ondelete="CASCADE"), index=True)
