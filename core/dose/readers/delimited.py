"""Exports that are one table: PlanIQ, SlicerRT, and a plain CSV with units in its titles."""

import csv
import io
import re
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath

import numpy as np

from core.arrays import Floats
from core.dose.organs import recognise
from core.dose.plan import UNNAMED, Plan, exported_plan
from core.dose.readers.columns import MOST_STRUCTURES, cumulative, to_gy
from core.errors import InputError

_DOSE = re.compile(r"(.*?)[ _]?(?:relative |absolute )?dose[ _]?[\[(]? ?(c?gy|%) ?[\])]?", re.I)
_VOLUME = re.compile(
    r"(.*?)[ _]?(?:(?:relative |absolute )?volume|value)?[ _]?[\[(]? ?"
    r"(%|(?<![a-z])(?:ccm?|cm\^?[3³]|ml))(?: of (\d{1,9}(?:[.,]\d+)?) cc)? ?[\])]?",
    re.I,
)
_MOST_LINES_ABOVE = 30
_MOST_CELLS = 5_000_000


@dataclass(frozen=True)
class Layout:
    separator: str
    line: int  # of the titles


def find_layout(text: str) -> Layout | None:
    for number, line in enumerate(islice(io.StringIO(text[:1_000_000]), _MOST_LINES_ABOVE)):
        for separator in "\t;,":
            titles = [_tidy(cell.strip().strip('"')) for cell in line.split(separator, 20)[:20]]
            volumes = [t for t in titles if _VOLUME.fullmatch(t) and not _DOSE.fullmatch(t)]
            if volumes and any(map(_DOSE.fullmatch, titles)):
                return Layout(separator, number)
    return None


def read_delimited(
    file: str, text: str, layout: Layout, prescription_gy: float | None
) -> list[Plan]:
    """Each volume column goes with the nearest dose column to its left, or else the only one."""
    *above, body = text.split("\n", layout.line)
    if body.count(layout.separator) + body.count("\n") > _MOST_CELLS:
        raise InputError("it is far larger than a DVH. Export fewer structures or coarser steps.")
    try:
        first, *rows = csv.reader(io.StringIO(body), delimiter=layout.separator)
        labels = next(csv.reader(above[-1:], delimiter=layout.separator), [])
    except csv.Error as error:
        raise InputError("its quotation marks do not pair up. Export it again.") from error
    titles = [_tidy(cell) for cell in first]
    rows = [row for row in rows if "".join(row).strip()]
    if len(titles) > 2 * MOST_STRUCTURES or len(titles) * len(rows) > _MOST_CELLS:
        raise InputError("it is far larger than a DVH. Export fewer structures or coarser steps.")
    width = max((i + 1 for i, title in enumerate(titles) if title), default=0)
    if any("".join(row[width:]).strip() for row in rows):
        raise InputError(
            "some rows have more cells than there are titles. If commas mark its decimals, "
            "save it with semicolons between the cells."
        )
    doses = {i: found for i, title in enumerate(titles) if (found := _DOSE.fullmatch(title))}
    volumes = {
        i: found for i, t in enumerate(titles) if i not in doses and (found := _VOLUME.fullmatch(t))
    }
    structures = []
    for column, volume in volumes.items():
        place = max((i for i in doses if i < column), default=min(doses, default=None))
        if place is None:
            break
        label = labels[place] if len(doses) > 1 and place < len(labels) else ""
        name = volume[1] or doses[place][1] or _tidy(label) or UNNAMED
        pairs = _numbers(name, rows, (place, column), layout.separator)
        if len(pairs):
            dose_gy = to_gy(pairs[:, 0], doses[place][2], prescription_gy)
            found = cumulative(name, dose_gy, pairs[:, 1], in_cc=volume[2] != "%")
            structures.append(found.with_volume(_number(volume[3] or "0", ";")))
    plan = exported_plan(file, structures)
    return [_named_by_file(plan) if plan.names == (UNNAMED,) else plan]


def _tidy(cell: str) -> str:
    return " ".join(cell[:200].split())


def _named_by_file(plan: Plan) -> Plan:
    """A curve with no name in the file takes the organ that the file's name gives."""
    path = PurePosixPath(plan.file)
    words = list(re.finditer(r"[^\W_]+", path.stem))[-20:]
    for length in (3, 2, 1):
        for first, last in zip(words, words[length - 1 :], strict=False):
            name = path.stem[first.start() : last.end()]
            if recognise(name) and not last[0].isdecimal():
                rest = (path.stem[: first.start()] + path.stem[last.end() + 1 :]).strip("_-. ")
                structure = replace(plan.structure(UNNAMED), name=name)
                named = exported_plan(plan.file, [structure])
                return replace(named, shared_name=str(path.parent / rest))
    return plan


def _numbers(name: str, rows: list[list[str]], columns: tuple[int, int], separator: str) -> Floats:
    """A structure's rows. In a wide table, a short curve is padded with empty cells."""
    pairs = [[row[i].strip() if i < len(row) else "" for i in columns] for row in rows]
    while pairs and not pairs[-1][1]:
        pairs.pop()
    try:
        return np.array([[_number(cell, separator) for cell in pair] for pair in pairs])
    except ValueError as error:
        raise InputError(
            f"the rows of {name} hold a blank, or something that is not a number. Remove any "
            "notes and thousands separators, or export it again."
        ) from error


def _number(cell: str, separator: str) -> float:
    return float((cell if separator == "," else cell.replace(",", ".")).removesuffix("%"))
