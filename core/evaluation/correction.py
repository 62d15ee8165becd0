"""An AUC that allows for having chosen among models."""

from collections.abc import Callable

import numpy as np

from core.arrays import Floats
from core.evaluation.discrimination import auc
from core.evaluation.estimate import UNKNOWN, Estimate
from core.evaluation.weights import Truth

_WEIGHTS_AT_ONCE = 1_000_000


def corrected_auc(
    truth: Truth, choose: Callable[[Floats], Floats], *, seed: int, resamples: int = 500
) -> Estimate:
    """Bootstrap bias-corrected cross-validation (BBC-CV, Tsamardinos 2018).

    `choose` replays the selection rule. It is given the patients' weights in a batch of resamples
    (b × n), and returns the held-out risks of what it picks in each (b × n). Each pick is scored
    on the patients that its resample left out. Cases and controls are resampled apart.
    """
    strata = [np.flatnonzero(truth.cases), np.flatnonzero(truth.controls)]
    if min(map(len, strata)) < 2:
        return UNKNOWN
    rng = np.random.default_rng(seed)
    batch = max(1, _WEIGHTS_AT_ONCE // len(truth))
    scores = []
    for start in range(0, resamples, batch):
        draws = np.zeros((min(batch, resamples - start), len(truth)))
        for counts in draws:
            drawn = np.concatenate([rng.choice(rows, len(rows)) for rows in strata])
            counts[:] = np.bincount(drawn, minlength=len(truth))
        for risk, left_out in zip(choose(draws * truth.weight), draws == 0, strict=True):
            scores.append(auc(risk[left_out], truth.take(left_out)))
    if np.isnan(scores).all():
        return UNKNOWN
    low, high = np.nanpercentile(scores, [2.5, 97.5])
    return Estimate(float(np.nanmean(scores)), float(low), float(high))
