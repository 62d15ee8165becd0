"""Learn, from training rows alone, how to turn inputs into features."""

from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.variable import Variable
from core.errors import InputError
from core.models.preparation import Preparation
from core.training.imputation import fit_equations

Style = Literal["paper", "mean", "robust"]

MOST_MISSING: dict[Style, float] = {"paper": 0.25, "mean": 1.0, "robust": 0.8}
REDUNDANT_ABOVE = 0.85


def fit_preparation(
    variables: tuple[Variable, ...], values: Floats, *, style: Style = "paper"
) -> Preparation:
    """Categories become indicators (one for a pair of levels); ordinals stay in order.

    paper:  Hindocha's. Chained equations, then one of each highly correlated pair is dropped.
    mean:   Chen's. The mean fills a gap, and indicators are standardised too.
    robust: the committee's. Outliers are pulled in, skewed amounts logged, and nothing dropped.
    """
    source, level = _features(variables, values, MOST_MISSING[style])
    width = len(source)
    is_number = np.array([variables[index].kind == "number" for index in source])
    plain = Preparation(
        source,
        level,
        low=np.full(width, -np.inf),
        high=np.full(width, np.inf),
        log=np.zeros(width, bool),
        centre=np.zeros(width),
        scale=np.ones(width),
        fill=np.full(width, np.nan),
        equations=(),
        kept=np.arange(width),
    )
    if style == "robust":
        plain = _tamed(plain, values, np.flatnonzero(is_number))
    features, unknown = plain.encode(values)
    mean, sd = np.nanmean(features, axis=0), np.nanstd(features, axis=0)
    scaled = np.isnan(level) | (style == "mean")
    centre, scale = np.where(scaled, mean, 0), np.where(scaled & (sd > 0), sd, 1)
    preparation = replace(plain, centre=centre, scale=scale, fill=(mean - centre) / scale)
    if style == "mean":
        return preparation
    features = preparation.encode(values)[0]
    preparation = replace(preparation, equations=fit_equations(preparation, features, unknown))
    if style == "robust":
        return preparation
    return replace(preparation, kept=_not_redundant(preparation.transform(values), is_number))


def feature_labels(variables: tuple[Variable, ...], preparation: Preparation) -> tuple[str, ...]:
    """A label for each feature that the learner gets."""
    kept = preparation.kept
    pairs = zip(preparation.source[kept], preparation.level[kept], strict=True)
    return tuple(
        variables[index].label + ("" if np.isnan(level) else f": {variables[index].show(level)}")
        for index, level in pairs
    )


def _features(
    variables: tuple[Variable, ...], values: Floats, most_missing: float
) -> tuple[Ints, Floats]:
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    usable = np.flatnonzero(varies & (np.isnan(values).mean(axis=0) <= most_missing))
    if not len(usable):
        raise InputError(
            "No predictor can be used: each is the same for everyone, or too often missing. "
            "Import the cohort with more complete columns."
        )
    pairs: list[tuple[int, float]] = []
    for index in usable.tolist():
        levels = [np.nan]
        if variables[index].kind == "category":
            seen = np.unique(values[~np.isnan(values[:, index]), index]).tolist()
            levels = seen[1:] if len(seen) == 2 else seen
        pairs += [(index, level) for level in levels]
    return np.array([index for index, _ in pairs]), np.array([level for _, level in pairs])


def _tamed(preparation: Preparation, values: Floats, numbers: Ints) -> Preparation:
    """Hold numbers between their 1st and 99th centiles, and log the amounts with a long tail."""
    low, high, log = preparation.low.copy(), preparation.high.copy(), preparation.log.copy()
    raw = np.sort(values[:, preparation.source[numbers]], axis=0)  # NaN sorts last
    last, columns = (~np.isnan(raw)).sum(axis=0) - 1, np.arange(len(numbers))
    trim = np.round(0.01 * last).astype(int)
    trim[raw[trim, columns] == raw[last - trim, columns]] = 0
    low[numbers], high[numbers] = raw[trim, columns], raw[last - trim, columns]
    centred = raw.clip(low[numbers], high[numbers])
    centred -= np.nanmean(centred, axis=0)
    skew = np.nanmean(centred**2 * centred, axis=0) / np.nanmean(centred**2, axis=0) ** 1.5
    log[numbers] = (low[numbers] >= 0) & (skew > 1)
    return replace(preparation, low=low, high=high, log=log)


def _not_redundant(features: Floats, is_number: Bools) -> Ints:
    """Of a pair above the limit, drop the one that is more like all the rest, as caret does.

    Two numbers are compared by Pearson's correlation, and any other pair by Spearman's.
    """
    from scipy.stats import rankdata

    def correlations(columns: Floats) -> Floats:
        return np.abs(np.atleast_2d(np.corrcoef(columns, rowvar=False)))

    by_rank = correlations(rankdata(features, axis=0)) if not is_number.all() else 0.0
    correlation = np.where(np.outer(is_number, is_number), correlations(features), by_rank)
    free = np.ones(len(correlation), bool)
    kept = []
    for index in np.argsort(correlation.mean(axis=0).round(12), kind="stable"):
        if free[index]:
            kept.append(index)
            free &= correlation[index] <= REDUNDANT_ABOVE
    return np.sort(kept)
