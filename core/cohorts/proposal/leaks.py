"""Find columns that restate the outcome or are known only after it."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.outcome import EVENT, UNUSABLE, Outcome
from core.cohorts.proposal import names
from core.cohorts.proposal.names import event_kind, says, words
from core.cohorts.proposal.outcome_columns import flags_date, stem
from core.cohorts.proposal.profile import Profile
from core.cohorts.quantities import DAYS_IN, unit_named

_AGREEMENT = 0.97
_FEWEST = 10
_MAX_ROWS = 5000
_DURING_TREATMENT_DAYS = 120


def named_leak(name: str, later_dates: Sequence[str]) -> str:
    """Why the name alone rules the column out. `later_dates` mostly fall after treatment."""
    if says(names.BEFOREHAND, name):
        return ""
    if says(names.FOLLOW_UP, name) or _is_bare_time(name):
        return "It describes follow-up, which is not known at treatment"
    if event_kind(name) or says(names.TOXICITY, name):
        return "Its name says that it describes an outcome"
    if says(names.AFTERWARDS, name):
        return "Its name says that it is known only after treatment"
    date = next((date for date in later_dates if flags_date(name, date)), None)
    return f"It goes with '{date}', which falls after treatment" if date else ""


def is_later(days: Floats, start: Floats) -> bool:
    gaps = days - start
    gaps = gaps[~np.isnan(gaps)]
    return bool(len(gaps) and np.median(gaps) > _DURING_TREATMENT_DAYS)


def shown_leak(column: Profile, outcomes: Mapping[str, Outcome]) -> str:
    """Why the values rule it out: they match an outcome more closely than any predictor could."""
    for outcome in outcomes.values():
        follow_up, label = outcome.follow_up, outcome.endpoint.label
        rows = np.flatnonzero(follow_up.status != UNUSABLE)
        rows = rows[:: len(rows) // _MAX_ROWS + 1]
        event, filled = follow_up.status[rows] == EVENT, column.filled[rows]
        if _agrees(filled, event) or _only_with(filled, event):
            return f"Whether it is filled in gives away {label}"
        codes = column.cells.codes[rows]
        values = column.number[codes]
        if column.is_numeric and follow_up.days is not None:
            days = follow_up.days[rows]
            cuts = len(column.numbers) == 2 and _separates(days, values == column.numbers[1])
            if cuts or _in_step(values, days) or _in_step(values[event], days[event]):
                return f"It restates the time to {label}"
            if _is_other_time(column, values, days):
                return f"It is a time that ends with, or within, the follow-up for {label}"
        unusual = filled & (codes != np.bincount(codes[~event], minlength=1).argmax())
        if not names.meanings_of(column.name) and _only_with(unusual, event):
            return f"Its values give away {label}"
        for truth in (event.astype(float), follow_up.label[rows]):
            known = filled & ~np.isnan(truth)
            if len(column.numbers) > 12 and column.is_numeric:
                known &= ~np.isnan(values)
                gives_away = _separates(values[known], truth[known] == 1)
            else:
                gives_away = _sorts(codes[known], truth[known] == 1)
            if gives_away:
                return f"Its values give away {label}"
    return ""


def _is_bare_time(name: str) -> bool:
    """A time that is the time of nothing else: "time_months", "days to event" or "dtime"."""
    return stem(name) in ("", "r", "d") and bool(re.search("time|days|weeks|months", words(name)))


def _enough(event: Bools) -> bool:
    return bool(min(event.sum(), (~event).sum()) >= _FEWEST)


def _agrees(marked: Bools, event: Bools) -> bool:
    if not _enough(event):
        return False
    balanced = (marked[event].mean() + (~marked[~event]).mean()) / 2
    return bool(max(balanced, 1 - balanced) >= _AGREEMENT)


def _only_with(marked: Bools, event: Bools) -> bool:
    """Found in many who had the event and in nobody else, far beyond chance."""
    if not _enough(event) or marked[~event].any() or marked[event].mean() < 0.3:
        return False
    return bool(marked.sum() * math.log10(event.mean()) < -12)


def _sorts(codes: np.ndarray, event: Bools) -> bool:
    """Whether knowing the label is knowing the outcome."""
    if not _enough(event):
        return False
    _, level, size = np.unique(codes, return_inverse=True, return_counts=True)
    if len(size) > len(codes) / _FEWEST:
        return False
    rate = np.bincount(level, event) / size
    return _agrees((rate > event.mean())[level], event)


def _separates(values: Floats, event: Bools) -> bool:
    if not _enough(event) or len(event) < 50:
        return False
    ranks = _ranks(values)
    auc = 0.5 + (ranks[event].mean() - ranks[~event].mean()) / len(ranks)
    return bool(max(auc, 1 - auc) >= 0.995)


def _in_step(values: Floats, days: Floats) -> bool:
    known = ~np.isnan(values + days)
    if known.sum() < 2 * _FEWEST or min(np.ptp(values[known]), np.ptp(days[known])) == 0:
        return False
    return bool(abs(np.corrcoef(_ranks(values[known]), _ranks(days[known]))[0, 1]) >= _AGREEMENT)


def _is_other_time(column: Profile, values: Floats, days: Floats) -> bool:
    """The time to another event often equals the follow-up, or else never outlasts it."""
    known = values > 0
    if known.sum() < 2 * _FEWEST or len(column.numbers) <= 12:
        return False
    named = says(names.TIME, column.name) or unit_named(column.name) in DAYS_IN
    for unit_days in DAYS_IN.values():
        own, follow_up = values[known], days[known] / unit_days
        same = np.abs(own - follow_up) < 1e-6
        if same.mean() > 0.3 and len(np.unique(own[same])) >= _FEWEST:
            return True
        by_chance = np.searchsorted(np.sort(follow_up) + 1, own).mean()
        often = by_chance >= max(2 * _FEWEST, 0.1 * len(own))
        if named and often and (own > follow_up + 1).sum() <= by_chance / 50:
            return True
    return False


def _ranks(values: Floats) -> Floats:
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[place], float)
