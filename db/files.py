"""Private folders and files, and whole copies of a registry."""

import os
import stat
import tempfile
from contextlib import closing, suppress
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


def create_private(path: Path) -> None:
    """An existing file is not opened: closing it would drop this process's SQLite locks on it."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def snapshot(source: Path, target: Path) -> None:
    """Copy a registry, which may be in use, to one file that is either whole or absent."""
    with tempfile.TemporaryDirectory(prefix=".radrisk-", dir=target.parent) as scratch:
        partial = Path(scratch) / target.name
        create_private(partial)
        with closing(connect(source)) as original, closing(connect(partial)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        partial.replace(target)


def keep_copy(source: Path, occasion: str, folder: Path | None = None) -> Path:
    """A dated snapshot, by default in the folder `backups` beside the registry."""
    target = (folder or backups_folder(source)) / f"{occasion}-{now():%Y%m%d-%H%M%S-%f}.sqlite"
    snapshot(source, target)
    return target


def backups_folder(registry: Path) -> Path:
    return private_folder(private_folder(registry.parent) / "backups")
