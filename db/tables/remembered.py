"""Small values that outlast a visit."""

from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base


class Remembered(Base):
    __tablename__ = "remembered"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
