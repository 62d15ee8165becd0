"""The ordered clinical scales, in the spellings that people use."""

import re
from dataclasses import dataclass

from core.cohorts.tables.cells import fold
from core.cohorts.variable import Level, Meaning

_ROMAN = ("0", "I", "II", "III", "IV")
_SUBSTAGES = {"a": 0.2, "b": 0.4, "c": 0.6}
_UNASSESSED = re.compile(r"(stage |y?[cp]?[tnm] ?)?x|unk(nown)? stage|unstaged")


@dataclass(frozen=True)
class Scale:
    prefix: str
    top: int
    pattern: re.Pattern[str]

    def levels(self, *, substages: bool = False) -> tuple[Level, ...]:
        if self.prefix != "Stage ":
            return tuple(Level(float(n), f"{self.prefix}{n}") for n in range(self.top + 1))
        steps = {"": 0.0, **_SUBSTAGES} if substages else {"": 0.0}
        return tuple(
            Level(number + step, f"Stage {roman}{letter.upper()}")
            for number, roman in enumerate(_ROMAN)
            for letter, step in steps.items()
            if number or not letter
        )

    def parse(self, text: str) -> float | None:
        """The place on the scale, or beyond it. T2a is 2, Tis is 0 and "ECOG 0-1" the worse, 1."""
        found = self.pattern.fullmatch(fold(text))
        if not found:
            return None
        place = found["place"]
        if self.prefix != "Stage ":
            return float(place) if place.isdecimal() else 0.0
        number = int(place) if place.isdecimal() else _ROMAN.index(place.upper())
        return number + _SUBSTAGES.get(found["letter"], 0.0)


def _tnm(letter: str, top: int) -> Scale:
    place = r"\d{1,3}|is|a" if letter == "t" else r"\d{1,3}"
    pattern = rf"(?:y?[cpr]? ?{letter}[ -]?)?(?P<place>{place})(?:[.,]0+)?"
    pattern += r" ?(?:[a-d]\d?|mic?|nos)?(?: ?\(.*\))?"
    return Scale(letter.upper(), top, re.compile(pattern))


SCALES: dict[Meaning | None, Scale] = {
    "t_stage": _tnm("t", 4),
    "n_stage": _tnm("n", 3),
    "m_stage": _tnm("m", 1),
    "stage": Scale(
        "Stage ",
        4,
        re.compile(
            r"(?:(?:ajcc|uicc|stage|stadium|st\.?) ?){0,2}[cp]?"
            r"(?P<place>iv|i{1,3}|\d{1,3})(?:[.,]0+)?"
            r"[ -]?(?:(?P<letter>[abc])\d?)?(?: ?\(.*\))?"
        ),
    ),
    "performance_status": Scale(
        "PS ",
        4,
        re.compile(
            r"(?:(?:ecog|who|ps|zubrod|pt|grade)[-:= ]{0,3}){0,3}(?:\d ?(?:[-–/]|to) ?)?"
            r"(?P<place>\d{1,3})(?:[.,]0+)?(?: ?[-:=(] ?[a-z].*)?"
        ),
    ),
}


def is_unassessed(text: str) -> bool:
    """TX, NX and MX say that the stage is unknown."""
    return _UNASSESSED.fullmatch(fold(text)) is not None
