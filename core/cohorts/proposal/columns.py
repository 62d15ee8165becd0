"""Propose a column's type, clinical meaning and coding from its name and its values."""

import re
from collections.abc import Iterable

import numpy as np

from core.cohorts.labels import natural_order
from core.cohorts.proposal import names
from core.cohorts.proposal.names import says, words
from core.cohorts.proposal.profile import MAX_LEVELS, Profile
from core.cohorts.proposal.roles import is_named_as_id, looks_like_id
from core.cohorts.quantities import MEASURED, possible, unit_named, usual_unit
from core.cohorts.scales import SCALES, is_unassessed
from core.cohorts.spec import ColumnSpec
from core.cohorts.tables.cells import label_key, parse_yes_no
from core.cohorts.variable import Kind, Meaning

_WRITTEN_SCALES: dict[Meaning, str] = {
    "t_stage": r"[cp]?t[\dix]",
    "n_stage": r"[cp]?n[\dx]",
    "stage": "stage ",
    "performance_status": "ecog|who",
}
_MAX_CODES = 30
_MISSING_CODES = (-9999, -999, -99, -9, -1, 9, 99, 999, 9999, 99999)


def why_not_stored(column: Profile) -> str:
    """Identifiers, free text and dates never reach the registry."""
    name, labels = column.name, column.labels
    if not column.count:
        return "Empty"
    if says(names.BIRTH, name) and (column.is_date or column.median > 1800):
        return "A date of birth"
    if column.is_date:
        return "A date"
    yes_no = bool(labels) and all(parse_yes_no(label) is not None for label in labels)
    if says(names.PERSONAL, name) and not yes_no:
        return "A name or contact detail"
    if is_named_as_id(column) and column.distinct > min(column.count / 2, 30) and not yes_no:
        return "An identifier"
    if looks_like_id(column) and not names.meanings_of(name):
        return "An identifier"
    if says(names.FREE_TEXT, name) and not yes_no:
        return "Free text"
    if column.is_numeric or any(
        _on_scale(column, m) for m in names.meanings_of(name) if m in SCALES
    ):
        return ""
    once = sum(count == 1 for count in labels.values())
    wordy = sum(count == 1 and label.count(" ") >= 5 for label, count in labels.items())
    allowed = 12 if names.meanings_of(name) else 4
    varied = once > max(0.4 * column.count, allowed) or wordy > max(0.3 * len(labels), 1)
    return "Free text" if not 0 < len(labels) <= MAX_LEVELS or varied else ""


def describe(column: Profile, given: ColumnSpec, *, zero_filled: bool) -> ColumnSpec:
    """Completes `given`. In a `zero_filled` file, every missing value seems to be written as 0."""
    if not given.labels and column.is_whole and not says(names.GRADE, column.name):
        key = names.codes_in(column.name)
        given = given.but(labels=key) if len(key) > 1 else given
    meaning = None if given.meaning == "none" else given.meaning or _meaning(column, given)
    codes = _missing_codes(column)
    labels = [label for label in column.labels if label not in codes]
    order = natural_order(labels) if len(labels) <= 12 else None
    kind = given.kind or ("ordinal" if given.levels else _kind(column, meaning, bool(order), given))
    found: dict[str, object] = {"kind": kind, "meaning": meaning}
    if kind == "number":
        found["unit"] = _unit(column, meaning)
    elif kind == "ordinal" and meaning in SCALES and not given.labels:
        found["offset"] = _offset(column, meaning)
    elif kind == "ordinal" and order:
        found["levels"] = tuple(order)
    if meaning not in MEASURED:
        found["missing"] = codes
    if kind != "category" and _zero_is_missing(column, meaning, zero_filled):
        found["zero_is_missing"] = True
    texts = set(column.cells.texts)
    if "+" in texts and "-" in texts:
        found["labels"] = {"+": "Positive", "-": "Negative"}
    elif "" in texts and labels and all(label_key(label) == "x" for label in labels):
        found |= {"labels": {"x": "Yes"}, "blank": "No"}
    elif (
        "" in texts
        and labels
        and all(map(parse_yes_no, labels))
        and meaning not in {*SCALES, "sex"}
    ):
        found["blank"] = "No"
    unsaid = ColumnSpec()
    return given.but(**{k: v for k, v in found.items() if getattr(given, k) == getattr(unsaid, k)})


def has_doubtful_zeros(column: Profile, *, zero_filled: bool) -> bool:
    """Zeros that could be true but stand apart: a few among codes from 1, or far below the rest."""
    if not column.is_numeric or len(column.numbers) < 3 or column.numbers[0] != 0:
        return False
    if zero_filled and column.share(0) < 0.1:
        return True
    lowest, highest = column.numbers[1], column.numbers[-1]
    return bool(len(column.numbers) > 20 and lowest > highest / 4)


def is_zero_filled(columns: Iterable[Profile]) -> bool:
    """Whether a program seems to have written every missing number as 0."""
    numeric = [column for column in columns if column.is_numeric]
    return all(c.filled.all() for c in numeric) and sum(map(_has_impossible_zeros, numeric)) >= 2


def is_own_coding(column: Profile, meaning: Meaning | None) -> bool:
    """Whether bare numbers are a local code, such as stage 1 for IIIA, not the clinical scale."""
    if not column.is_whole or not all(label_key(label)[-1].isdecimal() for label in column.labels):
        return False
    codes = [n for n in column.numbers if n and n not in _MISSING_CODES]
    top = SCALES[meaning].top
    beyond = sum(column.share(code) for code in codes if code > top)
    if beyond >= 0.03 and beyond * column.count >= 3:
        return True
    if column.count < 50:
        return False
    if meaning == "stage":
        return max(codes, default=0) <= 2
    return meaning == "performance_status" and column.share(0) < 0.02


def _meaning(column: Profile, given: ColumnSpec) -> Meaning | None:
    candidates = names.meanings_of(column.name)
    for meaning in candidates:
        if meaning in ("stage", "t_stage") and set(column.labels) == {"0", "1"}:
            return None  # it marks one stage, as "Stage_III" does
        if meaning in SCALES:
            on_scale = [SCALES[meaning].parse(label) is not None for label in given.labels.values()]
            if any(on_scale) if given.labels else _on_scale(column, meaning):
                return meaning
            if meaning == "performance_status" and column.is_numeric and column.median >= 40:
                return "karnofsky"
        elif meaning in MEASURED:
            if column.is_numeric and _is_plausible(column, meaning):
                return meaning
        elif not column.is_numeric or (column.is_whole and _is_codes(column, meaning)):
            return meaning
    return None if candidates else _written_scale(column)


def _written_scale(column: Profile) -> Meaning | None:
    """Labels such as "T2a" and "ECOG 1" name their own scale, under a header that says nothing."""
    if len(column.labels) < 3 or len(column.name) > 12 or says(names.CODED, column.name):
        return None
    for meaning, written in _WRITTEN_SCALES.items():
        if all(re.match(written, label.lower()) for label in column.labels):
            return meaning if _on_scale(column, meaning) else None
    return None


def _on_scale(column: Profile, meaning: Meaning | None) -> bool:
    places = {label: SCALES[meaning].parse(label) for label in column.labels}
    fitting = sum(
        count
        for label, count in column.labels.items()
        if is_unassessed(label)
        or ((place := places[label]) is not None and (place < 13 or place in _MISSING_CODES))
    )
    return fitting >= 0.8 * column.count


def _is_plausible(column: Profile, meaning: Meaning) -> bool:
    if column.is_whole and column.numbers[-1] <= 5 and meaning not in ("fractions", "organ_dose"):
        return False  # a code for a group
    if (column.numbers < 0).sum() > max(4, 0.02 * len(column.numbers)):
        return False  # a logarithm, or a standardised value
    if natural_order(list(column.labels)[:13]):
        return False
    unit = _unit(column, meaning)
    limits = possible(meaning, unit)
    sizes = [column.median, column.median / 100] if unit == "Gy" else [column.median]
    lowest = 8 if meaning == "dose" else limits.low  # below that, it is the dose of one fraction
    return any(lowest <= size <= limits.high for size in sizes)


def _is_codes(column: Profile, meaning: Meaning | None) -> bool:
    if meaning == "histology":
        return len(column.numbers) <= MAX_LEVELS
    if says(names.COUNT, column.name) and meaning != "lobe":
        return False
    return (
        column.median < (20 if meaning in ("lobe", None) else 7)
        and len(column.numbers) <= _MAX_CODES
    )


def _kind(column: Profile, meaning: Meaning | None, ordered: bool, given: ColumnSpec) -> Kind:
    if meaning in SCALES or ordered:
        return "ordinal"
    if meaning in MEASURED:
        return "number"
    if meaning or given.labels or not column.is_numeric:
        return "category"
    if not column.is_whole or unit_named(column.name):
        return "number"
    codes = set(column.numbers.tolist()) - set(map(float, _missing_codes(column)))
    if says(names.GRADE, column.name) and codes <= set(range(6)):
        return "ordinal"
    if says(names.COUNT, column.name):
        return "number"
    coded = says(names.CODED, column.name) and _is_codes(column, None)
    return "category" if coded or codes <= {0, 1} or codes == {1, 2} else "number"


def _unit(column: Profile, meaning: Meaning | None) -> str:
    named = column.typed_unit or unit_named(column.name)
    if meaning == "organ_dose" and re.search(r"\bv \d", words(column.name)):
        return named if named in ("%", "cc") else ""
    if (
        meaning is None
        and named in ("years", "days")
        and column.median > 1900
        and not column.typed_unit
    ):
        return ""
    return usual_unit(meaning, named, column.median)


def _offset(column: Profile, meaning: Meaning | None) -> int | None:
    """1 where the codes run from 1 to one past the top of a scale that starts at 0."""
    past = SCALES[meaning].top + 1
    if meaning in ("t_stage", "stage") or not column.is_whole or column.share(0) >= 0.02:
        return None
    return 1 if column.share(past) and column.share(1) and not column.share(past + 1) else None


def _zero_is_missing(column: Profile, meaning: Meaning | None, zero_filled: bool) -> bool:
    if not column.is_numeric or not column.share(0):
        return False
    if says(names.NEVER_ZERO, column.name):
        return column.share(0) < 0.5 and len(column.numbers) > 5 and column.numbers[0] == 0
    if not zero_filled:
        return False
    if meaning in ("t_stage", "stage", "tumour_volume", "tumour_size"):
        return True
    return meaning in ("n_stage", "performance_status") and column.share(0) < 0.02


def _missing_codes(column: Profile) -> tuple[str, ...]:
    """Codes such as 999 and -1, where they lie far outside the other values."""
    codes = np.isin(column.numbers, _MISSING_CODES)
    if not column.is_numeric or not codes.any() or (~codes).sum() < 2:
        return ()
    rest = column.numbers[~codes]
    found = []
    for code in column.numbers[codes].tolist():
        if code == 9:
            apart = column.is_whole and rest[-1] <= 4 and not says(names.COUNT, column.name)
        elif code == -1:
            apart = rest[0] >= 0 and len(rest) > 5 and column.median > 10
        else:
            apart = code > 2.5 * rest[-1] if code > 0 else rest[0] >= 0 or code < 5 * rest[0]
        if apart:
            found.append(f"{code:.0f}")
    return tuple(found)


def _has_impossible_zeros(column: Profile) -> bool:
    if not column.is_numeric or not column.share(0):
        return False
    meaning = _meaning(column, ColumnSpec())
    return possible(meaning, _unit(column, meaning)).low > 0
