"""Whether two records with one id are one person. Unrelated files may number their patients alike.

The facts that both records hold are weighed by how seldom two people share them.
"""

import math
from collections.abc import Iterable, Mapping
from datetime import date

import numpy as np

from core.cohorts.cohort import Cohort
from core.cohorts.tables.cells import label_key
from core.cohorts.tables.dates import to_date
from core.surveillance.entry import Entry
from core.surveillance.held_inputs import to_held
from core.surveillance.sheet import SheetRow

Facts = Mapping[tuple[str, str], str | date]  # by kind and name

DATES = ("born", "first_fraction", "last_fraction")

_LEVEL, _WHOLE_NUMBER, _MEASUREMENT, _DATE_OR_NAME = 1, 2, 3, 5
_ENOUGH, _BEYOND_CHANCE = 5, 20


def same_person(ours: Facts, theirs: Facts, *, others: Iterable[tuple[Facts, Facts]] = ()) -> bool:
    """Enough agrees, and little differs. Records with nothing in common are not taken as one.

    Among hundreds of strangers a few pairs agree by chance. So unless very much agrees, half of
    `others` must agree too: the records of other ids that the same two sources share.
    """
    agrees, differs = _weigh(ours, theirs)
    if agrees < max(_ENOUGH, 3 * differs):
        return False
    return agrees >= _BEYOND_CHANCE or mostly_same(others)


def mostly_same(pairs: Iterable[tuple[Facts, Facts]]) -> bool:
    same = [same_person(*pair) for pair in pairs]
    return sum(same) >= len(same) / 2


def other_person(ours: Facts, theirs: Facts) -> bool:
    """More differs than a correction would explain, and little agrees."""
    agrees, differs = _weigh(ours, theirs)
    return differs >= 2 * _ENOUGH and differs > 2 * agrees


def dates_agree(row: SheetRow | Entry, entry: Entry) -> bool:
    """Whether two records share a date of birth or of treatment, and differ in none."""
    pairs = [(getattr(row, name), getattr(entry, name)) for name in DATES]
    compared = [ours == theirs for ours, theirs in pairs if ours and theirs]
    return bool(compared) and all(compared)


def entry_facts(entry: SheetRow | Entry) -> Facts:
    own = {("own", name): value for name in ("name", *DATES) if (value := getattr(entry, name))}
    return own | {("input", name): text for name, text in entry.inputs.items()}


def cohort_facts(cohort: Cohort, row: int) -> Facts:
    """Dose variables are left out: there are many, and at high doses most patients have zeros."""
    clinical = [place for place, variable in enumerate(cohort.variables) if not variable.dose]
    (inputs,) = to_held([cohort.variables[c] for c in clinical], cohort.values[[row]][:, clinical])
    days = {name: to_date(d[row]) for name, d in cohort.dates.items() if not np.isnan(d[row])}
    return entry_facts(
        SheetRow(
            0, "", first_fraction=days.get("start"), last_fraction=days.get("end"), inputs=inputs
        )
    )


def _weigh(ours: Facts, theirs: Facts) -> tuple[int, int]:
    """The weights of the facts that agree, and of those that differ."""
    agrees = differs = 0
    for key in ours.keys() & theirs.keys():
        weight = _DATE_OR_NAME if key[0] == "own" else _weight(_number(ours[key]))
        if _alike(ours[key], theirs[key]):
            agrees += weight
        else:
            differs += weight
    return agrees, differs


def _weight(number: float) -> int:
    if number % 1 > 0:
        return _MEASUREMENT
    return _WHOLE_NUMBER if abs(number) >= 10 else _LEVEL


def _alike(one: str | date, other: str | date) -> bool:
    return (
        one == other
        or math.isclose(_number(one), _number(other), rel_tol=1e-4)
        or (math.isnan(_number(one)) and label_key(str(one)) == label_key(str(other)))
    )


def _number(fact: str | date) -> float:
    try:
        return float(str(fact))
    except ValueError:
        return math.nan
