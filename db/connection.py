"""An open registry, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session as Session

from db import files, schema
from db.engine import connect, for_writing, make_engine
from db.errors import RegistryError

FILE_NAME = "registry.sqlite"

_NO_ROOM = (
    "could not be written: the disk is full or failing. Nothing was changed. "
    "Free some space and try again"
)
_DAMAGED = "is damaged, or is not a registry. Put a backup in its place with: radrisk restore FILE"
_NO_ACCESS = "cannot be opened for writing. Check its permissions, or set RADRISK_HOME"
_CAUSES = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "is held by another program. Nothing was changed. Try again in a minute",
    sqlite3.SQLITE_TOOBIG: "cannot hold an item of over 1 GB. Use fewer patients or columns",
}


class Database:
    """Opening one creates or migrates its file, if need be."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with explained(self.path):
            try:
                files.private_folder(folder)
                if not self.path.exists() or schema.format_of(self.path) < schema.FORMAT:
                    self._migrate()
            except OSError as error:
                raise RegistryError(
                    f"Cannot keep the registry in {folder}: {error.strerror}. "
                    "Set RADRISK_HOME to a folder that you can write to."
                ) from error
        self._reader = make_engine(self.path)
        self._writer = for_writing(self._reader)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Session]:
        """A reader sees one moment's state. A writer commits all or nothing."""
        engine = self._writer if write else self._reader
        with explained(self.path), Session(engine, expire_on_commit=False) as session:
            session.connection()
            yield session
            if write:
                session.commit()

    def scrub(self) -> None:
        """Rewrite the file from its live rows and empty the log, so that nothing deleted stays."""
        with explained(self.path), closing(connect(self.path)) as connection:
            connection.execute("VACUUM")
            blocked, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise RegistryError(f"Another program is reading {self.path}. Close it.")

    def close(self) -> None:
        self._reader.dispose()

    def _migrate(self) -> None:
        from filelock import FileLock

        with FileLock(self.path.with_name("migration.lock"), mode=0o600):
            files.create_private(self.path)
            found = schema.format_of(self.path)
            if found == schema.FORMAT:
                return
            if found:
                files.keep_copy(self.path, f"format-{found}")
            with closing(connect(self.path)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            schema.upgrade(self.path)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Put into words the errors of SQLite's that a person can do something about."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
        if code not in _CAUSES:
            raise
        raise RegistryError(f"{path} {_CAUSES[code]}.") from error
