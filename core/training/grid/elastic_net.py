"""The features that a penalised logistic model keeps, chosen as R's cv.glmnet chooses them."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import enet_path

from core.arrays import Floats, Ints
from core.links import expit, logit
from core.models.shapes import Linear
from core.training.hindocha.tuning import inner_folds
from core.training.learners.learner import Sample

_PENALTIES, _DRAFT_PENALTIES = 50, 16
_PATIENCE = 0.15  # the share of the path that is tried beyond the best penalty so far


def select_by_elastic_net(sample: Sample, *, l1_share: float) -> Ints:
    """Those with a coefficient at the penalty with the least cross-validated deviance."""
    residual = sample.label - sample.label.mean()
    strongest = np.abs(residual @ sample.features).max() / (len(sample) * l1_share)
    count = _DRAFT_PENALTIES if sample.draft else _PENALTIES
    penalties = max(strongest, 1e-9) * np.geomspace(1, 0.01, count)
    folds = inner_folds(sample)
    parts = [sample.take(held) for held in folds]
    paths = [logistic_path(sample.take(~held), penalties, l1_share) for held in folds]
    deviances: list[float] = []
    for models in zip(*paths, strict=True):
        deviances.append(sum(map(_deviance, models, parts)))
        if len(deviances) - np.argmin(deviances) > 1 + _PATIENCE * count:
            break
    *_, chosen = logistic_path(sample, penalties[: np.argmin(deviances) + 1], l1_share)
    return np.flatnonzero(np.abs(chosen.weights) > 1e-9)


def logistic_path(sample: Sample, penalties: Floats, l1_share: float) -> Iterator[Linear]:
    """The model at each penalty, by reweighted least squares (Friedman 2010).

    scikit-learn's coordinate descent solves each step, starting from the last one's answer.
    """
    x, y = sample.features, sample.label
    weights = np.zeros(sample.width)
    score = logit(np.full(len(y), y.mean()))
    for penalty in penalties:
        for _ in range(10):
            risk = expit(score)
            variance = (risk * (1 - risk)).clip(1e-4)
            target = score + (y - risk) / variance
            centre, middle = variance @ x / variance.sum(), variance @ target / variance.sum()
            root = np.sqrt(variance)
            weights = enet_path(
                np.asfortranarray((x - centre) * root[:, None]),
                (target - middle) * root,
                l1_ratio=l1_share,
                alphas=np.array([penalty]),
                coef_init=weights.copy(),
                precompute=False,
                check_input=False,
                tol=1e-5,
            )[1][:, 0]
            bias = float(middle - centre @ weights)
            before, score = score, x @ weights + bias
            if np.average((score - before) ** 2, weights=variance) < 1e-3:
                break
        yield Linear(weights, bias)


def _deviance(model: Linear, part: Sample) -> float:
    score = part.features @ model.weights + model.bias
    return float(2 * (np.logaddexp(0, score) - part.label * score).sum())
