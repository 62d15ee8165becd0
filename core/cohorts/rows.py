"""Which rows are patients: repeats are collapsed, and doubtful rows are set aside and counted."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Ints
from core.cohorts.input_reading import Finding
from core.cohorts.tables.cells import fold, is_missing, label_key
from core.cohorts.tables.stacking import FILE_COLUMN
from core.cohorts.tables.table import Cells, Table
from core.cohorts.values import Fault

_SET_ASIDE = "Set aside"
_SHIFTED = Fault("shifted row", "more cells than the header, so its values are shifted", _SET_ASIDE)
_REPEAT = Fault("duplicate", "the same as an earlier row", "Counted once")
_SHARED = Fault("duplicate", "shares its id with a row that differs", _SET_ASIDE)
_NO_ID = Fault("no id", "no id", "Kept, under its row number")
_RENAMED = Fault(
    "duplicate", "its number is also used at another site", "Kept, with the site before its id"
)
_REASONS = {
    _SHIFTED: "More cells than the header",
    _REPEAT: "Repeats an earlier row",
    _SHARED: "Shares an id with a different row",
}


@dataclass(frozen=True)
class Patients:
    rows: Ints
    ids: list[str]
    set_aside: dict[str, int]
    findings: list[Finding]  # by row of the whole table
    shared_ids: list[str]


def find_patients(table: Table, id_column: str | None, site_column: str | None) -> Patients:
    ids = table.column(id_column) if id_column else [""] * len(table)
    unnamed = np.array(
        [not text or (not text[-1].isdecimal() and is_missing(text)) for text in ids]
    )
    shifted = np.isin(np.arange(len(table)), list(table.overlong))
    keys = Cells.of(map(fold, ids))
    suspects = ~shifted & (unnamed | (keys.counts[keys.codes] > 1))
    if not id_column and _repeats_by_chance(table):
        suspects[:] = False
    repeat = _repeats(table, suspects)
    renamed = np.zeros(len(table), bool)
    clashing = _clashing(ids, ~(shifted | repeat | unnamed))
    if table.origin and site_column:
        sites, files = table.column(site_column), table.origin.tolist()
        rows = [
            row
            for row in np.flatnonzero(clashing).tolist()
            if ids[row].isdecimal() and len(ids[row]) < 6
        ]
        places = Counter(
            key for row in rows for key in [(ids[row], 0, sites[row]), (ids[row], 1, files[row])]
        )
        for row in rows:
            if places[ids[row], 0, sites[row]] == places[ids[row], 1, files[row]] == 1:
                ids[row], renamed[row] = f"{sites[row]}/{ids[row]}", True
    shared = clashing & ~renamed
    kept = ~(shifted | repeat | shared)
    for row in np.flatnonzero(unnamed).tolist():
        origin = f"{table.origin.texts[table.origin.codes[row]]} " if table.origin else ""
        ids[row] = f"{origin}row {table.lines[row]}"
    marked = {_SHIFTED: shifted, _REPEAT: repeat, _SHARED: shared, _RENAMED: renamed}
    marked[_NO_ID] = unnamed & kept & bool(id_column)
    found = {
        fault: np.flatnonzero(marks).tolist() for fault, marks in marked.items() if marks.any()
    }
    return Patients(
        rows=np.flatnonzero(kept),
        ids=[ids[row] for row in np.flatnonzero(kept).tolist()],
        set_aside={
            _REASONS[fault]: len(rows) for fault, rows in found.items() if fault in _REASONS
        },
        findings=[Finding("", fault, rows) for fault, rows in found.items()],
        shared_ids=list(dict.fromkeys(ids[row] for row in found.get(_SHARED, []))),
    )


def _repeats(table: Table, suspects: Bools) -> Bools:
    """Rows that say the same as an earlier one, however it is spelt and whichever file it is in."""
    rows = np.flatnonzero(suspects)
    group = np.zeros(len(rows), np.int64)
    for name, cells in table.cells.items():
        if name != FILE_COLUMN and len(rows):
            own = cells.take(rows)
            own = own.rewrite(
                "" if is_missing(t) else t if t.isdecimal() else label_key(t) for t in own.texts
            )
            _, group, size = np.unique(
                group * len(own.texts) + own.codes, return_inverse=True, return_counts=True
            )
            rows, group = rows[size[group] > 1], group[size[group] > 1]
    repeat = np.zeros(len(table), bool)
    repeat[np.delete(rows, np.unique(group, return_index=True)[1])] = True
    return repeat


def _repeats_by_chance(table: Table) -> bool:
    """Whether two different patients could well have the same value in every column."""
    chances = [float(((cells.counts / len(table)) ** 2).sum()) for cells in table.cells.values()]
    return bool(np.prod(chances) * len(table) ** 2 > 0.001)


def _clashing(ids: list[str], among: Bools) -> Bools:
    keys = Cells.of(map(fold, ids))
    return among & (np.bincount(keys.codes[among], minlength=len(keys.texts))[keys.codes] > 1)
