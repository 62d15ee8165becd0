"""The format of a registry file, and bringing an older one up to date."""

import importlib
import pkgutil
from contextlib import closing
from pathlib import Path

from sqlalchemy import ForeignKey, MetaData

from db import tables
from db.engine import connect, for_writing, make_engine
from db.errors import RegistryError
from db.tables.base import Base

FORMAT = 1


def format_of(path: Path, *, shown_as: Path | None = None) -> int:
    """0 for an empty file. One from a later release, or from another program, is refused."""
    shown = shown_as or path
    with closing(connect(path)) as connection:
        names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not names:
            return 0
        if not {"alembic_version", "cohorts", "patients"} <= names:
            raise RegistryError(f"{shown} is not a RadRisk registry. Choose another file.")
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    if not str(revision).isdecimal() or int(revision) > FORMAT:
        raise RegistryError(
            f"{shown} was written by a newer RadRisk (format {revision}; this one reads up to "
            f"{FORMAT}). Upgrade RadRisk, or restore a backup made by this version. "
            "The file has not been changed."
        )
    return int(revision)


def upgrade(path: Path) -> None:
    """All the steps are one transaction, so a kill leaves the old format whole."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "db:migrations")
    engine = make_engine(path)
    try:
        with for_writing(engine).connect() as connection:
            # SQLite alters a table by dropping and remaking it, which must not set off cascades.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            with connection.begin():
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
    finally:
        engine.dispose()


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(tables.__path__, "db.tables."):
        importlib.import_module(module.name)
    return Base.metadata


def references_to(table: type[Base]) -> list[ForeignKey]:
    keys = (key for other in all_tables().tables.values() for key in other.foreign_keys)
    return [key for key in keys if key.column.table is table.__table__]
