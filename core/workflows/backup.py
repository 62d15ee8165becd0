"""Backing the registry up and restoring it, while it is in use."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from core.workflows import audit, registry
from core.workflows.access import Person, require
from db import files, restoring
from db.connection import FILE_NAME, explained


@dataclass(frozen=True)
class Restored:
    previous: Path | None  # where the registry that was replaced is kept
    was_damaged: bool
    erased_again: int  # patients in the backup who had been erased since


def back_up(person: Person, target: Path | None = None) -> Path:
    """`target` is a new file or a folder. An existing file is never overwritten."""
    require(person, "own")
    source = registry.database().path
    with _plain_errors(target or registry.home()):
        if target is None or target.is_dir():
            target = files.keep_copy(source, "radrisk", target)
        elif target.exists():
            raise InputError(f"{target} already exists. Give a new file's name, or a folder.")
        else:
            files.snapshot(source, target)
    audit.record_alone(person, "backed up registry", target.name)
    return target


def restore(person: Person, backup: Path) -> Restored:
    """The audit log, the users and erasures are not taken back. All else is."""
    from core.workflows.erasure import erase_again

    require(person, "own")
    if not backup.is_file():
        raise InputError(f"There is no file {backup}. Check the path.")
    live = registry.home() / FILE_NAME
    with _plain_errors(live), restoring.staged(backup, live) as copy:
        damaged = previous = restoring.set_aside_if_damaged(live)
        if live.exists():
            previous = files.keep_copy(live, "before-restore")
            restoring.carry_forward(live, copy.path)
        with copy.transaction(write=True) as session:
            erased = erase_again(session, person)
            audit.record(session, person, "restored registry", backup.name)
        if erased:
            copy.scrub()
        restoring.replace(live, copy.path)
    registry.close()
    return Restored(previous, damaged is not None, erased)


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        with registry.plain_errors(), explained(path):
            yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the folder.") from error
