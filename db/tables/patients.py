"""The one table that holds patients' identifiers."""

from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import NEVER_REUSE_KEYS, Base


class Patient(Base):
    """Other tables refer to `id`, with a cascade, so deleting this row erases theirs."""

    __tablename__ = "patients"
    __table_args__ = NEVER_REUSE_KEYS

    id: Mapped[int] = mapped_column(primary_key=True)
    identifier: Mapped[str] = mapped_column(unique=True)
