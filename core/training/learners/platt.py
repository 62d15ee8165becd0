"""From a score to a risk, for the learners that give only a score."""

import numpy as np

from core.arrays import Floats
from core.links import expit
from core.models.predictor import Calibration

_LEAST_SLOPE = 0.01  # per standard deviation of the score


def fit_platt(score: Floats, label: Floats) -> Calibration:
    """Platt's (1999) line from a score to a logit. It rises, so risks rank as the scores do.

    His softened labels keep the line finite where the score separates the classes.
    """
    events, others = label.sum(), (1 - label).sum()
    target = np.where(label == 1, (events + 1) / (events + 2), 1 / (others + 2))
    centre, spread = score.mean(), score.std() or 1.0
    design = np.column_stack([np.ones(len(score)), (score - centre) / spread])

    def loss(line: Floats) -> float:
        logit = design @ line
        return float((np.logaddexp(0, logit) - target * logit).sum())

    flat = np.array([np.log(target.mean() / (1 - target.mean())), _LEAST_SLOPE])
    line = flat
    for _ in range(50):
        risk = expit(design @ line)
        information = (design.T * risk * (1 - risk)) @ design + 1e-9 * np.eye(2)
        step = np.linalg.solve(information, design.T @ (target - risk))
        while np.abs(step).max() > 1e-4 and loss(line + step) > loss(line):
            step /= 2
        line = line + step
        if np.abs(step).max() <= 1e-4:
            break
    intercept, slope = line if line[1] > _LEAST_SLOPE else flat
    return Calibration(float(intercept - slope * centre / spread), float(slope / spread))
