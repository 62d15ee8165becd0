"""What a column's values look like, before anything is decided about it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.proposal.names import DATE, END, FOLLOW_UP, START, says
from core.cohorts.quantities import is_unit, unit_typed
from core.cohorts.sources import Decimal
from core.cohorts.tables.cells import decimal_of, is_missing, label_key, parse_number, plain_numbers
from core.cohorts.tables.dates import looks_like_date, parse_date
from core.cohorts.tables.table import Cells, Table

MAX_LEVELS = 100
_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    cells: Cells
    decimal: Decimal
    known: Bools  # for each distinct text: it is not a spelling of missing
    number: Floats  # for each distinct text: its number, or NaN
    typed_unit: str  # the unit typed after most of its numbers

    @cached_property
    def filled(self) -> Bools:
        return self.known[self.cells.codes]

    @cached_property
    def count(self) -> int:
        return int(self.filled.sum())

    @cached_property
    def distinct(self) -> int:
        return int(self.known.sum())

    @property
    def values(self) -> Floats:
        return self.number[self.cells.codes]

    @cached_property
    def numbers(self) -> Floats:
        """The distinct numbers, sorted."""
        return np.unique(self.number[~np.isnan(self.number)])

    @cached_property
    def median(self) -> float:
        """Of the numbers other than zero, which can stand for missing."""
        values = self.values
        values = values[~np.isnan(values) & (values != 0)]
        return float(np.median(values)) if len(values) else 0.0

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers. Among many different numbers, a few words can be frequent."""
        numeric = ~np.isnan(self.number)
        share = self.cells.counts[numeric].sum() / max(self.count, 1)
        varied = numeric.sum() >= max(8, 0.8 * self.distinct)
        return bool(share >= 0.75 or (varied and share >= 0.3))

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers % 1 == 0).all())

    @cached_property
    def is_date(self) -> bool:
        sample = [self.cells.texts[i] for i in np.flatnonzero(self.known)[:_SAMPLE]]
        if self.is_numeric and self._is_named_for_a_date():
            return sum(parse_date(text) is not None for text in sample) > len(sample) / 2
        return not self.is_numeric and sum(map(looks_like_date, sample)) >= max(1, len(sample) / 2)

    @cached_property
    def labels(self) -> dict[str, int]:
        """How many rows have each label, under its commonest spelling. Empty if there are many."""
        if self.distinct > 5 * MAX_LEVELS or len(self.numbers) > MAX_LEVELS:
            return {}
        spellings: dict[str, str] = {}
        counts: Counter[str] = Counter()
        places = np.flatnonzero(self.known).tolist()
        for place in sorted(places, key=lambda i: (-self.cells.counts[i], self.cells.texts[i])):
            text = " ".join(self.cells.texts[place].split())
            counts[spellings.setdefault(label_key(text), text)] += int(self.cells.counts[place])
        return dict(counts)

    def _is_named_for_a_date(self) -> bool:
        """Numbers can be a spreadsheet's serial dates, or 20210314."""
        if says(DATE, self.name):
            return self.median > 5000
        moment = any(says(pattern, self.name) for pattern in (START, END, FOLLOW_UP))
        return moment and self.median > 30_000

    def share(self, value: float) -> float:
        return float(self.cells.counts[self.number == value].sum() / max(self.count, 1))


def profile(table: Table, name: str, decimal: Decimal = "") -> Profile:
    cells = table.cells[name]
    decimal = decimal or decimal_of(cells.texts, table.decimal)
    number = plain_numbers(cells.texts, decimal)
    known = np.ones(len(number), bool)
    by_unit: dict[str, list[int]] = {}
    for place in np.flatnonzero(np.isnan(number)).tolist():
        if parsed := parse_number(cells.texts[place], decimal or ","):
            number[place] = parsed.value
            by_unit.setdefault(parsed.unit, []).append(place)
        else:
            known[place] = not is_missing(cells.texts[place])
    typed = ""
    for unit, places in by_unit.items():
        if unit and not is_unit(unit) and len(places) < 6:
            number[places] = np.nan  # a label that begins with a digit, such as 3DCRT
        elif 2 * cells.counts[places].sum() > cells.counts[known].sum():
            typed = unit_typed(unit)
    return Profile(name, cells, decimal, known, number, typed)
