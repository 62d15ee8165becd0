"""The risks that were handed out, each with the model version behind it."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base, now
from db.tables.patients import Patient


class Scoring(Base):
    """One file or cohort, scored once."""

    __tablename__ = "scorings"

    id: Mapped[int] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(index=True)  # a version's label, or a published formula
    outcome: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
    person: Mapped[str]


class Score(Base):
    __tablename__ = "scores"
    __table_args__ = ({"sqlite_with_rowid": False},)

    scoring_id: Mapped[int] = mapped_column(
        ForeignKey(Scoring.id, ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    patient_id: Mapped[int] = mapped_column(ForeignKey(Patient.id, ondelete="CASCADE"), index=True)
    risk: Mapped[float]
    high: Mapped[bool]
