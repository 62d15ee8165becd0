"""Refit the final model on resampled patients, to show how firm one patient's risk is.

The idea is Riley and Collins's (2023). The choice of model is not repeated, only its fit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Ints
from core.cohorts.outcome import FollowUp
from core.errors import InputError
from core.models.predictor import Pipeline
from core.training.executor import Executor

REFITS = 20


def fit_refits(
    fit: Callable[..., Pipeline],
    arguments: Callable[[Ints, int], tuple[Any, ...]],
    follow_up: FollowUp,
    executor: Executor,
    *,
    seed: int,
    share: float,
) -> tuple[Pipeline, ...]:
    """Call `fit(*arguments(rows, seed))` on bootstrap samples of the rows of `follow_up`.

    A sample that cannot be fitted, say because no predictor varies in it, gives no refit.
    """
    rng = np.random.default_rng([seed, REFITS])
    tasks = {
        str(k): (fit, arguments(_resample(follow_up, rng), seed + 1 + k)) for k in range(REFITS)
    }
    stage = "Refitting on resampled patients"
    tried = executor.map(stage, _attempt, tasks, returns=list[Pipeline], share=share)
    return tuple(refit for outcome in tried.values() for refit in outcome)


def _attempt(fit: Callable[..., Pipeline], arguments: tuple[Any, ...]) -> list[Pipeline]:
    try:
        return [fit(*arguments)]
    except (InputError, ValueError, ArithmeticError):
        return []


def _resample(follow_up: FollowUp, rng: np.random.Generator) -> Ints:
    """A sample with under half the events, or half the event-free, is too thin to refit."""
    counts = np.array([(follow_up.label == value).sum() for value in (0, 1)])
    while True:
        rows = np.sort(rng.integers(len(follow_up), size=len(follow_up)))
        if all((follow_up.label[rows] == value).sum() >= counts[value] / 2 for value in (0, 1)):
            return rows
