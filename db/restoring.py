"""Putting a backup in a registry's place."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from db import files, schema
from db.connection import FILE_NAME, Database, explained
from db.engine import connect
from db.errors import RegistryError
from db.remembered import ERASED_FROM, LAST_VERSION
from db.tables.base import now

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_BACKUP_IS_AN_EARLIER_STATE = """
    SELECT NOT EXISTS (SELECT id, at FROM main.audit EXCEPT SELECT id, at FROM live.audit)"""
_CARRY_FORWARD = f"""
    BEGIN;
    INSERT OR IGNORE INTO main.audit SELECT * FROM live.audit;
    DELETE FROM main.users;
    INSERT INTO main.users SELECT * FROM live.users;
    INSERT INTO main.sign_ins SELECT * FROM live.sign_ins;
    DELETE FROM main.sqlite_sequence;
    INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence;
    REPLACE INTO main.remembered SELECT * FROM live.remembered
        WHERE key LIKE '{LAST_VERSION}%' OR key LIKE '{ERASED_FROM}%';
    COMMIT;"""


@contextmanager
def staged(backup: Path, live: Path) -> Iterator[Database]:
    """A checked and migrated copy of the backup, which is removed afterwards."""
    with tempfile.TemporaryDirectory(
        prefix=".restoring-", dir=files.backups_folder(live)
    ) as scratch:
        copy = Path(scratch) / FILE_NAME
        with explained(copy):
            try:
                files.snapshot(backup, copy)
                sound = _is_sound(copy) and schema.format_of(copy, shown_as=backup) > 0
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in (*_DAMAGE, sqlite3.SQLITE_CANTOPEN):
                    raise
                sound = False
        if not sound:
            raise RegistryError(
                f"{backup} is damaged, unreadable or not a RadRisk backup. Nothing was changed. "
                "Choose a file made by: radrisk backup"
            )
        with closing(Database(copy.parent)) as database:
            yield database


def set_aside_if_damaged(live: Path) -> Path | None:
    """Move a damaged registry, with its log, into the folder `backups`."""
    with explained(live):
        if not live.exists() or _is_sound(live):
            return None
    target = files.backups_folder(live) / f"damaged-{now():%Y%m%d-%H%M%S-%f}.sqlite"
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{live}{suffix}")).exists():
            part.rename(f"{target}{suffix}")
    return target


def carry_forward(live: Path, copy: Path) -> None:
    """Keep what must not go back in time: the audit log, the users, and the numbers given out.

    That applies only where the backup is an earlier state of this same registry.
    """
    try:
        if schema.format_of(live) != schema.FORMAT:
            return
    except RegistryError:
        return  # going back from a newer release, whose tables may differ
    with closing(connect(copy)) as connection:
        connection.execute("ATTACH ? AS live", [str(live)])
        if connection.execute(_BACKUP_IS_AN_EARLIER_STATE).fetchone()[0]:
            connection.executescript(_CARRY_FORWARD)


def replace(live: Path, copy: Path) -> None:
    """One transaction, which other processes see as any other write."""
    files.create_private(live)
    with closing(connect(live)) as target, closing(connect(copy)) as source:
        source.backup(target)
        target.execute("PRAGMA journal_mode = WAL")
        target.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _is_sound(path: Path) -> bool:
    try:
        with closing(connect(path)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in _DAMAGE:
            raise
        return False
