"""The append-only log of who did what."""

from dataclasses import dataclass
from datetime import datetime

from core.workflows.access import Person, require
from core.workflows.registry import Session, reading, writing
from db import audit


@dataclass(frozen=True)
class LogEntry:
    at: datetime
    person: str
    action: str
    subject: str
    patient: str  # the identifier, "(erased)", or empty where no one patient was concerned


@dataclass(frozen=True)
class Log:
    entries: list[LogEntry]  # newest first
    people: list[str]  # all that the log could be filtered by
    actions: list[str]


def record(
    session: Session, person: Person, action: str, subject: str, *, patient: int | None = None
) -> None:
    """Log an action in the transaction that does it, as "approved model" and the model's label.

    An entry can never be changed, so `subject` must hold no identifier, file name or free text
    about a patient. `patient` is the surrogate key.
    """
    audit.add(session, person.name, action, subject, patient)


def record_alone(person: Person, action: str, subject: str, *, patient: int | None = None) -> None:
    """Log an action that writes nothing else, such as a look-up or an export."""
    with writing() as session:
        record(session, person, action, subject, patient=patient)


def read_log(
    person: Person, *, who: str | None = None, action: str | None = None, limit: int | None = 1000
) -> Log:
    require(person, "own")
    with reading() as session:
        entries = [
            LogEntry(
                e.at, e.person, e.action, e.subject, name or ("(erased)" if e.patient_id else "")
            )
            for e, name in audit.latest(session, person=who, action=action, limit=limit)
        ]
        return Log(entries, list(audit.people(session)), list(audit.actions(session)))
