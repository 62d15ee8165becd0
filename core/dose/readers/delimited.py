"""Exports that are one table: PlanIQ, SlicerRT, and a plain CSV with units in its titles."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

import numpy as np

from core.arrays import Floats
from core.dose.exported import Listed, exported_plan
from core.dose.organs import recognise
from core.dose.plan import UNNAMED, Plan, Structure
from core.dose.readers.columns import MOST_STRUCTURES, cumulative, to_gy
from core.errors import InputError

_DOSE = re.compile(r"(.*?)[ _]?(?:relative |absolute )?dose[ _]?[\[(]? ?(c?gy|%) ?[\])]?", re.I)
_VOLUME = re.compile(
    r"(.*?)[ _]?(?:(?:relative |absolute )?volume|value)?[ _]?[\[(]? ?"
    r"(%|(?<![a-z])(?:ccm?|cm\^?[3³]|ml))(?: of (\d{1,9}(?:[.,]\d+)?) cc)? ?[\])]?",
    re.I,
)
_MOST_LINES_ABOVE = 30
_MOST_CELLS = 2_000_000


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
    """Each volume column goes with the dose column of its pair, or else the only one."""
    above, titles, rows = _cells(text, layout)
    doses = {i: found for i, title in enumerate(titles) if (found := _DOSE.fullmatch(title))}
    volumes = {
        i: found for i, t in enumerate(titles) if i not in doses and (found := _VOLUME.fullmatch(t))
    }
    doses = {i: found for i, found in doses.items() if found[2] != "%"} or doses
    if not doses or not volumes:
        raise InputError("its titles do not pair doses with volumes. Export it again, unedited.")
    doses_first = min(doses) < min(volumes)
    labels = _labels(above, list(doses)) if len(doses) > 1 else {}

    def read(name: str, place: int, column: int) -> Structure:
        pairs, title = _numbers(name, rows, (place, column), layout.separator), volumes[column]
        dose_gy = to_gy(pairs[:, 0], doses[place][2], prescription_gy)
        structure = cumulative(name, dose_gy, pairs[:, 1], in_cc=title[2] != "%")
        return structure.with_volume(float((title[3] or "0").replace(",", ".")))

    structures = []
    for column, volume in volumes.items():
        before = max((i for i in doses if i < column), default=min(doses))
        place = before if doses_first else min((i for i in doses if i > column), default=before)
        name = volume[1] or doses[place][1] or labels.get(place, UNNAMED)
        if any(column < len(row) and row[column].strip() for row in rows):
            structures.append(Listed(name, partial(read, name, place, column)))
    plan = exported_plan(file, structures)
    return [_named_by_file(plan) if plan.names == (UNNAMED,) else plan]


def _cells(text: str, layout: Layout) -> tuple[list[list[str]], list[str], list[list[str]]]:
    """The rows above the titles, the titles, and the rows below them that are not blank."""
    too_large = InputError("it is far larger than a DVH. Export fewer structures or coarser steps.")
    *lines, body = text.split("\n", layout.line)
    if text.count(layout.separator) + text.count("\n") > _MOST_CELLS:
        raise too_large
    try:
        first, *rows = csv.reader(io.StringIO(body), delimiter=layout.separator)
        above = list(csv.reader(lines, delimiter=layout.separator))
    except csv.Error as error:
        raise InputError("its quotation marks do not pair up. Export it again.") from error
    if len(first) > 2 * MOST_STRUCTURES or len(first) * len(rows) > _MOST_CELLS:
        raise too_large
    titles = [_tidy(cell) for cell in first]
    width = max((i + 1 for i, title in enumerate(titles) if title), default=0)
    if any("".join(row[width:]).strip() for row in rows):
        raise InputError(
            "some rows have more cells than there are titles. If commas mark its decimals, "
            "save it with semicolons between the cells."
        )
    return above, titles, [row for row in rows if "".join(row).strip()]


def _labels(above: list[list[str]], columns: list[int]) -> dict[int, str]:
    """PlanIQ's names: the nearest row that has a different one over each dose column."""
    for row in reversed(above):
        labels = {column: _tidy(row[column]) for column in columns if column < len(row)}
        if len(set(labels.values()) - {""}) == len(columns):
            return labels
    return {}


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:200]).split())


def _named_by_file(plan: Plan) -> Plan:
    """A curve with no name in the file takes the organ that the file's name gives."""
    path = PurePosixPath(plan.file)
    words = list(re.finditer(r"[^\W_]+", path.stem))[-20:]
    for length in (3, 2, 1):
        for first, last in zip(words, words[length - 1 :], strict=False):
            name = path.stem[first.start() : last.end()]
            if recognise(name) and not last[0].isdecimal():
                rest = (path.stem[: first.start()] + path.stem[last.end() + 1 :]).strip("_-. ")
                named = exported_plan(plan.file, [Listed(name, partial(plan.structure, UNNAMED))])
                return replace(named, shared_name=str(path.parent / rest))
    return plan


def _numbers(name: str, rows: list[list[str]], columns: tuple[int, int], separator: str) -> Floats:
    """A structure's rows. In a wide table, a short curve is padded with empty cells."""
    pairs = [[row[i].strip() if i < len(row) else "" for i in columns] for row in rows]
    while pairs and not pairs[-1][1]:
        pairs.pop()
    return np.array([[_number(name, cell, separator) for cell in pair] for pair in pairs])


def _number(name: str, cell: str, separator: str) -> float:
    try:
        return float((cell if separator == "," else cell.replace(",", ".")).removesuffix("%"))
    except ValueError:
        raise InputError(
            f"the rows of {name} hold '{cell[:12]}' where a number belongs. Remove any notes, "
            "blanks and thousands separators, or export it again."
        ) from None
