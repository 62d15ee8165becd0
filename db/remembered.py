"""Remembered values, among them the last version number of each name."""

from sqlalchemy.orm import Session

from db.tables.remembered import Remembered

# Keys that start with these are not taken back by a restore.
LAST_VERSION, ERASED_FROM = "last version/", "erased from/"


def get(session: Session, key: str) -> str | None:
    row = session.get(Remembered, key)
    return row.value if row else None


def put(session: Session, key: str, value: str) -> None:
    session.merge(Remembered(key=key, value=value))


def next_version(session: Session, kind: str, name: str) -> int:
    """A number is never given out twice, so a deleted version's label stays its own."""
    key = f"{LAST_VERSION}{kind}/{name}"
    version = int(get(session, key) or 0) + 1
    put(session, key, str(version))
    return version
