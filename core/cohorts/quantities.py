"""Units, and the values that a clinical measurement can take."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from core.cohorts.proposal.names import words
from core.cohorts.variable import Meaning

TimeUnit = Literal["days", "weeks", "months", "years"]

DAYS_IN: dict[TimeUnit, float] = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}

_SPELLINGS = {
    "%": "%|pct|pc|percent|procent|prozent|pred|predicted|pp",
    "cGy": "cgy",
    "Gy": "gy|gray",
    "cc": "cc|ml|cm ?3|ccm",
    "mm³": "mm ?3(?! d)",
    "L": "l|lit(re|er)s?",
    "mm": "mm",
    "cm": "cm",
    "m": "m",
    "kg/m²": "kg[ /]m ?2",
    "kg": "kg",
    "lb": "lbs?|pounds",
    "days": "d|days?|dagen|tagen?",
    "weeks": "w|wks?|weeks?|weken|wochen",
    "months": "mos?|mths?|months?|mnd|maanden|monate?n?",
    "years": "y|yrs?|years?|jaar|jaren|jahre?n?",
    "fractions": "fx|fr|fractions?",
}
_SIZES = [
    {"Gy": 1.0, "cGy": 0.01},
    {"cc": 1.0, "mm³": 0.001, "L": 1000.0},
    {"mm": 1.0, "cm": 10.0, "m": 1000.0},
    {"kg": 1.0, "lb": 0.45359237},
    {str(unit): days for unit, days in DAYS_IN.items()},
]


@dataclass(frozen=True)
class Range:
    low: float = -math.inf
    high: float = math.inf


_RANGES: dict[tuple[Meaning | None, str], Range] = {
    ("age", "years"): Range(0.01, 120),
    ("bmi", "kg/m²"): Range(8, 90),
    ("weight", "kg"): Range(2, 350),
    ("fev1", "%"): Range(8, 220),
    ("fev1", "L"): Range(0.1, 8),
    ("fev1", "of predicted"): Range(0.08, 2.2),
    ("dlco", "%"): Range(5, 220),
    ("dlco", "of predicted"): Range(0.05, 2.2),
    ("dlco", ""): Range(0.05, 60),
    ("dose", "Gy"): Range(1, 200),
    ("bed", "Gy"): Range(1, 500),
    ("fractions", ""): Range(1, 90),
    ("pack_years", ""): Range(0, 400),
    ("karnofsky", ""): Range(10, 100),
    ("suv", ""): Range(0, 200),
    ("tumour_size", "mm"): Range(0, 400),
    ("tumour_volume", "cc"): Range(0, 20_000),
    ("organ_dose", "Gy"): Range(0, 200),
    ("organ_dose", "%"): Range(0, 100.5),
    ("organ_dose", ""): Range(0),
}
MEASURED = {meaning for meaning, _ in _RANGES}


def possible(meaning: Meaning | None, unit: str) -> Range:
    for (known, known_unit), limits in _RANGES.items():
        if known == meaning and (size := factor(known_unit, unit)):
            return Range(limits.low * size, limits.high * size)
    return Range()


def factor(unit: str, wanted: str) -> float | None:
    """What turns a value in `unit` into one in `wanted`."""
    if unit == wanted:
        return 1.0
    return next((s[unit] / s[wanted] for s in _SIZES if unit in s and wanted in s), None)


def unit_typed(text: str) -> str:
    return next((u for u, spelt in _SPELLINGS.items() if re.fullmatch(spelt, text.lower())), text)


def is_unit(text: str) -> bool:
    """A single letter after a number could be anything, as in 3D."""
    return unit_typed(text) in _SPELLINGS and (len(text) > 1 or text == "%")


@lru_cache(maxsize=20_000)
def unit_named(name: str) -> str:
    """The unit in a header. A single letter could be anything, so counts only in brackets."""
    if bracketed := re.search(r"(?i)[(\[]([dwyl])[)\]]", name):
        return unit_typed(bracketed[1])
    spaced = re.sub(r"(?<=[a-z]{2})(?=(day|week|month|year)s?\b)", " ", words(name))
    for unit, spelt in _SPELLINGS.items():
        found = re.finditer(rf"(?<![^ ])({spelt})(?![^ ])", spaced)
        if unit != "fractions" and any(is_unit(match[0]) for match in found):
            return unit
    return ""


def usual_unit(meaning: Meaning | None, named: str, median: float) -> str:
    """A measurement's unit, from its header or else its size. Prescribed doses are kept in Gy."""
    match meaning:
        case "dose" | "bed":
            return "Gy"
        case "age":
            return "years"
        case "bmi":
            return "kg/m²"
        case "fractions" | "pack_years" | "karnofsky" | "suv":
            return ""
        case "fev1" | "dlco" if median < 1.2 and named != "L":
            return "of predicted"
        case "fev1":
            return "L" if median < 8 else "%" if median < 300 else "cc"
        case "dlco":
            return "%" if named == "%" or median > 35 else ""
        case "weight":
            return named or ("lb" if median > 125 else "kg")
        case "tumour_size":
            return named or ("cm" if median < 9 else "mm")
        case "tumour_volume":
            return named or ("mm³" if median > 3000 else "cc")
    return named
