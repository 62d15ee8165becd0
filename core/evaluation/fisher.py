"""Fisher's test of a table of counts, of any size. The same table always gives the same p."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from core.arrays import Floats, Ints

_MOST_TABLES = 100_000
_DRAWS, _DRAWS_IF_WIDE, _WIDE_CELLS = 10_000, 2_000, 30
_TIE = 1e-7


@dataclass(frozen=True)
class FisherTest:
    p: float  # NaN unless there are two rows and two columns with patients in them
    simulated: bool


def fisher_test(counts: Ints) -> FisherTest:
    """The chance, given the margins, of a table that is no likelier than this one.

    It is exact where the tables can be listed, and otherwise estimated from random tables.
    """
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return FisherTest(np.nan, simulated=False)
    rows, columns = np.sort(counts.sum(axis=1)), np.sort(counts.sum(axis=0))
    log_factorial = gammaln(np.arange(counts.sum() + 1) + 1)
    observed = log_factorial[counts].sum() - _TIE
    if (rarity := _every_table(rows, columns, log_factorial)) is not None:
        chance = np.exp(rarity.min() - rarity)
        return FisherTest(float(chance[rarity >= observed].sum() / chance.sum()), simulated=False)
    rarity = _random_tables(rows, columns, log_factorial)
    return FisherTest(float((1 + (rarity >= observed).sum()) / (1 + len(rarity))), simulated=True)


def _every_table(rows: Ints, columns: Ints, log_factorial: Floats) -> Floats | None:
    """The sum of log(cell!) for each table with these margins; None if there are too many.

    The larger that sum, the rarer the table. Cells are filled one at a time, in every way.
    """
    left, rarity = rows[None].astype(np.int32), np.zeros(1)
    for total in columns[:-1]:
        unplaced = np.full(len(left), total)
        for row in range(len(rows)):
            least = np.maximum(0, unplaced - left[:, row + 1 :].sum(axis=1))
            ways = np.minimum(left[:, row], unplaced) - least + 1
            if ways.sum() > _MOST_TABLES:
                return None
            parent = np.repeat(np.arange(len(ways)), ways)
            cell = np.arange(len(parent)) + (least + ways - ways.cumsum())[parent]
            left, unplaced = left[parent], unplaced[parent] - cell
            left[:, row] -= cell
            rarity = rarity[parent] + log_factorial[cell]
    return np.asarray(rarity + log_factorial[left].sum(axis=1))


def _random_tables(rows: Ints, columns: Ints, log_factorial: Floats) -> Floats:
    from scipy.stats import random_table

    draws = _DRAWS if len(rows) * len(columns) <= _WIDE_CELLS else _DRAWS_IF_WIDE
    tables = random_table(rows, columns).rvs(draws, random_state=np.random.default_rng(0))
    return np.asarray(log_factorial[tables].sum(axis=(1, 2)))
