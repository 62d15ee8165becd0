"""How a SQLite file is opened."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event

BUSY_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    """A commit is on the disk when it returns, and what is deleted is overwritten."""
    connection = sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    for setting in ("foreign_keys", "secure_delete"):
        connection.execute(f"PRAGMA {setting} = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA temp_store = MEMORY")  # no patient data in the system's temp folder
    connection.execute(f"PRAGMA journal_size_limit = {2**24}")
    return connection


def make_engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        creator=lambda: connect(path),
        max_overflow=-1,
        hide_parameters=True,
    )
    event.listen(engine, "begin", _begin)
    return engine


def for_writing(engine: Engine) -> Engine:
    """Writers take the lock at the start, where SQLite waits for it instead of failing."""
    return engine.execution_options(begin="BEGIN IMMEDIATE")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))
