"""Colleagues' links and roles, and signing in with them.

A token is in a person's link, and lasts until it is revoked. A key is in one browser's cookie, and
lasts a working day.
"""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.errors import InputError
from core.workflows import audit
from core.workflows.access import COMMAND_LINE, Person, Role, require
from core.workflows.registry import Session, reading, writing
from db import users

FIRST_OWNER = Person("owner", Role.OWNER)
DEMO = Person("demo", Role.OWNER)  # who made the demo; nobody can sign in as them
SIGN_IN_LASTS = timedelta(hours=12)

_MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    added_at: datetime
    signed_in_at: datetime | None
    revoked_at: datetime | None


def add_user(person: Person, name: str, role: Role) -> str:
    """The new user's token, which cannot be had again."""
    require(person, "own")
    name = _checked_name(name, role)
    token = new_token()
    with writing() as session:
        known = _named(session, name)
        if known and not known.revoked_at:
            raise InputError(
                f'There is already a user "{known.name}". For a new link or another role, '
                "revoke them and add them again."
            )
        name = known.name if known else name
        users.admit(session, name, role, digest(token))
        audit.record(session, person, "added user", f"{name} ({role})")
    return token


def list_users(person: Person) -> list[User]:
    require(person, "own")
    with reading() as session:
        return [
            User(user.name, Role(user.role), user.added_at, user.signed_in_at, user.revoked_at)
            for user in users.everyone(session)
        ]


def revoke_user(person: Person, name: str) -> None:
    """Their link stops working, and every browser of theirs is signed out."""
    require(person, "own")
    with writing() as session:
        user = _named(session, name)
        if user is None:
            raise InputError(f'There is no user "{name}". `radrisk user list` names them.')
        if user.name == person.name:
            raise InputError("You cannot revoke yourself. Ask another owner to do it.")
        if not user.revoked_at:
            users.revoke(session, user)
            audit.record(session, person, "revoked user", user.name)


def admit_owner() -> None:
    """For a server on loopback: whoever starts it holds the registry's file, and so owns it."""
    with writing() as session:
        owner = _named(session, FIRST_OWNER.name)
        if owner is None or owner.revoked_at:
            users.admit(session, FIRST_OWNER.name, FIRST_OWNER.role, None)


def first_owner_token() -> str | None:
    """For a server on a network: a lasting token for the owner, if they have never had one."""
    with writing() as session:
        owner = _named(session, FIRST_OWNER.name)
        if owner and (owner.token_hash or owner.revoked_at):
            return None
        token = new_token()
        users.admit(session, FIRST_OWNER.name, FIRST_OWNER.role, digest(token))
        audit.record(session, COMMAND_LINE, "added user", f"{FIRST_OWNER.name} ({Role.OWNER})")
    return token


def sign_in(token: str) -> str | None:
    """A new key, if the token is good."""
    with reading() as session:  # so that a stranger's guesses never hold up writers
        if users.with_token(session, digest(token)) is None:
            return None
    with writing() as session:
        return _new_key(session, users.with_token(session, digest(token)))


def sign_in_owner() -> str | None:
    """A new key for someone who has shown the link that a server on loopback printed."""
    with writing() as session:
        return _new_key(session, _named(session, FIRST_OWNER.name))


def signed_in(key: str) -> Person | None:
    with reading() as session:
        user = users.with_key(session, digest(key))
        return Person(user.name, Role(user.role)) if user else None


def sign_out(key: str) -> None:
    with writing() as session:
        users.sign_out(session, digest(key))


def new_token() -> str:
    return secrets.token_hex(24)


def digest(token: str) -> str:
    """A token is 192 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _new_key(session: Session, user: users.User | None) -> str | None:
    if user is None or user.revoked_at:
        return None
    key = new_token()
    users.sign_in(session, user, digest(key), SIGN_IN_LASTS)
    audit.record(session, Person(user.name, Role(user.role)), "signed in", "")
    return key


def _named(session: Session, name: str) -> users.User | None:
    wanted = " ".join(name.split()).casefold()
    return next((u for u in users.everyone(session) if u.name.casefold() == wanted), None)


def _checked_name(given: str, role: Role) -> str:
    name = " ".join(given.split())
    if not (0 < len(name) <= _MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"Give the user a name of 1 to {_MAX_NAME_LENGTH} printable characters.")
    is_first_owner = name.casefold() == FIRST_OWNER.name
    if name.casefold() in (COMMAND_LINE.name, DEMO.name) or (is_first_owner and role != Role.OWNER):
        raise InputError(f'"{name}" has its own meaning in the audit log. Choose another name.')
    return FIRST_OWNER.name if is_first_owner else name
