"""A cohort in aggregate: distributions, missing values and correlations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evaluation.characteristics import SMALLEST_GROUP, Characteristic

_MOST_BINS, _MOST_BLOCKS = 30, 100


@dataclass(frozen=True)
class Distribution:
    title: str
    edges: Floats | None  # of a number's bins; each includes its lower edge
    levels: tuple[str, ...]  # otherwise
    counts: dict[str, Ints]  # by group
    unknown: int


@dataclass(frozen=True)
class MissingMap:
    """Patients are taken in blocks, in the file's order, so a gap in one period or file shows."""

    titles: tuple[str, ...]  # the most often missing first
    shares: Floats  # for each characteristic
    edges: Ints  # the row at which each block starts, and the number of rows
    block_shares: Floats  # characteristics × blocks
    complete_characteristics: int
    complete_patients: int


@dataclass(frozen=True)
class Correlations:
    titles: tuple[str, ...]
    rho: Floats  # NaN for a pair with too few patients, or no variation


def distribution(one: Characteristic, groups: Mapping[str, Bools]) -> Distribution:
    known = one.known
    unknown = len(one.values) - len(known)
    if one.is_number and len(known):
        edges = _round_edges(known)
        counts = {name: np.histogram(one.values[rows], edges)[0] for name, rows in groups.items()}
        return Distribution(one.title, edges, (), counts, unknown)
    levels = np.unique(known)
    place = np.searchsorted(levels, one.values)  # the unknown come after the last level
    counts = {
        name: np.bincount(place[rows], minlength=len(levels) + 1)[:-1]
        for name, rows in groups.items()
    }
    return Distribution(one.title, None, tuple(map(one.variable.show, levels)), counts, unknown)


def missing_map(described: Sequence[Characteristic], *, patients: int) -> MissingMap:
    missing = np.array([np.isnan(one.values) for one in described], bool).reshape(-1, patients)
    shares = missing.mean(axis=1)
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    blocks = min(_MOST_BLOCKS, max(1, patients // SMALLEST_GROUP))
    edges = np.arange(blocks + 1) * patients // blocks
    return MissingMap(
        titles=tuple(described[index].title for index in order),
        shares=shares[order],
        edges=edges,
        block_shares=np.add.reduceat(missing[order], edges[:-1], axis=1, dtype=int)
        / np.diff(edges),
        complete_characteristics=len(described) - len(order),
        complete_patients=int((~missing.any(axis=0)).sum()),
    )


def has_order(one: Characteristic) -> bool:
    """Whether a correlation with it means anything: not so for three or more unordered levels."""
    return one.variable.kind != "category" or len(one.variable.levels) <= 2


def correlations(described: Sequence[Characteristic]) -> Correlations:
    """Spearman's rho for each pair, over the patients known for both."""
    columns = [_Ranked(one.values) for one in described]
    rho = np.full((len(columns), len(columns)), np.nan)
    for (i, a), (j, b) in combinations_with_replacement(enumerate(columns), 2):
        both = np.flatnonzero(a.known & b.known)
        if len(both) >= SMALLEST_GROUP:
            x, y = a.among(both), b.among(both)
            if spread := np.sqrt((x @ x) * (y @ y)):
                rho[i, j] = rho[j, i] = x @ y / spread
    return Correlations(tuple(map(_direction, described)), rho)


class _Ranked:
    """A column that is sorted once, so that any set of its patients can be ranked by counting."""

    def __init__(self, values: Floats) -> None:
        self.known = ~np.isnan(values)
        self._level = np.unique(values, return_inverse=True)[1]
        self._whole = self._rank(self._level[self.known])

    def among(self, rows: Ints) -> Floats:
        """Mid-ranks less their mean, for rows that are all known."""
        return self._whole if len(rows) == len(self._whole) else self._rank(self._level[rows])

    @staticmethod
    def _rank(level: Ints) -> Floats:
        counts = np.bincount(level)
        return np.asarray((counts.cumsum() - (counts + len(level)) / 2)[level])


def _direction(one: Characteristic) -> str:
    """A two-level category is named with the level that counts as high."""
    levels = one.variable.levels
    is_pair = one.variable.kind == "category" and len(levels) == 2
    return f"{one.title}: {levels[1].label}" if is_pair else one.title


def _round_edges(known: Floats) -> Floats:
    """Bins of a round width, which is a whole number if every value is."""
    low, high = known.min(), known.max()
    least = (high - low) / min(_MOST_BINS, max(8, np.sqrt(len(known)))) or 1.0
    if (known == known.round()).all():
        least = max(least, 1.0)
    widths = 10.0 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    width = widths[widths >= least][0]
    first, last = np.floor(np.round(np.array([low, high]) / width, 9))
    edges = (np.arange(first, last + 2) * width).round(9 - int(np.log10(width)))
    edges[0] = min(edges[0], low)
    return np.asarray(edges)
