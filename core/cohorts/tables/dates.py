"""Dates as people type them, to days since 1970."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from core.cohorts.sources import DateOrder
from core.cohorts.tables.cells import fold

_EPOCH = date(1970, 1, 1)
_SPREADSHEET_EPOCH = -25569
_MONTHS = "jan feb ma?[aä]?e?r(?:[ctz]|$)|mrz apr ma[iy]|mei jun jul aug sep o[ck]t nov de[cz]"
_MONTH = [re.compile(pattern) for pattern in _MONTHS.split()]
_TIME = re.compile(r"(?:,? |t)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+][\d:]+)?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED = re.compile(
    r"(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[-/. ]*([a-zä]{3,9})[-/., ]*"
    r"|([a-zä]{3,9})[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/., ]+)(\d{4}|\d\d)"
)
_SERIAL = re.compile(r"([1-5]\d{4}|[2-9]\d{3}(?<!20\d\d))(?:[.,]\d+)?")


def parse_date(text: str, order: DateOrder = "") -> float | None:
    """None if it is no date, if it breaks `order`, or if it needs an order and has none."""
    text = _without_time(text)
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = (part for part in found.groups() if part)
        return _days(year, int(month), int(day))
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        order = order or _order_shown(found) or ("day-first" if first == second else "")
        if not order:
            return None
        return _days(found[4], *((second, first) if order == "day-first" else (first, second)))
    if found := _NAMED.fullmatch(text):
        name = found[2] or found[3]
        number = next((n for n, pattern in enumerate(_MONTH, 1) if pattern.match(name)), 0)
        return _days(found[5], number, int(found[1] or found[4]))
    if found := _SERIAL.fullmatch(text):
        return float(int(found[1]) + _SPREADSHEET_EPOCH)
    return None


def looks_like_date(text: str) -> bool:
    """A spreadsheet's serial number does not: only a column's name can say that it is a date."""
    return not _SERIAL.fullmatch(text) and (parse_date(text) is not None or needs_order(text))


def needs_order(text: str) -> bool:
    return parse_date(text) is None and parse_date(text, "day-first") is not None


def date_order(texts: Iterable[str]) -> DateOrder:
    """The order that the texts show. Empty if they show none, or both in earnest."""
    found = (_YEAR_LAST.fullmatch(_without_time(text)) for text in texts)
    shown = [_order_shown(match) for match in found if match]
    day, month = shown.count("day-first"), shown.count("month-first")
    return "day-first" if day > 4 * month else "month-first" if month > 4 * day else ""


def to_days(day: date) -> float:
    return float((day - _EPOCH).days)


def to_date(days: float) -> date:
    return _EPOCH + timedelta(days=int(days))


def _without_time(text: str) -> str:
    return _TIME.sub("", fold(text)) if len(text) < 50 else ""


def _order_shown(found: re.Match[str]) -> DateOrder:
    first, second = int(found[1]), int(found[3])
    if second > 12:
        return "month-first" if first <= 12 else ""
    return "day-first" if first > 12 or found[2] == "." else ""


def _days(year: str, month: int, day: int) -> float | None:
    full = int(year)
    if len(year) == 2:
        full += 2000 if 2000 + full <= date.today().year + 2 else 1900
    try:
        return to_days(date(full, month, day)) if 1900 < full < 2200 else None
    except ValueError:
        return None
