"""Private folders, and whole copies of a registry file."""

import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from db.engine import connect
from db.tables.base import now


def private_folder(path: Path) -> Path:
    """A folder that is shared on purpose, as /tmp is, or is another user's, keeps its mode."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = path.stat()
    ours = hasattr(os, "getuid") and status.st_uid == os.getuid()
    if ours and status.st_mode & 0o077 and not status.st_mode & stat.S_ISVTX:
        path.chmod(0o700)
    return path


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty file that only this user can read, removed afterwards unless it was moved."""
    descriptor, name = tempfile.mkstemp(prefix=".radrisk-", suffix=".partial", dir=folder)
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def copy_into(source: sqlite3.Connection, target: Path) -> None:
    """Replace the target's content with one moment's state of the source, in one transaction."""
    with closing(connect(target)) as connection:
        source.backup(connection)


def snapshot(source: Path, target: Path) -> None:
    """Copy a registry, which may be in use, to one file that is either whole or absent."""
    with scratch_file(target.parent) as partial:
        with closing(connect(source)) as connection:
            copy_into(connection, partial)
        with closing(connect(partial)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")
        partial.replace(target)


def keep_copy(source: Path, occasion: str) -> Path:
    """A dated snapshot in the folder `backups`, beside the registry."""
    folder = private_folder(source.parent / "backups")
    target = folder / f"{occasion}-{now():%Y%m%d-%H%M%S-%f}.sqlite"
    snapshot(source, target)
    return target
