"""Change one patient on a worklist by hand, without overwriting a colleague."""

from dataclasses import dataclass
from datetime import date, datetime

from core.errors import InputError
from core.surveillance.differences import differences
from core.surveillance.entry import Edit, Entry, Status, edited
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.registry import reading, writing
from core.workflows.worklist.deaths import share_deaths
from core.workflows.worklist.review import worklist_record
from core.workflows.worklist.rows import history_rows, to_entry, to_row
from db import worklists
from db.tables.base import now


@dataclass(frozen=True)
class Change:
    version: int
    at: datetime
    person: str
    source: str
    what: str
    before: str
    after: str


@dataclass(frozen=True)
class EntryRecord:
    worklist: str
    key: int
    patient_key: int
    version: int
    entry: Entry
    history: tuple[Change, ...]  # newest first


class ConflictError(InputError):
    """Someone else has changed the patient. `current` is the record as it now stands."""

    def __init__(self, seen: EntryRecord, current: EntryRecord) -> None:
        self.current = current
        lines = [
            f"{c.person}, at {c.at.astimezone():%H:%M}: {c.what} "
            + (f'is now "{c.after}"' if c.after else f'"{c.before}" was removed')
            for c in current.history
            if c.version > seen.version
        ]
        super().__init__(
            "\n".join(
                [
                    "Not saved yet: this patient was changed after you opened them.",
                    *lines,
                    "Check that your change still holds, then save again.",
                ]
            )
        )


def open_entry(person: Person, worklist: str, key: int) -> EntryRecord:
    """As `entry_record`, and logged as a look-up."""
    record = entry_record(person, worklist, key)
    audit.record_alone(person, "looked up patient", worklist, patient=record.patient_key)
    return record


def entry_record(person: Person, worklist: str, key: int) -> EntryRecord:
    require(person, "clinic")
    list_key = worklist_record(person, worklist).key
    with reading() as session:
        rows = worklists.entries(session, list_key, key=key)
        history = tuple(
            Change(c.version, c.at, c.person, c.source, c.what, c.before, c.after)
            for c in worklists.changes(session, key)
        )
    if not rows:
        raise InputError("This patient is no longer on the worklist. Choose another from the list.")
    row = rows[0]
    return EntryRecord(worklist, key, row["patient_key"], row["version"], to_entry(row), history)


def save_edit(person: Person, seen: EntryRecord, edit: Edit) -> EntryRecord:
    """`seen` is the record that the person was looking at when they made the edit."""
    with writing() as session:
        current = entry_record(person, seen.worklist, seen.key)
        if any(change.version > seen.version for change in current.history):
            raise ConflictError(seen, current)
        window_days = worklist_record(person, seen.worklist).policy.policy.window_days
        before = current.entry
        after = edited(before, edit, today=date.today(), window_days=window_days)
        if not (found := differences(before, after)):
            return current
        version = current.version + 1
        worklists.update_entries(session, [to_row(after, id=seen.key, version=version)])
        history = history_rows(found, person, "by hand", now(), entry_id=seen.key, version=version)
        worklists.add_changes(session, history)
        if before.status != after.status == Status.DIED:
            share_deaths(session, person, [after.patient_id])
        action = "edited patient" if after.override == before.override else "overrode risk group"
        audit.record(session, person, action, seen.worklist, patient=current.patient_key)
        return entry_record(person, seen.worklist, seen.key)
