"""Follow-up policies and worklists. Only a worklist's entry holds a name or a date of birth."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.tables.base import NEVER_REUSE_KEYS, Base, now
from db.tables.models import ModelVersion
from db.tables.patients import Patient


class PolicyVersion(Base):
    __tablename__ = "policies"
    __table_args__ = (UniqueConstraint("name", "version"), NEVER_REUSE_KEYS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    version: Mapped[int]
    model_id: Mapped[int] = mapped_column(ForeignKey(ModelVersion.id), index=True)
    rules: Mapped[dict[str, Any]]
    simulated: Mapped[bool]
    created_at: Mapped[datetime] = mapped_column(default=now)
    created_by: Mapped[str]
    approved_at: Mapped[datetime | None]
    approved_by: Mapped[str | None]

    model: Mapped[ModelVersion] = relationship(lazy="joined")


class Worklist(Base):
    __tablename__ = "worklists"
    __table_args__ = NEVER_REUSE_KEYS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    policy_id: Mapped[int] = mapped_column(ForeignKey(PolicyVersion.id), index=True)
    layout: Mapped[dict[str, Any]]  # how its sheet is read

    policy: Mapped[PolicyVersion] = relationship(lazy="joined")


class WorklistUpdate(Base):
    """A sheet, a cohort or a policy that was applied. `summary` holds counts alone."""

    __tablename__ = "worklist_updates"

    id: Mapped[int] = mapped_column(primary_key=True)
    worklist_id: Mapped[int] = mapped_column(
        ForeignKey(Worklist.id, ondelete="CASCADE"), index=True
    )
    at: Mapped[datetime]
    person: Mapped[str]
    summary: Mapped[str]


class WorklistEntry(Base):
    """`version` rises with every change, so that a stale edit can be refused."""

    __tablename__ = "worklist_entries"
    __table_args__ = (UniqueConstraint("worklist_id", "patient_key"), NEVER_REUSE_KEYS)

    id: Mapped[int] = mapped_column(primary_key=True)
    worklist_id: Mapped[int] = mapped_column(ForeignKey(Worklist.id, ondelete="CASCADE"))
    patient_key: Mapped[int] = mapped_column(ForeignKey(Patient.id, ondelete="CASCADE"), index=True)
    version: Mapped[int]
    joined_at: Mapped[datetime]
    name: Mapped[str]
    born: Mapped[date | None]
    first_fraction: Mapped[date | None]
    last_fraction: Mapped[date | None]
    scans: Mapped[list[str]] = mapped_column(JSON)
    last_scan: Mapped[date | None]
    status: Mapped[str]
    sheet_status: Mapped[str | None]
    recurred_on: Mapped[date | None]
    died_on: Mapped[date | None]
    left_on: Mapped[date | None]
    due_by_hand: Mapped[date | None]
    note: Mapped[str]
    override: Mapped[str | None]
    override_reason: Mapped[str]
    inputs: Mapped[dict[str, Any]]
    input_problems: Mapped[str]
    refusal: Mapped[str]
    risk: Mapped[float | None]
    model_group: Mapped[str | None]
    score_note: Mapped[str]
    unusual: Mapped[bool]
    moved_at: Mapped[datetime | None]
    missing: Mapped[bool]


class EntryChange(Base):
    __tablename__ = "worklist_changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    entry_id: Mapped[int] = mapped_column(
        ForeignKey(WorklistEntry.id, ondelete="CASCADE"), index=True
    )
    version: Mapped[int]  # of the entry, after the change
    at: Mapped[datetime]
    person: Mapped[str]
    source: Mapped[str]
    what: Mapped[str]
    before: Mapped[str]
    after: Mapped[str]
