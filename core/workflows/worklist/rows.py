"""Between a worklist's entries and the registry's rows."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

from core.surveillance.differences import Difference
from core.surveillance.entry import Entry, Status
from core.workflows.access import Person


def to_entry(row: Mapping[Any, Any]) -> Entry:
    fields = {name: row[name] for name in Entry.__dataclass_fields__}
    fields["scans"] = tuple(map(date.fromisoformat, row["scans"]))
    fields["status"] = Status(row["status"])
    fields["sheet_status"] = row["sheet_status"] and Status(row["sheet_status"])
    return Entry(**fields)


def to_row(entry: Entry, **keys: int) -> dict[str, Any]:
    row = {name: value for name, value in vars(entry).items() if name != "patient_id"}
    scans = [day.isoformat() for day in entry.scans]
    return row | keys | {"scans": scans, "last_scan": max(entry.scans, default=None)}


def history_rows(
    found: Iterable[Difference], person: Person, source: str, at: datetime, **keys: int
) -> list[dict[str, Any]]:
    shared = {"at": at, "person": person.name, "source": source, **keys}
    return [vars(difference) | shared for difference in found]
