"""Why one patient's risk differs from that of a typical patient."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.models.model import Model
from core.models.scoring import predict

_ROWS = 400


@dataclass(frozen=True)
class Contributions:
    """`base` plus the sum of `by_input` is the patient's risk."""

    base: float  # the risk of a patient who is typical in every input that is known
    by_input: Floats


def contributions(model: Model, outcome: str, row: Floats) -> Contributions:
    """Shapley values, from fixed orders of changing the typical patient into this one.

    An unknown input stays unknown throughout, so it is never named as a driver.
    """
    typical = np.array([spread.typical for spread in model.spreads] or row)
    start = np.where(np.isnan(row), np.nan, typical)
    changed = np.flatnonzero(np.abs(row - start) > 0)
    steps = len(changed) + 1
    rng = np.random.default_rng(0)
    turns = np.array([rng.permutation(len(changed)) for _ in range(max(1, _ROWS // steps // 2))])
    turns = np.vstack([turns, len(changed) - 1 - turns])  # each order, and its reverse

    paths = np.tile(start, (len(turns), steps, 1))
    is_changed = turns[:, None, :] < np.arange(steps)[:, None]
    paths[:, :, changed] = np.where(is_changed, row[changed], start[changed])
    risks = predict(model, paths.reshape(-1, len(row)))[outcome].reshape(len(turns), steps)
    by_input = np.zeros(len(row))
    by_input[changed] = np.take_along_axis(np.diff(risks), turns, axis=1).mean(axis=0)
    return Contributions(float(risks[0, 0]), by_input)
