"""Find the table among a sheet's rows: below titles, beside margins and above totals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from core.arrays import Ints32
from core.cohorts.tables.cells import fold
from core.cohorts.tables.table import Cells, Table
from core.errors import InputError

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 1_048_576, 5_000, 60_000_000

Row = tuple[int, list[str]]  # its number in the file, and its cells

_HEAD_ROWS, _CHUNK_CELLS = 50, 200_000
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u00a0\u202f\t\r\n\0 "
_FIGURE = re.compile(r"[-+]?[\d.,/: -]*\d[\d.,/: %-]*")
_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totaal|sum|summe|gesamt|mean|average|median|gemiddelde?|mittelwert)"
    r"\b[^\d]*(\d.*)?|\(?\d+ rows?\b.*"
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|%( pred.*)?|c?gy|[cm]m3?|cc|m?l|kg|days|weeks|months|years|yrs|-"
    r"|[^\W\d]+(/[^\W\d]+2?)+"  # g/dL, kg/m2, Y/N, dd/mm/yyyy
)


def find_table(name: str, rows: Iterator[Row], *, separator: str = "") -> Table:
    filled = (row for row in rows if "".join(row[1]).strip(_INVISIBLE))
    head = list(islice(filled, _HEAD_ROWS))
    if not head:
        raise InputError(f"{name} is empty. Give it a header row, then one row for each patient.")
    start = _header_row(name, [cells for _, cells in head])
    header = [" ".join(cell.strip(_INVISIBLE).split()) for cell in head[start][1]]
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns. Remove those not needed.")
    body = _Body(name, head[start][1])
    rest = chain(head[start + 1 :], filled)
    while chunk := list(islice(rest, _CHUNK_CELLS // len(header))):
        body.add(chunk)
    cells = _named(header, body.columns())
    notes = body.notes()
    if not body.lines:
        raise InputError(f"{name} has no rows below its header. Add one row for each patient.")
    return Table(name, cells, np.array(body.lines), separator, frozenset(body.overlong), notes)


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split it into smaller files.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} has more than {MAX_CELLS:,} cells. Split it into smaller files.")


@dataclass
class _Body:
    """Takes rows a chunk at a time, so that repeated texts are held once."""

    name: str
    header: list[str]
    lines: list[int] = field(default_factory=list)
    overlong: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._seen: list[dict[str, int]] = [{} for _ in self.header]
        self._codes: list[list[Ints32]] = [[] for _ in self.header]
        self._last_lead = ""
        self._first = next(i for i, cell in enumerate(self.header) if cell.strip(_INVISIBLE))

    def add(self, chunk: Sequence[Row]) -> None:
        width, kept = len(self.header), []
        for line, cells in chunk:
            given = len(cells)
            if given < width:
                cells = cells + [""] * (width - given)
            if self._is_not_a_patient(cells):
                self.passed_over.append(line)
                continue
            if given < width:
                self.short.append(line)
            elif given > width and "".join(cells[width:]).strip():
                self.overlong.append(len(self.lines))
            self.lines.append(line)
            self._last_lead = cells[self._first]
            kept.append(cells[:width] if given > width else cells)
        check_size(self.name, len(self.lines), width)
        for seen, codes, column in zip(
            self._seen, self._codes, zip(*kept, strict=True), strict=False
        ):
            codes.append(np.array([seen.setdefault(cell, len(seen)) for cell in column], np.int32))

    def columns(self) -> Iterator[Cells]:
        for seen, codes in zip(self._seen, self._codes, strict=True):
            cells = Cells(list(seen), np.concatenate([np.empty(0, np.int32), *codes]))
            seen.clear()
            clean = [text.strip(_INVISIBLE) for text in cells.texts]
            if '="' in "".join(clean[:5]):  # how exports keep leading zeros from a spreadsheet
                clean = [re.sub(r'^="([^"]*)"$', r"\1", text) for text in clean]
            yield cells if clean == cells.texts else cells.rewrite(clean)

    def notes(self) -> tuple[str, ...]:
        found = {
            "Passed over as a total, a note, units or a repeated header": self.passed_over,
            "Fewer cells than the header, so the last columns were read as blank": self.short,
        }
        return tuple(
            f"{what}: row {', '.join(map(str, lines[:10]))}"
            f"{f' and {len(lines) - 10:,} more' if len(lines) > 10 else ''} of {self.name}."
            for what, lines in found.items()
            if lines
        )

    def _is_not_a_patient(self, cells: list[str]) -> bool:
        lead = cells[self._first].strip()
        if lead == self.header[self._first].strip():
            return [cell.strip() for cell in cells] == [cell.strip() for cell in self.header]
        if lead[-1:].isdigit() and " " not in lead:
            return False
        filled = [fold(cell) for cell in cells if cell.strip()]
        if not any(map(str.isalnum, "".join(filled))):
            return True
        if not self.lines and all(map(_UNIT.fullmatch, filled)):
            return True
        if len(filled) == 1 and len(self.header) > 1 and filled[0].count(" ") >= 2:
            return not lead or _form(lead) != _form(self._last_lead)  # an id is like the last one
        return bool(_SUMMARY.fullmatch(filled[0])) and all(map(_FIGURE.fullmatch, filled[1:]))


def _form(text: str) -> str:
    """The same for "RX 12 A" and "LU 345 B"."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text.strip()))


def _header_row(name: str, rows: Sequence[list[str]]) -> int:
    """The first row about as full of words as any. Titles have few, and data has figures."""
    filled = [[cell.strip() for cell in row[: MAX_COLUMNS + 1] if cell.strip()] for row in rows]
    figures = [sum(len(c) < 40 and bool(_FIGURE.fullmatch(c)) for c in row) for row in filled]
    words = [len(row) - count for row, count in zip(filled, figures, strict=True)]
    usual = float(np.median([len(row) for row in filled]))
    enough = max(0.7 * max(words), min(0.5 * usual, max(words)))
    start = next(i for i, count in enumerate(words) if count >= enough)
    # A row of group titles, or a wordy title, can stand above the header itself.
    for below in range(start + 1, min(start + 4, len(rows) - 1)):
        if len(filled[below]) >= usual and figures[below]:
            break
        if words[below] > words[start] and not figures[below] and any(figures[below + 1 :]):
            start = below
    like_the_rest = 0 < max(figures[start + 1 :], default=0) <= figures[start]
    if like_the_rest or not words[start]:
        raise InputError(
            f"{name} has no header row. Put the columns' names above the first patient."
        )
    return start


def _named(header: Sequence[str], columns: Iterator[Cells]) -> dict[str, Cells]:
    named: dict[str, Cells] = {}
    for place, (name, cells) in enumerate(zip(header, columns, strict=True), 1):
        if not name and not any(cells.texts):
            continue
        if name in named and named[name].tolist() == cells.tolist():
            continue
        name = name or f"Column {place}"
        while name in named:
            name = f"{name} (column {place})"
        named[name] = cells
    return named
