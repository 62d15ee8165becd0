"""A column's cells as a variable's values. Import and scoring both read through here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.labels import standard_label, yes_no_label
from core.cohorts.quantities import factor, possible, unit_typed
from core.cohorts.report import ProblemKind
from core.cohorts.scales import SCALES, is_unassessed
from core.cohorts.sources import DateOrder, Decimal, Reading
from core.cohorts.tables.cells import (
    EITHER_WAY,
    fold,
    is_missing,
    label_key,
    parse_number,
    parse_yes_no,
    plain_numbers,
)
from core.cohorts.tables.dates import needs_order, parse_date
from core.cohorts.tables.table import Cells
from core.cohorts.variable import Variable

LOWEST_DOSE_CGY = 800


@dataclass(frozen=True)
class Fault:
    kind: ProblemKind
    what: str
    action: str = "Treated as unknown"


@dataclass(frozen=True)
class Read:
    values: Floats  # for each row
    faults: dict[int, Fault]  # by distinct text


_ZERO = Fault("zero for missing", "a zero that stands for a missing value")
_CODE = Fault("code for missing", "a code that stands for a missing value")
_NO_NUMBER = Fault("unreadable", "not a number")
_EITHER = Fault("unreadable", "its comma could mark decimals or thousands")


def read_cells(cells: Cells, variable: Variable, reading: Reading, decimal: Decimal) -> Read:
    """Each text is read by itself, so no row's value depends on another row."""
    texts = relabelled(cells.texts, reading)
    faults: dict[int, Fault] = {}
    if variable.kind == "number":
        values = _numbers(texts, variable, reading, decimal, faults)
    else:
        values, read = np.full(len(texts), np.nan), _level_reader(variable, reading)
        for place, text in enumerate(texts):
            result = read(text)
            if isinstance(result, Fault):
                faults[place] = result
            else:
                values[place] = result
    if codes := set(map(label_key, reading.missing)):
        for place, text in enumerate(cells.texts):
            if label_key(text) in codes:
                values[place], faults[place] = np.nan, _CODE
    return Read(cells.spread(values), faults)


def read_dates(cells: Cells, order: DateOrder) -> Read:
    days = [parse_date(text, order) for text in cells.texts]
    faults = {}
    for place, text in enumerate(cells.texts):
        if days[place] is None and not is_missing(text) and parse_yes_no(text) is not False:
            what = "its day and month could be either way round"
            if not needs_order(text):
                what = f"not a {order} date" if order else "not a date"
            faults[place] = Fault("unreadable", what)
    return Read(cells.spread(days), faults)


def relabelled(texts: Sequence[str], reading: Reading) -> Sequence[str]:
    if not (reading.labels or reading.blank):
        return texts
    labels = {label_key(code): label for code, label in reading.labels.items()}
    return [labels.get(label_key(text), text) if text else reading.blank for text in texts]


def _numbers(
    texts: Sequence[str],
    variable: Variable,
    reading: Reading,
    decimal: Decimal,
    faults: dict[int, Fault],
) -> Floats:
    values = plain_numbers(texts, decimal)
    bare = ~np.isnan(values)
    for place in np.flatnonzero(~bare).tolist():
        text = texts[place]
        number = parse_number(text, decimal)
        if number is None:
            if not is_missing(text) and fold(text) != "none":
                faults[place] = _EITHER if EITHER_WAY.fullmatch(text) else _NO_NUMBER
            continue
        unit = unit_typed(number.unit)
        size = factor(unit, unit_typed(variable.unit))
        if unit in ("", variable.meaning) or size == 1:
            values[place], bare[place] = number.value, not unit
        elif size:
            values[place] = number.value * size
            faults[place] = Fault("mixed units", f"in {unit}", f"Converted to {variable.unit}")
        else:
            faults[place] = Fault(
                "unreadable", f"not a number{variable.unit and ' in '}{variable.unit}"
            )
    limits = possible(variable.meaning, variable.unit)

    def mark(places: np.ndarray, fault: Fault) -> None:
        faults.update(dict.fromkeys(np.flatnonzero(places).tolist(), fault))

    if variable.unit == "Gy" and limits.high < LOWEST_DOSE_CGY:
        in_cgy = bare & (values >= LOWEST_DOSE_CGY) & (values <= 100 * limits.high)
        in_cgy &= ~np.isin(values, (999, 9999))
        values[in_cgy] /= 100
        mark(in_cgy, Fault("mixed units", "in cGy", "Converted to Gy"))
    zero = (values == 0) & (reading.zero_is_missing or limits.low > 0)
    impossible = (values < limits.low) | (values > limits.high)
    span = f"{limits.low:.3g} to {limits.high:.5g}" if limits.high < math.inf else "0 or more"
    mark(
        impossible,
        Fault("impossible", f"impossible (expected {span} {variable.unit}".strip() + ")"),
    )
    mark(zero, _ZERO)
    values[zero | impossible] = np.nan
    return values


def _level_reader(variable: Variable, reading: Reading) -> Callable[[str], float | Fault]:
    by_key = {label_key(level.label): level.code for level in variable.levels}
    by_answer = {yes_no_label(level.label): level.code for level in variable.levels}
    answered = by_answer.keys() <= {"Yes", "No"} or by_key.keys() >= {"yes", "no"}
    codes = set(by_key.values())
    offset = reading.offset if abs(reading.offset) < 10 else math.nan  # from a damaged model file
    scale = SCALES.get(variable.meaning) if variable.kind == "ordinal" else None

    def read(text: str) -> float | Fault:
        key = label_key(text)
        if reading.zero_is_missing and key == "0":
            return _ZERO
        for spelling in (key, label_key(standard_label(text, variable.meaning))):
            if spelling in by_key:
                return by_key[spelling]
        if is_missing(text) or (scale and is_unassessed(text)):
            return math.nan
        if scale and not reading.coded and (place := scale.parse(text)) is not None:
            place -= offset if key[0].isdecimal() else 0
            known = [code for code in (place, place // 1) if code in codes]
            return known[0] if known else Fault("impossible", "not on the scale")
        if answered and yes_no_label(text) in by_answer:
            return by_answer[yes_no_label(text)]
        if key == "none":
            return math.nan
        return Fault(
            "unreadable", "not on the scale" if scale else "not one of the known categories"
        )

    return read
