"""Which columns record an event, its time or its date, and which of them belong together."""

import re
from collections.abc import Sequence

import numpy as np

from core.cohorts.events import speaks_of_death, speaks_of_recurrence
from core.cohorts.outcome import OutcomeKind
from core.cohorts.proposal import names
from core.cohorts.proposal.names import event_kind, says, words
from core.cohorts.proposal.profile import Profile
from core.cohorts.quantities import DAYS_IN, TimeUnit, unit_named, unit_typed

MAX_EVENT_LABELS = 12

_LONGEST_MONTHS = 600
_DIVISORS: dict[TimeUnit, Sequence[float]] = {
    "weeks": [7],
    "months": [30, 30.4, 30.42, 30.44, 30.5, 365.25 / 12, 365 / 12],
    "years": [360, 365, 365.24, 365.25],
}


def is_flag(column: Profile) -> bool:
    """Whether it says if an event happened."""
    name = column.name
    if not has_few_labels(column) or says(names.BEFOREHAND, name) or says(names.EVENT_DETAIL, name):
        return False
    if says(names.FOLLOW_UP, name) and not (says(names.EVENT, name) or flag_kind(column)):
        return False
    if flag_kind(column) or is_toxicity(column):
        return True
    return says(names.EVENT, name) and (not stem(name) or "event" in words(name).split())


def has_few_labels(column: Profile) -> bool:
    few = 0 < len(column.labels) <= MAX_EVENT_LABELS and not column.is_date
    return few and (not column.is_numeric or (column.is_whole and column.median <= 5))


def is_toxicity(column: Profile) -> bool:
    return says(names.TOXICITY, column.name) or event_kind(column.name) == "pneumonitis"


def flag_kind(flag: Profile) -> OutcomeKind | None:
    """From its name or, for one such as "Status", from its labels."""
    if named := event_kind(flag.name):
        return named
    if not says(names.EVENT, flag.name):
        return None
    labels = [*flag.labels, *names.codes_in(flag.name).values()]
    recurrence = any(map(speaks_of_recurrence, labels))
    if any(map(speaks_of_death, labels)):
        return "rfs" if recurrence and "alive" not in " ".join(labels).lower() else "death"
    return "recurrence" if recurrence and not stem(flag.name) else None


def is_partial(flag: Profile) -> bool:
    """Whether it records only some of the events: at one site, of one cause or by one date."""
    partial = (names.SITE_OF_FAILURE, names.CAUSE_SPECIFIC, names.AT_FIXED_TIME)
    return any(says(pattern, flag.name) for pattern in partial)


def is_time(column: Profile, flags: Sequence[Profile]) -> bool:
    """Whether it holds the time to an event, or the length of follow-up."""
    name = column.name
    if not column.is_numeric or column.is_date or column in flags or len(column.numbers) < 2:
        return False
    calendar_years = column.is_whole and column.numbers[0] > 1900 and column.numbers[-1] < 2100
    if calendar_years or re.search(r"\b(age|number|count|visits|scans)\b", words(name)):
        return False
    if event_kind(name) or says(names.FOLLOW_UP, name):
        return True
    if not (says(names.TIME, name) or unit_named(name) in DAYS_IN):
        return False
    return not stem(name) or any(_shares_stem(flag, column) for flag in flags)


def own_time(flag: Profile, times: Sequence[Profile]) -> Profile | None:
    """The time that is named for this flag's event. One that everyone has comes first."""
    kind, sites = flag_kind(flag), _failure_sites(flag.name)
    matches = [time for time in times if _shares_stem(flag, time)]
    matches += [
        time
        for time in times
        if kind and event_kind(time.name) == kind and _failure_sites(time.name) == sites
    ]
    return max(matches, key=lambda time: bool(time.filled.mean() > 0.8), default=None)


def time_unit(time: Profile) -> tuple[TimeUnit | None, str]:
    """The unit, with the reason if it had to be worked out from the values."""
    last_word = words(time.name).rpartition(" ")[2]
    stated = time.typed_unit or unit_named(time.name) or unit_typed(last_word)
    for unit in DAYS_IN:
        if unit == stated:
            return unit, ""
    numbers = time.numbers
    if len(numbers) and np.quantile(numbers, 0.95) > _LONGEST_MONTHS:
        return "days", "its values are too large for months"
    unrounded = numbers[np.abs(numbers * 1000 - np.round(numbers * 1000)) > 1e-6]
    for unit, divisors in _DIVISORS.items():
        whole = (np.abs(unrounded * n - np.round(unrounded * n)) < 0.02 for n in divisors)
        if len(unrounded) >= 10 and any(fits.mean() > 0.95 for fits in whole):
            return unit, f"its values are whole days only as {unit}"
    return None, ""


def dated_kind(name: str) -> OutcomeKind | None:
    """The outcome whose date a column holds. "Date Local" is that of a recurrence."""
    if says(names.FOLLOW_UP, name):
        return None
    return "recurrence" if names.SITE_OF_FAILURE.fullmatch(_undated(name)) else event_kind(name)


def flags_date(flag: str, date: str) -> bool:
    """Whether the columns are a pair such as "Local" and "Date Local"."""
    return stem(flag) == _undated(date) != ""


def stem(name: str) -> str:
    """The name without the words that any event or time column could have."""
    spaced = re.sub(r"(?<=[a-z])(time|status|event|(month|year|day)s?)\b", r" \1", words(name))
    rest = names.TIME.sub("", names.EVENT.sub("", spaced)).split()
    if len(rest) == 1 == len(rest[0]):
        return rest[0]  # the d of "dtime" is no unit
    return " ".join(word for word in rest if unit_typed(word) not in DAYS_IN)


def _shares_stem(flag: Profile, time: Profile) -> bool:
    """As "g2_event" does with "g2_time", and "death" with "dtime"."""
    own = stem(flag.name)
    return stem(time.name) in (own, "".join(word[0] for word in own.split()))


def _undated(name: str) -> str:
    return stem(names.DATE.sub("", words(name)))


def _failure_sites(name: str) -> list[str]:
    return [found[0] for found in names.SITE_OF_FAILURE.finditer(words(name))]
