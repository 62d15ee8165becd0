"""Find the outcomes among a table's columns. What cannot be told is asked, never guessed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.cohorts import names
from core.cohorts.cells import label_key, parse_yes_no
from core.cohorts.events import answer, speaks_of_death, speaks_of_recurrence
from core.cohorts.labels import parse_grade
from core.cohorts.names import event_kind, says, words
from core.cohorts.outcome import OutcomeKind
from core.cohorts.profile import Profile
from core.cohorts.quantities import unit_named, unit_typed
from core.cohorts.spec import DAYS_IN, OutcomeSpec, Spec, TimeUnit

_MAX_EVENT_LABELS = 12
_LONGEST_MONTHS = 600


@dataclass
class Outcomes:
    found: dict[str, OutcomeSpec] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)  # by outcome: what to ask
    assumptions: list[str] = field(default_factory=list)


def find_outcomes(profiles: Mapping[str, Profile], spec: Spec) -> Outcomes:
    """`profiles` are the columns that have no other role. `spec` has the roles of the dates."""
    columns = list(profiles.values())
    flags = sorted(filter(_is_flag, columns), key=_preference)
    times = sorted((p for p in columns if _is_time(p, flags)), key=_coarseness)
    result = Outcomes()
    for kind in ("recurrence", "death", "pneumonitis"):
        dates = [p.name for p in columns if p.is_date and _dated_kind(p.name) == kind]
        own = [flag for flag in flags if _kind(flag) == kind]
        timed = any((time := _own_time(flag, times)) and time.filled.mean() > 0.9 for flag in own)
        if dates and spec.start and spec.last_seen and (says(names.START, spec.start) or not timed):
            beside = [
                p for p in columns if _is_label(p) and any(flags_date(p.name, d) for d in dates)
            ]
            general = [flag for flag in own if _preference(flag) == 0]
            marks = general[:1] or beside
            outcome = OutcomeSpec(kind=kind, dates=dates, event=[p.name for p in marks])
            if len(marks) == 1:
                outcome = _coded(kind, outcome, marks[0], result)
                if result.doubts.pop(kind, ""):
                    outcome = outcome.but(event=())
            result.found[kind] = outcome
            flags = [flag for flag in flags if flag not in own and _kind(flag) is not None]
    for flag in flags:
        _add_flagged(flag, flags, times, spec, result)
    return result


def flags_date(flag: str, date: str) -> bool:
    """Whether the columns are a pair such as "Local" and "Date Local"."""
    return _stem(flag) == _stem(names.DATE.sub("", words(date))) != ""


def unclear_labels(flag: Profile, kind: OutcomeKind, competing: Sequence[str] = ()) -> bool:
    """A stray label is one row's problem. More than that is a coding that must be asked about."""
    known = set(map(label_key, competing))
    answers = {label: answer(label, kind) for label in flag.labels if label_key(label) not in known}
    unclear = sum(flag.labels[label] for label, said in answers.items() if said is None)
    return (
        not answers
        or unclear > max(0.02 * flag.count, 1)
        or (unclear > 0 and "none" not in answers.values())
    )


def ask_labels(flag: Profile) -> str:
    shown = (
        ", ".join(list(flag.labels)[:8]) if flag.distinct <= _MAX_EVENT_LABELS else "many values"
    )
    return (
        f"'{flag.name}' holds {shown}, and it is not clear which means that the event happened. "
        "Give event_values for that outcome, or min_grade for a grade."
    )


def kind_of(name: str, flag: Profile | None, time: str) -> OutcomeKind:
    own = None if flag is None else _kind(flag)
    kind = event_kind(name) or own or event_kind(time) or "other"
    specific = flag and says(names.CAUSE_SPECIFIC, flag.name)
    return "other" if specific and not event_kind(name) else kind


def time_unit(time: Profile) -> tuple[TimeUnit | None, str]:
    """The unit, with the reason if it had to be worked out from the values."""
    stated = time.typed_unit or unit_named(time.name) or unit_typed(words(time.name).split(" ")[-1])
    for unit in DAYS_IN:
        if unit == stated:
            return unit, ""
    numbers = time.numbers
    if len(numbers) and np.quantile(numbers, 0.95) > _LONGEST_MONTHS:
        return "days", "its values are too large for months"
    fine = numbers[np.abs(numbers * 1000 - np.round(numbers * 1000)) > 1e-6]
    lengths: dict[TimeUnit, Sequence[float]] = {
        "weeks": [7],
        "months": [30, 30.4, 30.42, 30.44, 30.5, 365.25 / 12, 365 / 12],
        "years": [360, 365, 365.24, 365.25],
    }
    for unit, days in lengths.items():
        whole = (np.abs(fine * n - np.round(fine * n)) < 0.02 for n in days)
        if len(fine) >= 10 and any(fits.mean() > 0.95 for fits in whole):
            return unit, f"its values are whole days only as {unit}"
    return None, ""


def _add_flagged(
    flag: Profile, flags: Sequence[Profile], times: Sequence[Profile], spec: Spec, result: Outcomes
) -> None:
    general = [time for time in times if not _stem(time.name) or says(names.FOLLOW_UP, time.name)]
    fixed = says(names.AT_FIXED_TIME, flag.name)
    time = None if fixed else _own_time(flag, times)
    if time is None and not fixed and not _is_toxicity(flag):
        if _kind(flag) == "death" or len(flags) == 1 or not _stem(flag.name):
            unclaimed = [t for t in times if not any(_own_time(other, [t]) for other in flags)]
            time = next(iter(general or (unclaimed if _kind(flag) is None else [])), None)
    kind = kind_of("", flag, time.name if time else "")
    taken = any(outcome.kind == kind != "other" for outcome in result.found.values())
    if time is None and (
        taken
        or (
            kind == "other"
            and _stem(flag.name)
            and not _is_toxicity(flag)
            and not says(names.EVENT, flag.name)
        )
    ):
        return
    if time is None and kind == "other" and (result.found and not _is_toxicity(flag)):
        return
    if taken and any(time and outcome.time == time.name for outcome in result.found.values()):
        return
    kind = "other" if taken else kind
    name = (
        kind
        if kind != "other"
        else re.sub(r" (?=\d)", "", _stem(flag.name)).replace(" ", "_") or "event"
    )
    name = name if name not in result.found else flag.name
    outcome = _coded(name, OutcomeSpec(kind=kind, event=[flag.name]), flag, result)
    if time is not None:
        outcome = outcome.but(time=time.name)
        if (flag.filled & ~time.filled).mean() > 0.2:  # it is filled in for events alone
            spare = [t for t in general or times if t is not time and t.filled.mean() > 0.8]
            if spare and time_unit(spare[0])[0] == time_unit(time)[0]:
                outcome = outcome.but(censored_time=spare[0].name)
            else:
                result.doubts[name] = (
                    f"'{time.name}' is blank for many patients. Give censored_time: the column with "
                    "the follow-up, in the same unit, of those who had no event."
                )
    elif kind == "death" and spec.start and spec.last_seen and not fixed:
        outcome = outcome.but(dates=(spec.last_seen,))
    elif (times or spec.last_seen) and not fixed and not _is_toxicity(flag):
        result.doubts.setdefault(
            name,
            f"'{flag.name}' has no time or date of its own. Give time or dates for that outcome, "
            "or name it with neither as a plain yes/no.",
        )
    result.found[name] = outcome


def _coded(name: str, outcome: OutcomeSpec, flag: Profile, result: Outcomes) -> OutcomeSpec:
    """Says which labels are the event, where that is not plain."""
    answers = {label: parse_yes_no(label) for label in flag.labels}
    grades = [parse_grade(label) for label in flag.labels]
    in_digits = any(label_key(label) in ("0", "1") for label in answers)
    graded = says(names.GRADE, flag.name) or any(grade and grade > 2 for grade in grades)
    if _is_toxicity(flag) and graded and any(grade and grade >= 2 for grade in grades):
        result.assumptions.append(f"Grade 2 or more in '{flag.name}' is taken as the event.")
        return outcome.but(min_grade=2.0)
    if list(map(label_key, answers)) == ["x"] and not says(names.EVENT_FREE, flag.name):
        return outcome.but(event_values=tuple(answers))
    inverted = says(names.EVENT_FREE, flag.name) and any(a is not None for a in answers.values())
    unclear = says(names.UNCLEAR_EVENT, flag.name) and (in_digits or not inverted)
    if (unclear or inverted) and any(a is not None for a in answers.values()):
        if (
            unclear
            or None in answers.values()
            or (says(names.EVENT, flag.name)
            and in_digits)
            or False not in answers.values()
        ):
            result.doubts[name] = ask_labels(flag)
            return outcome
        return outcome.but(event_values=tuple(label for label, yes in answers.items() if not yes))
    if unclear_labels(flag, outcome.kind or "other"):
        result.doubts[name] = ask_labels(flag)
    elif in_digits and re.search("status|outcome", words(flag.name)):
        result.assumptions.append(f"1 in '{flag.name}' is taken to mean that the event happened.")
    return outcome


def _is_label(column: Profile) -> bool:
    few = 0 < len(column.labels) <= _MAX_EVENT_LABELS and not column.is_date
    return few and (not column.is_numeric or (column.is_whole and column.median <= 5))


def _is_flag(column: Profile) -> bool:
    name = column.name
    if (
        not _is_label(column)
        or (re.search(r"\b(cause|site|location|type|pattern|place)\b|oorzaak|ursache", words(name))
        and "specific" not in words(name))
    ):
        return False
    if says(names.FOLLOW_UP, name) and not says(names.EVENT, name):
        return False
    if says(names.BEFOREHAND, name):
        return False
    if _kind(column) or _is_toxicity(column):
        return True
    return says(names.EVENT, name) and (
        not _stem(name) or bool(re.search(r"\bevent\b", words(name)))
    )


def _is_toxicity(column: Profile) -> bool:
    named = says(names.TOXICITY, column.name) and not says(names.BEFOREHAND, column.name)
    return named or event_kind(column.name) == "pneumonitis"


def _is_time(column: Profile, flags: Sequence[Profile]) -> bool:
    if not column.is_numeric or column.is_date or column in flags or len(column.numbers) < 3:
        return False
    if column.is_whole and column.numbers[0] > 1900 and column.numbers[-1] < 2100:
        return False
    name, stem = column.name, _stem(column.name)
    if re.search(r"\b(age|number|count|visits|scans)\b", words(name)):
        return False
    if event_kind(name) or says(names.FOLLOW_UP, name):
        return True
    stems = [_stem(flag.name) for flag in flags]
    timed = says(names.TIME, name) or unit_named(name) in DAYS_IN
    return timed and (len(stem) <= 1 or any(stem in (own, _initials(own)) for own in stems))


def _own_time(flag: Profile, times: Sequence[Profile]) -> Profile | None:
    stem, kind = _stem(flag.name), _kind(flag)
    same_site = [t for t in times if _failure_sites(t.name) == _failure_sites(flag.name)]
    matches = [time for time in times if _stem(time.name) == stem]
    matches += [time for time in same_site if kind and event_kind(time.name) == kind]
    matches += [time for time in times if kind and _stem(time.name) == _initials(stem)]
    return max(matches, key=lambda time: time.filled.mean() > 0.8, default=None)


def _kind(flag: Profile) -> OutcomeKind | None:
    if named := event_kind(flag.name):
        return named
    if says(names.EVENT, flag.name) and not says(names.BEFOREHAND, flag.name):
        death, recurrence = (
            any(map(test, flag.labels)) for test in (speaks_of_death, speaks_of_recurrence)
        )
        alive = any("alive" in label.lower() for label in flag.labels)
        if death:
            return "rfs" if recurrence and not alive else "death"
        return "recurrence" if recurrence and not _stem(flag.name) else None
    return None


def _dated_kind(name: str) -> OutcomeKind | None:
    if says(names.FOLLOW_UP, name):
        return None
    bare = names.SITE_OF_FAILURE.fullmatch(_stem(names.DATE.sub("", words(name))))
    return "recurrence" if bare else event_kind(name)


def _stem(name: str) -> str:
    """The name without the words that any event or time column could have."""
    spaced = re.sub(
        r"(?<=[a-z])(time|status|stat|event|months?|years?|days?)\b", r" \1", words(name)
    )
    rest = names.TIME.sub("", names.EVENT.sub("", spaced)).split()
    return " ".join(w for w in rest if len(rest) == 1 == len(w) or unit_typed(w) not in DAYS_IN)


def _initials(stem: str) -> str:
    return "".join(word[0] for word in stem.split())


def _failure_sites(name: str) -> list[str]:
    return [found[0] for found in names.SITE_OF_FAILURE.finditer(words(name))]


def _preference(flag: Profile) -> int:
    """The plainest column for an outcome comes first, and a nameless one after the named."""
    partial = (names.SITE_OF_FAILURE, names.CAUSE_SPECIFIC, names.AT_FIXED_TIME)
    return 2 * any(says(pattern, flag.name) for pattern in partial) + (_kind(flag) is None)


def _coarseness(time: Profile) -> float:
    unit = time_unit(time)[0]
    return DAYS_IN[unit] if unit else 1000
