"""Table 1: the patients' characteristics by group, each with a test of the difference."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evaluation.characteristics import Characteristic
from core.evaluation.fisher import fisher_test

Test = Literal["Wilcoxon", "Kruskal-Wallis", "Fisher", "Fisher, simulated"]

_EXACT_BELOW = 50  # as in R


@dataclass(frozen=True)
class Entry:
    """One characteristic. Every array's first column is all patients; then one for each group."""

    title: str
    quartiles: Floats | None  # for a number: the lower quartile, the median and the upper
    counts: dict[str, Ints]  # otherwise: the patients at each level
    unknown: Ints
    unknown_label: str
    p: float  # among the known values; NaN with nothing to compare
    test: Test


@dataclass(frozen=True)
class TableOne:
    groups: tuple[str, ...]
    patients: Ints  # all of them, then each group
    entries: tuple[Entry, ...]


def table_one(
    described: Iterable[Characteristic], groups: Mapping[str, Bools], *, patients: int
) -> TableOne:
    """Medians with Wilcoxon's rank-sum test (Kruskal-Wallis past two groups); counts with Fisher's.

    The groups must not overlap. A patient in none of them counts only in the first column.
    """
    members = [np.arange(patients), *(np.flatnonzero(rows) for rows in groups.values())]
    entries = tuple(_entry(one, members) for one in described)
    return TableOne(tuple(groups), np.array([len(rows) for rows in members]), entries)


def _entry(one: Characteristic, members: list[Ints]) -> Entry:
    values = np.ascontiguousarray(one.values)
    samples = [sample[~np.isnan(sample)] for sample in (values[rows] for rows in members)]
    unknown = np.array([len(rows) - len(s) for rows, s in zip(members, samples, strict=True)])
    if one.is_number:
        quartiles = [np.percentile(s, [25, 50, 75]) if len(s) else [np.nan] * 3 for s in samples]
        compared = [sample for sample in samples[1:] if len(sample)]
        test: Test = "Kruskal-Wallis" if len(compared) > 2 else "Wilcoxon"
        p = _rank_test(compared)
        return Entry(one.title, np.array(quartiles).T, {}, unknown, one.show(np.nan), p, test)
    levels = np.unique(samples[0])
    counts = np.array([np.bincount(levels.searchsorted(s), minlength=len(levels)) for s in samples])
    fisher = fisher_test(counts[1:])
    test = "Fisher, simulated" if fisher.simulated else "Fisher"
    by_level = dict(zip(map(one.variable.show, levels), counts.T, strict=True))
    return Entry(one.title, None, by_level, unknown, one.show(np.nan), fisher.p, test)


def _rank_test(samples: list[Floats]) -> float:
    from scipy.stats import kruskal, mannwhitneyu

    if len(samples) < 2 or np.ptp(pooled := np.concatenate(samples)) == 0:
        return math.nan
    if len(samples) > 2:
        return float(kruskal(*samples).pvalue)
    exact = max(map(len, samples)) < _EXACT_BELOW and len(np.unique(pooled)) == len(pooled)
    return float(mannwhitneyu(*samples, method="exact" if exact else "asymptotic").pvalue)
