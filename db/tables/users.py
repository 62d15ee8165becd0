"""Who may sign in, and the browsers that have. Tokens and keys are stored as hashes alone."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base, now


class User(Base):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(primary_key=True)
    role: Mapped[str]
    token_hash: Mapped[str | None] = mapped_column(unique=True)
    added_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]
    signed_in_at: Mapped[datetime | None]


class SignIn(Base):
    __tablename__ = "sign_ins"

    key_hash: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(ForeignKey(User.name, ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]
