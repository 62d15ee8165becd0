"""Read a weekly sheet. A bad cell is listed with what was done about it, and stops nothing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date

from core.cohorts.events import answer
from core.cohorts.proposal import names
from core.cohorts.proposal.names import says
from core.cohorts.sources import DateOrder
from core.cohorts.tables.cells import fold, is_missing, parse_yes_no
from core.cohorts.tables.dates import needs_order, parse_date, to_date
from core.cohorts.tables.table import Table
from core.errors import InputError
from core.models.model import Model
from core.surveillance.entry import CLOSED, Status
from core.surveillance.held_inputs import table_inputs, to_held
from core.surveillance.sheet import Problem, Sheet, SheetRow
from core.surveillance.sheet_layout import ROLES, Layout, find_columns, holds_dates

_EVENT_ROLES = {
    Status.DIED: "died",
    Status.RECURRED: "recurred",
    Status.TRANSFERRED: "transferred",
    Status.DISCHARGED: "discharged",
}
_STATUS_WORDS = {
    Status.TRANSFERRED: r"^(transfer|moved|relocat|emigrat)|(care|patient) (transfer|moved)",
    Status.DISCHARGED: r"^(patient )?discharg",
    Status.DID_NOT_ATTEND: r"^dna\b|not attend|didn.t attend|no.show|missed",
    Status.INVESTIGATING: r"investigat|suspect|suspici|possible|equivocal|\?",
    Status.BOOKED: r"^((scan|ct|appointment) )?(re)?(booked|scheduled)",
    Status.FOLLOW_UP: r"^((on|in|under|routine|active) )?(follow.?up|fu|surveillance)$"
    r"|^(active|alive|clear|well|stable|ned|ongoing|attended|no recurrence"
    r"|(disease|recurrence).free)( and well)?$",
}


def read_sheet(table: Table, model: Model, layout: Layout, *, today: date) -> Sheet:
    columns = find_columns(table, model, layout)
    if not columns["id"]:
        raise InputError(f'{table.name} has no column of patients\' ids. Name that column "Id".')
    reader = _Reader(table, columns, layout.date_order, today)
    inputs = table_inputs(table, model.inputs, columns["id"][0])
    rows = [
        reader.row(place, held, inputs.notes.get(place, []), inputs.refusals.get(place, ""))
        for place, held in enumerate(to_held(model.inputs, inputs.values))
    ]
    problems = [Problem(r.line, r.patient_id, r.input_problems) for r in rows if r.input_problems]
    notes = list(table.notes)
    if not (columns["status"] or columns["died"]):
        notes.append(
            f'The sheet has no "{ROLES["status"]}" or "{ROLES["died"]}" column, so it tells the '
            "worklist of no deaths."
        )
    return Sheet("sheet", tuple(rows), tuple(problems), tuple(notes))


def parse_status(text: str) -> Status | None:
    label = fold(text).replace("_", " ")
    if parse_yes_no(label) is None and len(label) > 1:
        if answer(label, "death") == "event" or label == "rip":
            return Status.DIED
        if answer(label, "recurrence") == "event":
            return Status.RECURRED
    return next((s for s, words in _STATUS_WORDS.items() if re.search(words, label)), None)


@dataclass(frozen=True)
class _Event:
    happened: bool
    day: date | None


@dataclass
class _Reader:
    table: Table
    columns: dict[str, list[str]]
    date_order: DateOrder
    today: date
    _problems: list[str] = field(default_factory=list)  # of the row being read
    _texts: dict[str, list[str]] = field(default_factory=dict)
    _days: dict[str, dict[str, date | None]] = field(default_factory=lambda: defaultdict(dict))
    _dated: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        for role, columns in self.columns.items():
            for column in columns:
                cells = self.table.cells[column]
                self._texts[column] = cells.rewrite(
                    "" if is_missing(t) else t for t in cells.texts
                ).tolist()
                if role not in ("id", "name", "status"):
                    self._read_dates(column, is_event=role in _EVENT_ROLES.values())

    def row(self, place: int, held: dict[str, str], notes: list[str], refusal: str) -> SheetRow:
        bare = SheetRow(int(self.table.lines[place]), self._texts[self.columns["id"][0]][place])
        if place in self.table.overlong:
            problem = "The row has more cells than the header, so only its id was read"
            return replace(bare, input_problems=problem)
        self._problems = list(notes)
        first, last = (self._first(role, place) for role in ("first_fraction", "last_fraction"))
        if first and last and last < first:
            self._problems.append("The last fraction is before the first: check both dates")
        scans = self._dates("scans", place)
        events = {status: self._event(role, place) for status, role in _EVENT_ROLES.items()}
        said = [*self._statuses(place), *(s for s, event in events.items() if event.happened)]
        return replace(
            bare,
            name=" ".join(word for _, text in self._cells("name", place) for word in text.split()),
            born=self._first("born", place),
            first_fraction=first,
            last_fraction=last,
            scans=tuple(day for day in scans if day > (last or first or date.min)),
            status=next((status for status in (*CLOSED, *said) if status in said), None),
            recurred_on=events[Status.RECURRED].day,
            died_on=events[Status.DIED].day,
            left_on=events[Status.TRANSFERRED].day or events[Status.DISCHARGED].day,
            inputs=held,
            input_problems=". ".join(self._problems),
            refusal=refusal,
        )

    def _read_dates(self, column: str, *, is_event: bool) -> None:
        texts = self.table.cells[column].texts
        order = self.table.order_of(column) or self.date_order
        if not order and any(map(needs_order, texts)):
            raise InputError(
                f'The dates in "{column}" could have the day or the month first. Say which, under '
                '"How the sheet is read" or with --date-order, or write them as 2021-03-31.'
            )
        if not is_event or holds_dates(self.table, column):
            self._dated.add(column)
        for text in texts:
            days = parse_date(text, order)
            self._days[column][text] = None if days is None else to_date(days)

    def _cells(self, role: str, place: int) -> list[tuple[str, str]]:
        return [(c, text) for c in self.columns[role] if (text := self._texts[c][place])]

    def _first(self, role: str, place: int) -> date | None:
        return next(iter(self._dates(role, place)), None)

    def _dates(self, role: str, place: int) -> list[date]:
        found = []
        for column, text in self._cells(role, place):
            day = self._days[column][text]
            latest = (
                self.today.replace(self.today.year + 1, day=1) if "fraction" in role else self.today
            )
            if day and day <= latest:
                found.append(day)
            elif parse_yes_no(text) is not False:
                self._note(column, text, f"{'in the future' if day else 'not a date'}, so left out")
        return found

    def _statuses(self, place: int) -> list[Status]:
        found = []
        for column, text in self._cells("status", place):
            if status := parse_status(text):
                found.append(status)
            else:
                self._note(column, text, "not a known status, so it changes nothing")
        return found

    def _event(self, role: str, place: int) -> _Event:
        """Anything written in a column of dates counts, so a mistyped date still stops recall."""
        days, answers, undated = [], [], False
        for column, text in self._cells(role, place):
            day, said = self._days[column][text], _flag(column, text, role)
            if day and day <= self.today:
                days.append(day)
            elif column in self._dated and said is not False:
                undated = True
                self._note(column, text, "not a past date, so taken as having happened, undated")
            elif said is None:
                self._note(column, text, "does not say yes or no, so it changes nothing")
            elif column not in self._dated:
                answers.append(said)
        if days and answers and not any(answers):
            self._problems.append(f"{ROLES[role]} is given, but another column says no: check it")
        return _Event(bool(days) or undated or any(answers), min(days, default=None))

    def _note(self, column: str, text: str, what: str) -> None:
        self._problems.append(f"{column} '{text[:40]}': {what}")


def _flag(column: str, text: str, role: str) -> bool | None:
    """Whether the cell says that the event happened. "Alive: yes" says that it did not."""
    if (yes := parse_yes_no(text)) is not None:
        if says(names.DATE, column):
            return yes
        return None if says(names.UNCLEAR_EVENT, column) else yes != says(names.EVENT_FREE, column)
    if role in ("died", "recurred"):
        said = answer(text, "death" if role == "died" else "recurrence")
        return None if said is None else said == "event"
    return True if parse_status(text) in (Status.TRANSFERRED, Status.DISCHARGED) else None
