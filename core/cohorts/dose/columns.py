"""What a column's name says about an organ's dose: `Thyroid_V30`, `MLD`, `Heart mean (cGy)`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from core.dose.organs import organ_key

UNNAMED_ORGAN = "organ"

ColumnKind = Literal["v", "mean", "geud", "statistic", "spared", "size"]

_ORGANS = re.compile(
    r"lung|heart|o?esophag|thyroid|pituitar|sella|parotid|cord|brainstem|larynx|constrictor"
    r"|cochlea|mandible|liver|kidney|rectum|rectal|bladder|bowel|stomach|trachea|bronch|plexus"
)
_NUMBER = r"(\d+(?:\.\d+)?)"
_STATISTICS: tuple[tuple[ColumnKind, str], ...] = (
    ("spared", r"vs ?\d+"),
    ("statistic", r"v\d+ \d+"),  # a band of doses: V30_60
    ("v", rf"v ?{_NUMBER}(?: ?gy)?"),
    ("geud", rf"g? ?eud(?: a)? ?{_NUMBER}?"),
    ("mean", r"d? ?mean|average|avg"),
    ("statistic", r"d? ?(?:min|max)(?:imum)?|modal|median|d\d+(?:\.\d+)?(?:cc)?"),
    ("size", r"sphere"),
)
_UNITS = {"gy": "Gy", "cgy": "cGy", "%": "%", "pct": "%", "percent": "%"}
_UNITS |= dict.fromkeys(["cc", "ccm", "cm3", "cm³", "ml"], "cc")
_ABBREVIATIONS = {"mld": "mean lung dose", "mhd": "mean heart dose"}
_ABBREVIATIONS |= {"meanlungdose": "mean lung dose", "meanheartdose": "mean heart dose"}
_FILLERS = {"dose", "in", "to", "of", "file"}
_CONVERTED = {"eqd2", "ntd", "bed"}


@dataclass(frozen=True)
class DoseColumn:
    organ: str
    kind: ColumnKind
    parameter: float | None = None  # the x of Vx in Gy, or gEUD's exponent
    unit: str = ""  # where the name gives one
    converted: bool = False  # the name says that it is not physical dose
    certain: bool = True  # false where only the other columns can show that it is a dose


@lru_cache(maxsize=8192)
def parse_dose_column(name: str) -> DoseColumn | None:
    """A dose statistic of an organ, or None. A bare `V12` is not certain: R names columns so."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", name[:100]).casefold()
    words = re.findall(r"%|(?:[^\W_]|(?<=\d)\.(?=\d))+", spaced)
    words = " ".join(_ABBREVIATIONS.get(word, word) for word in words).split()
    text = " ".join(word for word in words if word not in _UNITS and word not in _CONVERTED)
    for kind, pattern in _STATISTICS:
        if found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", text):
            rest = (text[: found.start()] + " " + text[found.end() :]).split()
            unit = next((_UNITS[word] for word in words if word in _UNITS), "")
            named = " ".join(word for word in dict.fromkeys(rest) if word not in _FILLERS)
            organ = organ_key(named) or UNNAMED_ORGAN
            certain = bool(_ORGANS.search(organ)) or (kind == "v" and "gy" in spaced)
            dose_stated = "dose" in rest or unit in ("Gy", "cGy") or found[0].startswith("d")
            if kind in ("mean", "statistic") and not (dose_stated or _is_plain_organ(organ)):
                return None
            if not certain and kind not in ("v", "spared", "geud"):
                return None
            parameter = float(found[1]) if found.groups() and found[1] else None
            converted = not _CONVERTED.isdisjoint(words)
            return DoseColumn(organ, kind, parameter, unit, converted, certain or kind == "geud")
    return None


def organ_dose_columns(names: Iterable[str]) -> set[str]:
    """The columns that rise with an organ's dose. A spared volume and a size do not."""
    parsed = {name: column for name in names if (column := parse_dose_column(name))}
    numbered = {c.organ for c in parsed.values() if c.kind == "v" and c.parameter in (1, 2, 3)}
    return {
        name
        for name, column in parsed.items()
        if column.kind not in ("spared", "size")
        and (column.certain or (column.organ not in numbered and (column.parameter or 0) >= 5))
    }


def _is_plain_organ(organ: str) -> bool:
    """`Thyroid_mean` is a dose; `mean heart rate` and `lung density mean` are not."""
    sides = {"l", "r", "lt", "rt", "left", "right", "ipsi", "contra", "spinal"}
    return all(_ORGANS.match(word) or word in sides for word in organ.split())
