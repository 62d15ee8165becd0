"""Between risks and their logits, without importing SciPy."""

import numpy as np

from core.arrays import Floats

LEAST_RISK = 1e-4


def expit(score: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * score))


def logit(risk: Floats) -> Floats:
    """Risks of exactly 0 and 1 get large, finite logits."""
    bounded = np.clip(risk, LEAST_RISK, 1 - LEAST_RISK)
    return np.asarray(np.log(bounded) - np.log1p(-bounded))
