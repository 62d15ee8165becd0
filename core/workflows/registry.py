"""Where the registry is, and the transactions that every workflow uses.

A transaction opened inside a writing one joins it, so workflows combine into one commit.
"""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from core.errors import InputError
from db.connection import Database
from db.connection import Session as Session
from db.errors import RegistryError

_open: dict[Path, Database] = {}
_opening = threading.Lock()
_writer: ContextVar[Session | None] = ContextVar("writer", default=None)


def home() -> Path:
    """The folder in `RADRISK_HOME`, or the platform's folder for user data."""
    if chosen := os.environ.get("RADRISK_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("radrisk", appauthor=False)


@contextmanager
def reading() -> Iterator[Session]:
    if outer := _writer.get():
        yield outer
        return
    with plain_errors(), database().transaction(write=False) as session:
        yield session


@contextmanager
def writing() -> Iterator[Session]:
    """Other writers wait for this one, so do slow work before opening it."""
    if outer := _writer.get():
        yield outer
        return
    with plain_errors(), database().transaction(write=True) as session:
        token = _writer.set(session)
        try:
            yield session
        finally:
            _writer.reset(token)


def database() -> Database:
    """The registry, which is created or migrated when a process first asks for it."""
    folder = home()
    with _opening, plain_errors():
        if folder not in _open:
            _open[folder] = Database(folder)
        return _open[folder]


@atexit.register
def close() -> None:
    """The last process to close the registry folds the write-ahead log into its file."""
    with _opening:
        while _open:
            _open.popitem()[1].close()


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except RegistryError as error:
        raise InputError(str(error)) from error
