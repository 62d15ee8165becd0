"""Read a worklist for review."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import pandas as pd

from core.surveillance.recall import Counts, count, mark_news, recall_list
from core.surveillance.sheet_layout import Layout
from core.workflows import audit, labels
from core.workflows.access import Person, require
from core.workflows.policies import PolicyRecord, as_record
from core.workflows.registry import reading, writing
from db import patients, worklists
from db.tables.base import now

NEWS_DAYS = 7


@dataclass(frozen=True)
class WorklistRecord:
    key: int
    name: str
    policy: PolicyRecord
    layout: Layout

    @property
    def simulated(self) -> bool:
        return self.policy.simulated


@dataclass(frozen=True)
class Update:
    at: datetime
    person: str
    summary: str


@dataclass(frozen=True)
class Review:
    record: WorklistRecord
    today: date
    rows: pd.DataFrame  # `recall_list`'s, indexed by each entry's key
    counts: Counts
    updates: tuple[Update, ...]  # newest first


def list_worklists(person: Person) -> list[WorklistRecord]:
    """Real ones before the demo's, and the newest first."""
    require(person, "view")
    with reading() as session:
        records = [
            WorklistRecord(row.id, row.name, as_record(row.policy), Layout(**row.layout))
            for row in worklists.newest_first(session)
        ]
    return sorted(records, key=lambda record: record.simulated)


def worklist_record(person: Person, name: str) -> WorklistRecord:
    records = {record.name: record for record in list_worklists(person)}
    if name not in records:
        raise labels.unknown("worklist", name, records, "Start one first.")
    return records[name]


def review(person: Person, name: str, *, today: date | None = None) -> Review:
    require(person, "clinic")
    record, today = worklist_record(person, name), today or date.today()
    with reading() as session:
        columns, found = worklists.overview(session, record.key)
        updates = [
            Update(u.at, u.person, u.summary) for u in worklists.updates(session, record.key)
        ]
    entries = pd.DataFrame.from_records(found, columns=columns).set_index("id")
    rows = mark_news(recall_list(entries, record.policy.policy, today=today), _news_since(updates))
    return Review(record, today, rows, count(rows), tuple(reversed(updates)))


def delete_worklist(person: Person, name: str) -> None:
    """Its patients' names, notes and history go with it."""
    require(person, "own")
    with writing() as session:
        worklists.remove(session, worklist_record(person, name).key)
        patients.remove_unused(session)
        audit.record(session, person, "deleted worklist", name)


def _news_since(updates: list[Update]) -> datetime:
    """News is that of the past week, or else of the latest update. The first enrolment is news
    only until the next update."""
    week_ago = now() - timedelta(days=NEWS_DAYS - 0.5)
    second = updates[min(1, len(updates) - 1)]
    return min(updates[-1].at, max(week_ago, second.at))
