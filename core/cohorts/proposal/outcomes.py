"""Find the outcomes among a table's columns. What cannot be told is asked, never guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.cohorts.events import answer
from core.cohorts.labels import parse_grade
from core.cohorts.outcome import OutcomeKind
from core.cohorts.proposal import names
from core.cohorts.proposal import outcome_columns as recognise
from core.cohorts.proposal.names import event_kind, says, words
from core.cohorts.proposal.outcome_columns import flag_kind, is_toxicity, own_time, stem, time_unit
from core.cohorts.proposal.profile import Profile
from core.cohorts.quantities import DAYS_IN
from core.cohorts.spec import OutcomeSpec, Spec
from core.cohorts.tables.cells import label_key, parse_yes_no


@dataclass
class Outcomes:
    found: dict[str, OutcomeSpec] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)  # by outcome: what to ask
    assumptions: list[str] = field(default_factory=list)


def find_outcomes(columns: Sequence[Profile], spec: Spec) -> Outcomes:
    """`columns` are those with no other role. `spec` has the roles of the dates."""
    flags = list(filter(recognise.is_flag, columns))
    flags.sort(key=_obscurity)
    times = [column for column in columns if recognise.is_time(column, flags)]
    times.sort(key=lambda time: DAYS_IN[unit] if (unit := time_unit(time)[0]) else 1000)
    finder = _Finder(spec, columns, flags, times)
    for kind in ("recurrence", "death", "pneumonitis"):
        finder.add_dated(kind)
    for flag in finder.flags:
        finder.add_flagged(flag)
    return finder.result


def kind_of(name: str, flag: Profile | None, time: str) -> OutcomeKind:
    """From the outcome's name, then from its flag, then from the name of its time or date."""
    if named := event_kind(name):
        return named
    if flag and says(names.CAUSE_SPECIFIC, flag.name):
        return "other"
    return (flag and flag_kind(flag)) or event_kind(time) or "other"


def unclear_labels(flag: Profile, kind: OutcomeKind, competing: Sequence[str] = ()) -> bool:
    """A stray label is one row's problem. More than that is a coding that must be asked about."""
    known = set(map(label_key, competing))
    answers = {label: answer(label, kind) for label in flag.labels if label_key(label) not in known}
    unclear = sum(flag.labels[label] for label, said in answers.items() if said is None)
    tolerated = max(0.02 * flag.count, 1) if "none" in answers.values() else 0
    return not answers or unclear > tolerated


def ask_labels(flag: Profile) -> str:
    few = 0 < flag.distinct <= recognise.MAX_EVENT_LABELS
    return (
        f"'{flag.name}' holds {', '.join(flag.labels) if few else f'{flag.distinct} values'}, and "
        "it is not clear which means that the event happened. Say which (event_values in the "
        "spec), or the lowest grade that counts (min_grade)."
    )


@dataclass
class _Finder:
    spec: Spec
    columns: Sequence[Profile]
    flags: list[Profile]  # the plainest first
    times: list[Profile]  # the finest unit first
    result: Outcomes = field(default_factory=Outcomes)

    def add_dated(self, kind: OutcomeKind) -> None:
        """Dates are used unless time zero is in doubt and the file has its own times."""
        dated = [c for c in self.columns if c.is_date and recognise.dated_kind(c.name) == kind]
        dates = [column.name for column in dated]
        own = [flag for flag in self.flags if flag_kind(flag) == kind]
        timed = any((t := own_time(flag, self.times)) and t.filled.mean() > 0.9 for flag in own)
        start, last_seen = self.spec.start, self.spec.last_seen
        complete = start and last_seen and says(names.START, start)
        if not dates or (not complete and (timed or (own and not (start and last_seen)))):
            return
        marks = [flag for flag in own if not recognise.is_partial(flag)][:1] or [
            column
            for column in filter(recognise.has_few_labels, self.columns)
            if any(recognise.flags_date(column.name, date) for date in dates)
        ]
        outcome = OutcomeSpec(kind=kind, dates=tuple(dates), event=tuple(c.name for c in marks))
        if len(marks) == 1:
            outcome = self._coded(outcome, marks[0]) or _coded_by_dates(outcome, marks[0], dated)
        self.result.found[kind] = outcome
        self.flags = [flag for flag in self.flags if flag_kind(flag) not in (kind, None)]

    def add_flagged(self, flag: Profile) -> None:
        found, time = self.result.found, self._time_for(flag)
        kind = kind_of("", flag, time.name if time else "")
        if kind != "other" and any(outcome.kind == kind for outcome in found.values()):
            if time is None or any(outcome.time == time.name for outcome in found.values()):
                return
            kind = "other"
        if kind == "other" and found and time is None and not is_toxicity(flag):
            return
        own_name = re.sub(r" (?=\d)", "", stem(flag.name)).replace(" ", "_") or "event"
        name = own_name if kind == "other" else kind
        name = flag.name if name in found else name
        outcome = OutcomeSpec(kind=kind, event=(flag.name,))
        coded = self._coded(outcome, flag)
        if coded is None:
            self.result.doubts[name] = ask_labels(flag)
        found[name] = self._timed(name, coded or outcome, flag, time)

    def _time_for(self, flag: Profile) -> Profile | None:
        """Plain follow-up times a death or a lone event, but not a recurrence beside a death."""
        if says(names.AT_FIXED_TIME, flag.name):
            return None
        own, kind = own_time(flag, self.times), flag_kind(flag)
        may_borrow = kind == "death" or len(self.flags) == 1 or not stem(flag.name)
        if own or is_toxicity(flag) or not may_borrow:
            return own
        unclaimed = [t for t in self.times if not any(own_time(f, [t]) for f in self.flags)]
        return next(iter(self._follow_up() or ([] if kind else unclaimed)), None)

    def _follow_up(self) -> list[Profile]:
        return [t for t in self.times if not stem(t.name) or says(names.FOLLOW_UP, t.name)]

    def _timed(
        self, name: str, outcome: OutcomeSpec, flag: Profile, time: Profile | None
    ) -> OutcomeSpec:
        spec, doubt = self.spec, ""
        if time:
            outcome = outcome.but(time=time.name)
            blank = flag.filled & ~time.filled  # as where it is filled in for events alone
            many = blank.mean() > 0.2
            for other in self._follow_up() or (self.times if many else []):
                fills = blank.any() and other.filled[blank].mean() > 0.8
                if fills and time_unit(other)[0] == time_unit(time)[0]:
                    return outcome.but(censored_time=other.name)
            if many:
                doubt = (
                    f"'{time.name}' is blank for many patients. Give censored_time: the column "
                    "with the follow-up, in the same unit, of those who had no event."
                )
        elif says(names.AT_FIXED_TIME, flag.name) or is_toxicity(flag):
            pass
        elif outcome.kind == "death" and spec.start and spec.last_seen:
            outcome = outcome.but(dates=(spec.last_seen,))
        elif self.times or spec.last_seen:
            doubt = (
                f"'{flag.name}' has no time or date of its own. Give time or dates for that "
                "outcome, or name it with neither as a plain yes/no."
            )
        if doubt:
            self.result.doubts.setdefault(name, doubt)
        return outcome

    def _coded(self, outcome: OutcomeSpec, flag: Profile) -> OutcomeSpec | None:
        """With the labels that mean the event, where those are not plain. None if unclear."""
        name, kind = flag.name, outcome.kind or "other"
        if codes := names.codes_in(name):
            return _from_key(outcome, flag, codes)
        highest = max(parse_grade(label) or 0 for label in flag.labels)
        if is_toxicity(flag) and highest >= (2 if says(names.GRADE, name) else 3):
            self.result.assumptions.append(f"Grade 2 or more in '{name}' is taken as the event.")
            return outcome.but(min_grade=2.0)
        answers = {label: parse_yes_no(label) for label in flag.labels}
        in_digits = any(label_key(label) in ("0", "1") for label in answers)
        inverted = says(names.EVENT_FREE, name)
        if list(map(label_key, answers)) == ["x"] and not inverted:
            return outcome.but(event_values=tuple(answers))
        if set(answers.values()) != {None}:
            if says(names.UNCLEAR_EVENT, name) and (in_digits or not inverted):
                return None
            if inverted:
                if set(answers.values()) != {True, False} or says(names.EVENT, name) & in_digits:
                    return None
                return outcome.but(event_values=tuple(k for k, yes in answers.items() if not yes))
        if unclear_labels(flag, kind):
            return None
        if in_digits and re.search(r"\b(status|outcome)$", words(name)):
            self.result.assumptions.append(f"1 in '{name}' is taken to mean the event.")
        return outcome


def _obscurity(flag: Profile) -> tuple[bool, bool, bool]:
    kind = flag_kind(flag)
    remarks = not flag.is_numeric and unclear_labels(flag, kind or "other")
    return recognise.is_partial(flag), kind is None, remarks


def _coded_by_dates(outcome: OutcomeSpec, flag: Profile, dates: Sequence[Profile]) -> OutcomeSpec:
    """Of two unclear labels, the event is the one that goes with having a date."""
    keys = np.array([label_key(text) for text in flag.cells.texts])[flag.cells.codes]
    dated = np.any([date.filled for date in dates], axis=0)
    for label in flag.labels if len(flag.labels) == 2 else ():
        marked = keys == label_key(label)
        if marked[dated].mean() > 0.9 and dated[marked].mean() > 0.5:
            return outcome.but(event_values=(label,))
    return outcome.but(event=())


def _from_key(outcome: OutcomeSpec, flag: Profile, codes: dict[str, str]) -> OutcomeSpec | None:
    """For a header that holds its own key, such as "Status (1=alive, 2=dead)"."""
    said = {code: answer(label, outcome.kind or "other") for code, label in codes.items()}
    unlisted = set(map(label_key, flag.labels)) - set(codes)
    if None in said.values() or "event" not in said.values() or unlisted - {"0"}:
        return None
    if says(names.EVENT_FREE, flag.name) and any(map(parse_yes_no, codes.values())):
        return None
    return outcome.but(
        event_values=tuple(code for code in said if said[code] == "event"),
        competing_values=tuple(code for code in said if said[code] == "competing"),
    )
