"""Which of a weekly sheet's columns holds what."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from core.cohorts.events import answer
from core.cohorts.proposal import names
from core.cohorts.proposal.names import event_kind, says, words
from core.cohorts.sources import DateOrder
from core.cohorts.tables.cells import is_missing
from core.cohorts.tables.dates import looks_like_date
from core.cohorts.tables.table import Table
from core.errors import InputError
from core.models.model import Model

ROLES = {
    "id": "Id",
    "name": "Name",
    "born": "Date of birth",
    "first_fraction": "First fraction",
    "last_fraction": "Last fraction",
    "scans": "Last scan",
    "status": "Status",
    "recurred": "Date of recurrence",
    "died": "Date of death",
    "transferred": "Date of transfer",
    "discharged": "Date of discharge",
}
_SINGLE = ("id", "born", "first_fraction", "last_fraction")
_SCAN = re.compile(r"\b(scans?|scanned|cts?|imaging)\b")
_NOT_DONE = re.compile(
    r"\b(next|due|book\w*|request\w*|order\w*|report\w*|staging|baseline|diagnos\w*)\b"
)
_STATUS = re.compile(
    r"^((follow ?up|fu|patient|current|disease|last|scan|ct|appointment|recall) )?(status|outcome)$"
)
_TRANSFER = re.compile(r"\b(transfer\w*|moved)\b")
_DISCHARGE = re.compile(r"^(?!.*\b(ward|hospital|inpatient)\b).*\bdischarg")


@dataclass(frozen=True)
class Layout:
    """What a person has settled about a worklist's sheet. The rest is read from its headers."""

    columns: dict[str, list[str]] = field(default_factory=dict)  # by role; [] for none
    date_order: DateOrder = ""

    def corrected(self, columns: dict[str, list[str]], date_order: DateOrder) -> "Layout":
        if unknown := columns.keys() - ROLES.keys():
            raise InputError(f'A sheet has no "{min(unknown)}". Use one of: {", ".join(ROLES)}.')
        return Layout(self.columns | columns, date_order)


def find_columns(table: Table, model: Model, layout: Layout) -> dict[str, list[str]]:
    """Every role's columns. A sheet that lacks a settled column is refused, and not misread."""
    settled = {role: list(map(table.require, named)) for role, named in layout.columns.items()}
    if "id" not in settled and (own := table.find(model.id_column or "id")):
        settled["id"] = [own]
    taken = {column for columns in settled.values() for column in columns}
    inputs = {table.find(v.name) for v in model.inputs}
    free = [column for column in table.columns if column not in taken | inputs]
    found = {}
    for role, fits in _tests(table).items():
        matching = settled[role] if role in settled else [column for column in free if fits(column)]
        found[role] = matching[:1] if role in _SINGLE else matching
        free = [column for column in free if column not in found[role]]
    return {role: found[role] for role in ROLES}


def holds_dates(table: Table, column: str) -> bool:
    return says(names.DATE, column) or _most(table, column, looks_like_date)


def _tests(table: Table) -> dict[str, Callable[[str], bool]]:
    """In the order in which the roles choose."""

    def dated(pattern: re.Pattern[str], *others: re.Pattern[str]) -> Callable[[str], bool]:
        def fits(column: str) -> bool:
            named = says(pattern, column) and not any(says(other, column) for other in others)
            # A column of a spreadsheet's serial numbers is known by its name alone.
            return named and (holds_dates(table, column) or _most(table, column, _is_serial))

        return fits

    def tells_of(column: str) -> bool:
        """Whether it dates an event or says that one happened, and is no length of survival."""
        if holds_dates(table, column):
            return not says(names.FOLLOW_UP, column) and event_kind(column) != "rfs"
        is_timed = says(names.AT_FIXED_TIME, column) or says(names.CAUSE_SPECIFIC, column)
        return not is_timed and _most(table, column, lambda text: bool(answer(text, "rfs")))

    def recurrence(column: str) -> bool:
        place = re.sub(r"\b(date|of)\b", "", words(column)).strip()
        return event_kind(column) in ("recurrence", "rfs") or bool(
            names.SITE_OF_FAILURE.fullmatch(place)
        )

    return {
        "id": lambda column: says(names.ID, column),
        "name": lambda column: says(names.PERSON_NAME, column),
        "born": dated(names.BIRTH),
        "status": lambda column: says(_STATUS, column),
        "died": lambda column: event_kind(column) == "death" and tells_of(column),
        "recurred": lambda column: recurrence(column) and tells_of(column),
        "transferred": lambda column: says(_TRANSFER, column),
        "discharged": lambda column: says(_DISCHARGE, column),
        "scans": dated(_SCAN, names.PLANNING, _NOT_DONE),
        "last_fraction": dated(names.END, names.OTHER_TREATMENT, names.FOLLOW_UP),
        "first_fraction": dated(names.START, names.OTHER_TREATMENT, names.PLANNING),
    }


def _most(table: Table, column: str, test: Callable[[str], bool]) -> bool:
    cells = table.cells[column]
    filled = [
        (t, n) for t, n in zip(cells.texts[:200], cells.counts, strict=False) if not is_missing(t)
    ]
    return bool(2 * sum(n for text, n in filled if test(text)) > sum(n for _, n in filled))


def _is_serial(text: str) -> bool:
    return re.fullmatch(r"[1-5]\d{4}", text) is not None
