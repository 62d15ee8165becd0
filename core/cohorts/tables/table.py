"""A table of text cells. Each column keeps its distinct texts once, so each is parsed once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

import numpy as np

from core.arrays import Bools, Floats, Ints, Ints32
from core.cohorts.sources import DateOrder, Decimal
from core.cohorts.tables.cells import (
    EITHER_WAY,
    decimal_of,
    decimal_votes,
    fold,
    is_missing,
    parse_number,
    plain_numbers,
)
from core.cohorts.tables.dates import date_order, looks_like_date, parse_date
from core.errors import InputError


@dataclass(frozen=True)
class Cells:
    """One column: row i holds `texts[codes[i]]`."""

    texts: Sequence[str]
    codes: Ints32

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Cells":
        seen: dict[str, int] = {}
        codes = [seen.setdefault(cell, len(seen)) for cell in cells]
        return cls(list(seen), np.array(codes, np.int32))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    def tolist(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    def spread(self, by_text: Sequence[float | None] | Floats) -> Floats:
        """From a value for each distinct text to one for each row. None becomes NaN."""
        return np.asarray(by_text, float)[self.codes]

    def rewrite(self, texts: Iterable[str]) -> "Cells":
        merged = Cells.of(texts)
        return Cells(merged.texts, merged.codes[self.codes])

    def take(self, rows: Ints | Bools) -> "Cells":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        if len(used) == len(self.texts):
            return Cells(self.texts, self.codes[rows])
        return Cells([self.texts[code] for code in used.tolist()], codes.astype(np.int32))


@dataclass(frozen=True)
class Table:
    name: str
    cells: dict[str, Cells]
    lines: Ints  # each row's number in its file, as a spreadsheet shows it
    separator: str = ""
    overlong: frozenset[int] = frozenset()  # rows with more cells than the header, so shifted
    notes: tuple[str, ...] = ()  # what the reader passed over
    origin: Cells | None = field(default=None, repr=False)  # each row's file, if there are several

    @classmethod
    def from_rows(cls, header: Sequence[str], rows: Iterable[Sequence[str]]) -> "Table":
        rows = list(rows)
        cells = {name: Cells.of(row[i].strip() for row in rows) for i, name in enumerate(header)}
        return cls("the table", cells, np.arange(len(rows)) + 2)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.cells)

    @property
    def repeated(self) -> list[str]:
        """Headers that stand over several different columns. The later ones have been renamed."""
        renamed = (re.fullmatch(r"(.+) \(column \d+\)", name) for name in self.cells)
        return [found[1] for found in renamed if found and found[1] in self.cells]

    def find(self, name: str) -> str | None:
        """The column of this name, whatever its case, spacing or punctuation."""
        if name in self.cells:
            return name
        matches = self._by_key.get(header_key(name), [])
        return matches[0] if len(matches) == 1 else None

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        close = get_close_matches(name[:100], self.columns, 1)
        listed = ", ".join(self.columns[:30]) + (", …" if len(self.cells) > 30 else "")
        advice = f"Did you mean '{close[0]}'?" if close else f"Use one of its columns: {listed}."
        raise InputError(f"There is no column '{name}' in {self.name}. {advice}")

    def column(self, name: str) -> list[str]:
        return self.cells[self.require(name)].tolist()

    def numbers(self, name: str) -> Floats:
        """The column in its own decimal mark, with NaN where a cell is no number."""
        cells = self.cells[self.require(name)]
        return cells.spread(text_numbers(cells.texts, decimal_of(cells.texts, self.decimal)))

    def dates(self, name: str, order: DateOrder = "") -> Floats:
        """Days since 1970, with NaN where a cell is no date or could be either of two."""
        cells = self.cells[self.require(name)]
        order = order or self.order_of(name)
        return cells.spread([parse_date(text, order) for text in cells.texts])

    def order_of(self, name: str) -> DateOrder:
        """The date order that the column shows or, failing that, the file's other dates."""
        texts = self.cells[self.require(name)].texts
        if shown := date_order(texts):
            return shown
        return "" if any(date_order([text]) for text in texts) else self._date_order

    def take(self, rows: Ints | Bools) -> "Table":
        shifted = np.flatnonzero(np.isin(np.arange(len(self))[rows], list(self.overlong)))
        cells = {name: column.take(rows) for name, column in self.cells.items()}
        origin = self.origin and self.origin.take(rows)
        overlong = frozenset(shifted.tolist())
        return replace(self, cells=cells, lines=self.lines[rows], overlong=overlong, origin=origin)

    @cached_property
    def decimal(self) -> Decimal:
        """The decimal mark that most columns show. Empty if none shows one."""
        samples = [column.texts[:200] for column in self.cells.values()]
        votes = np.array([decimal_votes(texts) for texts in samples])
        # With only the likes of 53,125 to go on, the mark that goes with the separator is decimal.
        # A slip in a cell or two must not make thousands of them.
        usual: Decimal = "," if self.separator == ";" else "."
        doubtful = (text for texts in samples for text in EITHER_WAY.findall("\n".join(texts)))
        lead, slips = np.sign(votes).sum(), self.separator in (",", ";") and abs(votes).sum() <= 2
        if (slips or not lead) and any(usual in text for text in doubtful):
            return usual
        return "." if lead > 0 else "," if lead < 0 else ""

    @cached_property
    def _date_order(self) -> DateOrder:
        shown = set()
        for column in self.cells.values():
            filled = islice((text for text in column.texts if not is_missing(text)), 5)
            if any(map(looks_like_date, filled)):
                shown.add(date_order(column.texts))
        shown.discard("")
        return shown.pop() if len(shown) == 1 else ""

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.cells:
            names.setdefault(header_key(name), []).append(name)
        return names


def header_key(name: str) -> str:
    return re.sub(r"[^\w%<>+#.]|_|(?<!\d)\.|\.(?!\d)", "", fold(name))


def text_numbers(texts: Sequence[str], decimal: Decimal) -> Floats:
    """Each text's number, whatever unit follows it."""
    values = plain_numbers(texts, decimal)
    for place in np.flatnonzero(np.isnan(values)).tolist():
        if number := parse_number(texts[place], decimal):
            values[place] = number.value
    return values
