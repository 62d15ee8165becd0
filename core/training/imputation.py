"""Chained equations that can be stored, and can then fill in one new patient.

A number is predicted by ridge regression and a category by linear discriminant analysis. Both
have closed forms, so the fit is deterministic and quick enough to repeat inside every fold.
"""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.preparation import IMPUTATION_ROUNDS, Equation, Preparation

MOST_PREDICTORS = 25
MOST_SPARE_EQUATIONS = 100
_RIDGE_PATIENTS = 10  # the penalty weighs as much as this many patients who show no association


def fit_equations(
    preparation: Preparation, features: Floats, unknown: Bools
) -> tuple[Equation, ...]:
    """Inputs that are complete in training get an equation too, unless there are very many."""
    source = preparation.source
    blocks = np.split(np.arange(len(source)), np.flatnonzero(np.diff(source)) + 1)
    if len(blocks) == 1:
        return ()
    if len(blocks) > MOST_SPARE_EQUATIONS:
        blocks = [block for block in blocks if unknown[:, block[0]].any()]
    standard = (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-12)
    predictors = [_most_correlated(standard, block) for block in blocks]
    features = np.asfortranarray(features)

    def fit(number: int) -> Equation:
        block = blocks[number]
        known = ~unknown[:, block[0]]
        x, y = features[:, predictors[number]][known], features[:, block][known]
        is_category = not np.isnan(preparation.level[block[0]])
        weights, bias = (_discriminant if is_category else _regression)(x, y)
        return Equation(block, predictors[number], weights, bias, is_category)

    incomplete = [number for number, block in enumerate(blocks) if unknown[:, block[0]].any()]
    for _ in range(IMPUTATION_ROUNDS - 1):
        for number in incomplete:
            equation = fit(number)
            rows = np.flatnonzero(unknown[:, equation.targets[0]])
            features[rows[:, None], equation.targets] = equation.predict(features[rows])
    return tuple(fit(number) for number in range(len(blocks)))


def _most_correlated(standard: Floats, block: Ints) -> Ints:
    strength = np.abs(standard.T @ standard[:, block]).max(axis=1)
    strength[block] = -1
    count = min(MOST_PREDICTORS, len(strength) - len(block))
    return np.sort(np.argsort(-strength, kind="stable")[:count])


def _regression(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    mean = x.mean(axis=0)
    weights = np.linalg.solve(_penalised_scatter(x - mean), (x - mean).T @ y)
    return weights, y.mean(axis=0) - mean @ weights


def _discriminant(x: Floats, indicators: Floats) -> tuple[Floats, Floats]:
    is_pair = indicators.shape[1] == 1
    classes = np.hstack([1 - indicators, indicators]) if is_pair else indicators
    counts, mean = classes.sum(axis=0), x.mean(axis=0)
    centres = classes.T @ (x - mean) / (counts[:, None] + 1)
    within = _penalised_scatter(x - mean - classes @ centres) / len(x)
    weights = np.linalg.solve(within, centres.T)
    bias = np.log(counts) - 0.5 * (centres.T * weights).sum(axis=0) - mean @ weights
    return (np.diff(weights), np.diff(bias)) if is_pair else (weights, bias)


def _penalised_scatter(centred: Floats) -> Floats:
    return np.asarray(centred.T @ centred + _RIDGE_PATIENTS * np.eye(centred.shape[1]))
