"""From a patient's inputs to a learner's features: fill, limit, encode and scale."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.shapes import require

IMPUTATION_ROUNDS = 5


@dataclass(frozen=True)
class Equation:
    """Predicts one input's features from other features. It holds coefficients, never donors."""

    targets: Ints  # one feature for a number; one for each level of a category
    predictors: Ints
    weights: Floats  # predictors × targets
    bias: Floats
    is_category: bool

    def predict(self, features: Floats) -> Floats:
        """A number's expected value, or each level's probability."""
        score = features[:, self.predictors] @ self.weights + self.bias
        if not self.is_category:
            return score
        if len(self.targets) == 1:
            return np.asarray(0.5 + 0.5 * np.tanh(0.5 * score))
        odds = np.exp(score - score.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Preparation:
    """Each array has one entry for each feature."""

    source: Ints  # the input that the feature comes from
    level: Floats  # the category that it indicates; NaN for a number
    low: Floats  # a number is held within these limits, before any logarithm
    high: Floats
    log: Bools  # whether it is then replaced by log(1 + value)
    centre: Floats
    scale: Floats
    fill: Floats  # the first guess at an unknown feature, after scaling
    equations: tuple[Equation, ...]  # chained equations, which improve on that guess
    kept: Ints  # the features that the learner gets

    def transform(self, values: Floats) -> Floats:
        features, unknown = self.encode(values)
        incomplete = np.flatnonzero(unknown.any(axis=1))
        if self.equations and len(incomplete):
            features[incomplete] = self._impute(features[incomplete], unknown[incomplete])
        return features[:, self.kept]

    def encode(self, values: Floats) -> tuple[Floats, Bools]:
        """All features with the first guess filled in, and which of them were unknown."""
        raw = values[:, self.source]
        unknown = np.isnan(raw)
        features = np.clip(raw, self.low, self.high)
        features[:, self.log] = np.log1p(features[:, self.log])
        is_level = ~np.isnan(self.level)
        features[:, is_level] = raw[:, is_level] == self.level[is_level]
        return np.where(unknown, self.fill, (features - self.centre) / self.scale), unknown

    def check(self, inputs: int) -> None:
        width = self.source.size
        arrays = (self.source, self.level, self.low, self.high, self.log, self.centre, self.scale)
        require(all(a.shape == (width,) for a in (*arrays, self.fill)), "the feature list")
        require(_within(self.source, inputs) and _within(self.kept, width), "a feature")
        require((self.scale > 0).all() and (self.low[self.log] >= 0).all(), "a feature's scale")
        for e in self.equations:
            sizes = (e.predictors.size, e.targets.size)
            fits = e.weights.shape == sizes and e.bias.shape == sizes[1:] and sizes[1] > 0
            require(fits and _within(e.targets, width) and _within(e.predictors, width), "a fill")

    def _impute(self, features: Floats, unknown: Bools) -> Floats:
        needed = [(e, np.flatnonzero(unknown[:, e.targets[0]])) for e in self.equations]
        needed = [(equation, rows) for equation, rows in needed if len(rows)]
        for _ in range(IMPUTATION_ROUNDS):
            for equation, rows in needed:
                features[rows[:, None], equation.targets] = equation.predict(features[rows])
        return features


def _within(index: Ints, end: int) -> bool:
    return index.ndim == 1 and bool(((index >= 0) & (index < end)).all())
