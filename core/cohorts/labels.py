"""The labels of categories, and which spellings are the same label."""

import re

from core.cohorts.tables.cells import fold, label_key, parse_yes_no
from core.cohorts.variable import Meaning

_SYNONYMS: dict[Meaning | None, dict[str, str]] = {
    "sex": {
        "Female": "f|v|w|female|woman|vrouw(elijk)?|weiblich|frau",
        "Male": "m|male|man|mann(elijk)?|m(ä|ae)nnlich",
    },
    "smoking": {
        "Never": "(never|non)(smoker|smoked)?|nooit(gerookt)?|nietroker|nie|(nie|nicht)raucher",
        "Former": "(ex|former|past|previous)(smoker|roker|raucher)?|quit|stopped|gestopt|ehemalig",
        "Current": "(current|active)(smoker)?|huidig|aktiv",
        "Ever": "ever(smoker|smoked)?|ooit",
    },
}
_ORDERS = (
    ("none", "mild", "moderate", "severe"),
    ("none", "low", "intermediate", "medium", "moderate", "high", "veryhigh"),
    ("well", "moderate", "poor", "undifferentiated"),
)
_BAND = re.compile(
    r"([<>≤≥]?)=? ?(\d+(?:[.,]\d+)?) ?%?(?: ?(?:-|–|to) ?<? ?\d+(?:[.,]\d+)?|\+)?"
    r" ?(?:%|[cm]m|years)?"
)
_BOUND = re.compile(r"[-–<>≤≥+]|to")
_GRADE = re.compile(r"(?:g|gr\.?|grade|graad|grad)? ?(\d|iv|v|i{1,3})(?:[.,]0+)?(?: [a-z(].*)?")


def standard_label(text: str, meaning: Meaning | None) -> str:
    """ "M", "man" and "männlich" are all "Male". Other texts stay as they are."""
    key = label_key(text)
    synonyms = _SYNONYMS.get(meaning, {})
    return next((label for label, spelt in synonyms.items() if re.fullmatch(spelt, key)), text)


def yes_no_label(text: str) -> str:
    answer = parse_yes_no(text)
    return text if answer is None else "Yes" if answer else "No"


def parse_grade(text: str) -> float | None:
    """ "2", "G2" and "Grade II" are 2, and "None" is 0."""
    if found := _GRADE.fullmatch(fold(text)):
        grade = found[1]
        return float(grade if grade.isdecimal() else ["i", "ii", "iii", "iv", "v"].index(grade) + 1)
    return 0.0 if parse_yes_no(text) is False else None


def natural_order(labels: list[str]) -> list[str] | None:
    """The labels from least to most, if they are bands such as "20-50", or degrees."""
    if len(labels) < 3:
        return None
    bands = {label: found for label in labels if (found := _BAND.fullmatch(fold(label)))}
    if (
        len(bands) == len(labels)
        and sum(bool(_BOUND.search(label)) for label in labels) > len(labels) / 2
    ):
        side = {"<": -1, "≤": -1, "": 0, ">": 1, "≥": 1}
        return sorted(
            bands, key=lambda b: (float(bands[b][2].replace(",", ".")), side[bands[b][1]])
        )
    if all(re.match(r"(g|grade) ?\d\b", fold(label)) for label in labels):
        return sorted(labels, key=lambda label: parse_grade(label) or 0)
    for order in _ORDERS:
        if all(label_key(label) in order for label in labels):
            places = {label: order.index(label_key(label)) for label in labels}
            return sorted(labels, key=places.__getitem__)
    return None


def sort_labels(labels: list[str]) -> list[str]:
    """Alphabetically, with whole numbers in their order."""
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda n: n[0].zfill(12), fold(label)))
