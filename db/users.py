"""Users and their sign-ins."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from db.tables.base import now
from db.tables.users import SignIn
from db.tables.users import User as User


def everyone(session: Session) -> Sequence[User]:
    return session.scalars(select(User).order_by(User.name)).all()


def with_token(session: Session, token_hash: str) -> User | None:
    return session.scalar(select(User).where(User.token_hash == token_hash))


def with_key(session: Session, key_hash: str) -> User | None:
    current = (SignIn.key_hash == key_hash, SignIn.expires_at > now())
    return session.scalar(select(User).join(SignIn).where(*current))


def admit(session: Session, name: str, role: str, token_hash: str | None) -> None:
    """Add a user, or bring back one who was revoked."""
    session.merge(
        User(name=name, role=role, token_hash=token_hash, added_at=now(), revoked_at=None)
    )


def revoke(session: Session, user: User) -> None:
    user.token_hash, user.revoked_at = None, now()
    session.execute(delete(SignIn).where(SignIn.user_name == user.name))


def sign_in(session: Session, user: User, key_hash: str, lasting: timedelta) -> None:
    session.execute(delete(SignIn).where(SignIn.expires_at <= now()))
    session.add(SignIn(key_hash=key_hash, user_name=user.name, expires_at=now() + lasting))
    user.signed_in_at = now()


def sign_out(session: Session, key_hash: str) -> None:
    session.execute(delete(SignIn).where(SignIn.key_hash == key_hash))
