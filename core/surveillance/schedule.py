"""When scans fall due, counted from the last fraction."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats
from core.cohorts.quantities import DAYS_IN
from core.errors import InputError

DAYS_A_MONTH = DAYS_IN["months"]
LAST_MONTH = 120


@dataclass(frozen=True)
class Schedule:
    name: str
    months: tuple[int, ...]  # rising; follow-up ends with the last

    @property
    def days(self) -> Floats:
        return np.array([round(month * DAYS_A_MONTH) for month in self.months], float)

    @property
    def written(self) -> str:
        return ", ".join(map(str, self.months))

    @property
    def shortest_gap_days(self) -> float:
        return float(np.diff(self.days, prepend=0).min())

    def is_lighter_than(self, other: "Schedule") -> bool:
        """Whether there is a month by which this schedule has given fewer scans than the other."""
        pairs = zip(self.months, other.months, strict=False)
        return len(self.months) < len(other.months) or any(ours > theirs for ours, theirs in pairs)


ASCO = Schedule("ASCO 2020", (6, 12, 18, 24, 36, 48, 60))
AFTER_SABR = Schedule("Consensus after SABR", (3, 6, 12, 18, 24, 36, 48, 60))
INTENSIVE = Schedule("Every 3 months for 2 years", (3, 6, 9, 12, 15, 18, 21, 24, 36, 48, 60))
STANDARD_SCHEDULES = (ASCO, AFTER_SABR, INTENSIVE)


def parse_schedule(text: str, *, name: str = "") -> Schedule:
    """From a list of months such as "3, 6, 12". A standard schedule is known by its months."""
    parts = re.findall(r"[^,;\s]+", text)
    if not parts or not all(re.fullmatch(r"\d{1,3}", part) for part in parts):
        raise InputError(
            f'Cannot read "{text}" as a schedule. List whole months after the last fraction, '
            'such as "3, 6, 12, 18, 24".'
        )
    months = tuple(int(part) for part in parts)
    if any(a >= b for a, b in pairwise((0, *months, LAST_MONTH + 1))):
        raise InputError(
            f'The months in "{text}" must rise, from 1 to at most {LAST_MONTH}. Correct the list.'
        )
    standard = next((s.name for s in STANDARD_SCHEDULES if s.months == months), "Local schedule")
    return Schedule(name.strip() or standard, months)
