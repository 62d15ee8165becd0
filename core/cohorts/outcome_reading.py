"""Build the outcomes that a spec describes from a table's cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from core.arrays import Floats
from core.cohorts import follow_up as fu
from core.cohorts.events import Answer, answer
from core.cohorts.follow_up import History
from core.cohorts.input_reading import Finding, findings_of
from core.cohorts.labels import parse_grade
from core.cohorts.outcome import CENSORED, COMPETING, EVENT, Endpoint, Outcome, OutcomeKind
from core.cohorts.proposal.profile import Profile
from core.cohorts.quantities import DAYS_IN
from core.cohorts.sources import DateOrder, Reading
from core.cohorts.spec import ColumnSpec, OutcomeSpec, Spec
from core.cohorts.tables.cells import fold, is_missing, label_key
from core.cohorts.tables.dates import date_order, needs_order
from core.cohorts.tables.table import Table
from core.cohorts.values import Fault, Read, read_cells, read_dates
from core.cohorts.variable import Variable
from core.errors import InputError

_LONGEST_DAYS = 60 * DAYS_IN["years"]
_STATUS: dict[Answer | None, float] = {"none": CENSORED, "event": EVENT, "competing": COMPETING}
_LABELS: dict[OutcomeKind, str] = {
    "recurrence": "recurrence",
    "rfs": "recurrence or death",
    "death": "death",
    "pneumonitis": "pneumonitis",
}


class DateOrderError(InputError):
    """Day and month cannot be told apart, and the spec does not say which comes first."""

    def __init__(self, column: str) -> None:
        super().__init__(
            f"The dates in '{column}' could have the day or the month first. Add date_order = "
            '"day-first" or "month-first" to the spec, or write them as 2021-03-31.'
        )
        self.column = column


@dataclass
class OutcomeReader:
    """Reads with a complete spec, and gathers what was wrong with the cells in `findings`."""

    table: Table
    profiles: Mapping[str, Profile]
    spec: Spec
    findings: list[Finding] = field(default_factory=list)
    _dates: dict[str, Floats] = field(default_factory=dict)

    def outcomes(self) -> dict[str, Outcome]:
        specs = dict(self.spec.outcomes)
        alone = {name: self._history(outcome) for name, outcome in specs.items()}
        histories = dict(alone)
        for name, outcome in specs.items():
            if outcome.competing:
                late = outcome.kind == "recurrence"
                histories[name] = fu.with_competing_death(
                    alone[name], alone[outcome.competing], however_late=late
                )
            self._report(name, outcome, histories[name])
        named = {outcome.kind: name for name, outcome in reversed(specs.items())}
        recurrence, death = named.get("recurrence"), named.get("death")
        if recurrence and death and specs[recurrence].horizon_days == specs[death].horizon_days:
            both = fu.first_of(histories[recurrence], histories[death])
            if name := named.get("rfs", ""):
                histories[name] = fu.either(histories[name], both)
            elif "rfs" not in specs:
                histories["rfs"], specs["rfs"] = both, specs[death].but(kind="rfs", label="")
        order = sorted(specs, key=lambda name: get_args(OutcomeKind).index(specs[name].kind))
        return {
            name: fu.at_horizon(histories[name], _endpoint(name, specs[name])) for name in order
        }

    def order(self, column: str) -> DateOrder:
        """What is said or shown of the column itself comes before what is of the whole file."""
        own = self.spec.columns.get(column, ColumnSpec()).date_order
        texts = self.table.cells[column].texts
        order = own or date_order(texts) or self.spec.date_order or self.table.order_of(column)
        if not order and any(map(needs_order, texts)):
            raise DateOrderError(column)
        return order

    def dates(self, column: str | None) -> Floats:
        if not column:
            return np.full(len(self.table), np.nan)
        if column not in self._dates:
            self._dates[column] = self._noted(
                column, read_dates(self.table.cells[column], self.order(column))
            )
        return self._dates[column]

    def _history(self, outcome: OutcomeSpec) -> History:
        said = self._said(outcome)
        if outcome.dates:
            return self._dated(outcome, said)
        status = np.nan_to_num(said).astype(np.int64)
        if not outcome.time:
            return History(status, None, None, np.where(np.isnan(said), fu.UNKNOWN, -1))
        days = self._days(outcome.time, outcome)
        if outcome.censored_time:
            days = np.where(
                np.isnan(days) & (status != EVENT), self._days(outcome.censored_time, outcome), days
            )
        return _timed(status, days, np.where(np.isnan(said), fu.UNKNOWN, -1))

    def _dated(self, outcome: OutcomeSpec, said: Floats) -> History:
        start, last_seen = self.dates(self.spec.start), self.dates(self.spec.last_seen)
        own = [column for column in outcome.dates if column != self.spec.last_seen]
        day, spoilt = self.dates(None), np.zeros(len(said), bool)
        for column in own:
            day = np.fmin(day, self.dates(column))
        for finding in self.findings:
            spoilt[finding.rows] |= finding.column in own
        if len(own) < len(outcome.dates):
            day = np.where((said == EVENT) & np.isnan(day), last_seen, day)
        dated = ~np.isnan(day)
        fault = np.select(
            [
                dated & (said == CENSORED) & self._denied(outcome),
                spoilt & (dated | (said != CENSORED) | (not outcome.event)),
                ~dated & (said == EVENT),
                ~dated & np.isnan(said),
                np.isnan(start),
            ],
            [fu.CONFLICT, fu.UNDATED, fu.UNDATED, fu.UNKNOWN, fu.NO_START],
            -1,
        )
        status = np.where(dated, EVENT, np.nan_to_num(said)).astype(np.int64)
        return _timed(status, np.where(dated, day, last_seen) - start, fault)

    def _denied(self, outcome: OutcomeSpec) -> np.ndarray:
        """Where every event column has an answer, so that a "no" was meant and is not a blank."""
        if outcome.min_grade is not None or not outcome.event:
            return np.zeros(len(self.table), bool)
        return np.asarray(np.all([self.profiles[c].filled for c in outcome.event], axis=0))

    def _said(self, outcome: OutcomeSpec) -> Floats:
        """The status that the event columns give. An event in any of them counts."""
        said = np.zeros(len(self.table))
        for column in outcome.event:
            own = self._noted(column, _statuses(self.profiles[column], outcome))
            said = np.where((said == EVENT) | (own == EVENT), EVENT, np.maximum(said, own))
        return said

    def _days(self, column: str, outcome: OutcomeSpec) -> Floats:
        unit, own = outcome.unit or "days", self.profiles[column]
        time = Variable(column, column, "number", unit=unit)
        reading = Reading(missing=self.spec.columns.get(column, ColumnSpec()).missing)
        return (
            self._noted(column, read_cells(own.cells, time, reading, own.decimal)) * DAYS_IN[unit]
        )

    def _noted(self, column: str, read: Read) -> Floats:
        self.findings += findings_of(self.table, column, read)
        return read.values

    def _report(self, name: str, outcome: OutcomeSpec, history: History) -> None:
        column = outcome.time or ", ".join(outcome.dates or outcome.event)
        for fault in range(fu.UNDATED, fu.SHORT):
            if rows := np.flatnonzero(history.fault == fault).tolist():
                where = self.spec.last_seen if outcome.dates and fault == fu.EARLY_VISIT else column
                action = f"Left out of the outcome '{name}'"
                self.findings.append(
                    Finding(
                        where or column, Fault("outcome", fu.REASONS[fault].lower(), action), rows
                    )
                )


def _timed(status: np.ndarray, days: Floats, fault: np.ndarray) -> History:
    event, missing = status == EVENT, np.isnan(days)
    fault = np.select(
        [fault >= 0, missing & event, missing, (days < 0) & event, days < 0, days > _LONGEST_DAYS],
        [fault, fu.UNDATED, fu.NO_TIME, fu.EARLY_EVENT, fu.EARLY_VISIT, fu.TOO_LONG],
        -1,
    )
    return History(status, days, days, fault)


def _statuses(column: Profile, outcome: OutcomeSpec) -> Read:
    texts = column.cells.texts
    answers = [None if is_missing(text) else _answer(text, outcome) for text in texts]
    pairs = list(zip(texts, answers, strict=True))
    if any(said == "none" and label_key(text) == "0" for text, said in pairs):
        # Beside 0 and 1, "None" is how a program writes a missing value.
        graded = outcome.min_grade is not None
        answers = [None if fold(text) == "none" and not graded else said for text, said in pairs]
    unclear = Fault("unreadable", "does not say whether the event happened")
    faults = {i: unclear for i, said in enumerate(answers) if said is None and column.known[i]}
    if (
        "" in texts
        and "none" not in answers
        and (outcome.dates or len(column.labels) == 1 or outcome.event_values)
    ):
        answers[texts.index("")] = "none"  # only events are written down
    if outcome.dates:
        faults = {}  # the date decides
    return Read(column.cells.spread([_STATUS.get(said) for said in answers]), faults)


def _answer(text: str, outcome: OutcomeSpec) -> Answer | None:
    key = label_key(text)
    if key in map(label_key, outcome.competing_values):
        return "competing"
    if outcome.min_grade is not None:
        grade = parse_grade(text)
        return (
            None
            if grade is None or grade > 5
            else "event"
            if grade >= outcome.min_grade
            else "none"
        )
    if outcome.event_values:
        return "event" if key in map(label_key, outcome.event_values) else "none"
    return answer(text, outcome.kind or "other")


def _endpoint(name: str, outcome: OutcomeSpec) -> Endpoint:
    kind = outcome.kind or "other"
    plain = "the event" if fold(name) in ("event", "outcome", "status") else name.replace("_", " ")
    return Endpoint(name, outcome.label or _LABELS.get(kind, plain), kind, outcome.horizon_days)
