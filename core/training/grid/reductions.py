"""The eight feature reductions of Hindocha et al. (2022). A new reduction is one more entry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import special, stats

from core.arrays import Floats, Ints
from core.links import expit
from core.training.grid.elastic_net import select_by_elastic_net
from core.training.hindocha.tuning import fold_auc, inner_folds
from core.training.learners.learner import Sample, describe_failure, fitting
from core.training.learners.linear import ridge_logistic

SIGNIFICANCE = 0.05
LEAST_FEATURES = 2


@dataclass(frozen=True)
class Reduction:
    label: str
    select: Callable[[Sample], Ints]  # of standardised features, none of them constant


@dataclass(frozen=True)
class FeatureSet:
    """What a reduction kept, or why it failed."""

    columns: Ints
    failure: str = ""


def reduce(reduction: str, sample: Sample) -> FeatureSet:
    """One that keeps fewer than two features is topped up with those most correlated."""
    varies = np.flatnonzero(np.ptp(sample.features, axis=0) > 0)
    if len(varies) <= LEAST_FEATURES:
        return FeatureSet(varies, "" if len(varies) else "Every feature is the same for everyone.")
    features = stats.zscore(sample.features.take(varies, axis=1))
    standardised = replace(sample, features=features)
    try:
        with fitting():
            kept = REDUCTIONS[reduction].select(standardised)
    except Exception as error:
        return FeatureSet(varies[:0], describe_failure(error))
    if len(kept) < LEAST_FEATURES:
        ranked = np.argsort(pearson_p(standardised), kind="stable")
        kept = np.concatenate([kept, ranked[~np.isin(ranked, kept)]])[:LEAST_FEATURES]
    return FeatureSet(varies[np.sort(kept)])


def first_equals(sets: Sequence[FeatureSet]) -> list[int]:
    """For each set, the index of the first that is the same, so that it is fitted only once."""
    keys = [(each.columns.tobytes(), each.failure) for each in sets]
    return [keys.index(key) for key in keys]


def pearson_p(sample: Sample) -> Floats:
    return np.asarray(stats.pearsonr(sample.features, sample.label[:, None], axis=0).pvalue)


def spearman_p(sample: Sample) -> Floats:
    return pearson_p(replace(sample, features=stats.rankdata(sample.features, axis=0)))


def kendall_p(sample: Sample) -> Floats:
    """Against a yes/no label, the test of Kendall's tau is Mann and Whitney's."""
    groups = (sample.features[sample.label == label] for label in (1, 0))
    test = stats.mannwhitneyu(*groups, use_continuity=False, method="asymptotic")
    return np.asarray(test.pvalue)


def logistic_p(sample: Sample) -> Floats:
    """The likelihood-ratio test of each feature alone, with all the fits made side by side.

    Wald's test would discard a feature for separating the classes.
    """
    x, y = sample.features, sample.label[:, None]

    def deviance(score: Floats) -> Floats:
        return np.asarray(2 * (np.logaddexp(0, score) - y * score).sum(axis=0))

    score = np.full(x.shape, special.logit(y.mean()))
    null = best = deviance(score)
    reach = np.ones(sample.width)  # of Newton's step; halved wherever it overshoots
    for _ in range(30):
        risk = expit(score)
        weight = (risk * (1 - risk)).clip(1e-10)
        centred = x - np.average(x, axis=0, weights=weight)
        slope = (centred * (y - risk)).sum(axis=0) / (weight * centred**2).sum(axis=0)
        tried = score + reach * ((y - risk).sum(axis=0) / weight.sum(axis=0) + slope * centred)
        fall = best - deviance(tried)
        score, best = np.where(fall > 0, tried, score), best - fall.clip(0)
        reach = np.where(fall > 0, 1, reach / 2)
        if np.abs(fall).max() < 1e-6:
            break
    return np.asarray(stats.chi2.sf(null - best, 1))


def eliminate_recursively(sample: Sample) -> Ints:
    """Refit a ridge logistic model on ever fewer features, and keep the cross-validated best."""
    sizes = [sample.width, *(2**k for k in range(12, 1, -1) if 2**k < sample.width)]

    def path(part: Sample) -> list[tuple[Ints, Floats]]:
        columns, weights, steps = np.arange(part.width), np.zeros(part.width), []
        for size in sizes:
            columns = np.sort(columns[np.argsort(-np.abs(weights), kind="stable")[:size]])
            weights = ridge_logistic(part.keep(columns), 10).coef_[0]
            steps.append((columns, weights))
        return steps

    areas = []
    for held in inner_folds(sample):
        scores = [sample.features[held][:, kept] @ w for kept, w in path(sample.take(~held))]
        areas.append(fold_auc(scores, sample.label[held]))
    fewest_best = len(sizes) - 1 - int(np.mean(areas, axis=0)[::-1].argmax())
    return path(sample)[fewest_best][0]


def _significant(p_values: Callable[[Sample], Floats], sample: Sample) -> Ints:
    p = p_values(sample)
    return np.union1d(np.flatnonzero(p < SIGNIFICANCE), p.argsort(kind="stable")[:LEAST_FEATURES])


REDUCTIONS: dict[str, Reduction] = {
    "none": Reduction("None", lambda sample: np.arange(sample.width)),
    "lasso": Reduction("LASSO", partial(select_by_elastic_net, l1_share=1)),
    "elastic_net": Reduction("Elastic net", partial(select_by_elastic_net, l1_share=0.5)),
    "rfe": Reduction("RFE", eliminate_recursively),
    "univariate": Reduction("Univariate logistic", partial(_significant, logistic_p)),
    "pearson": Reduction("Pearson", partial(_significant, pearson_p)),
    "spearman": Reduction("Spearman", partial(_significant, spearman_p)),
    "kendall": Reduction("Kendall", partial(_significant, kendall_p)),
}
