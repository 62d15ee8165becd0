"""How large each feature's effect may be expected to be. This is the committee's ridge penalty.

It is set by rule and not tuned, because a few dozen events cannot tune it.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.variable import Variable
from core.evaluation.weights import Truth
from core.models.preparation import Preparation
from core.training.clinical_sense import expected_direction

_INDICATOR = 1.5  # an indicator varies less than a standardised number, so its effect may be larger
_GROUP_BUDGET = 20  # a larger group of features shares the variance of this many
_STANDOUTS = 3  # of a large group, about this many are expected to matter on their own
_STANDOUT_SCALE = 2.0
_DIRECTED_BUDGET = 10
_MOST_FOR_CURVES = 60


@dataclass(frozen=True)
class Prior:
    scale: Floats  # of each feature's own effect, relative to an ordinary predictor's
    direction: Floats  # its part in one shared effect: that of all the adverse signs together
    strongest: Ints  # the features given to the non-linear members

    def design(self, features: Floats, *, own: float, shared: float) -> Floats:
        """Columns on which a unit ridge penalty is this prior, with these standard deviations."""
        return np.column_stack([features * self.scale * own, features @ self.direction * shared])

    def weights(self, coefficients: Floats, *, own: float, shared: float) -> Floats:
        """Coefficients of `design`'s columns, as weights on the features."""
        return np.asarray(
            coefficients[:-1] * self.scale * own + coefficients[-1] * self.direction * shared
        )


def fit_prior(
    variables: tuple[Variable, ...], preparation: Preparation, centred: Floats, truth: Truth
) -> Prior:
    """Clinical, dose and other columns are budgeted apart, so radiomics cannot drown out stage."""
    sources = [variables[index] for index in preparation.source]
    groups = np.array([{None: 0, "organ_dose": 1}.get(v.meaning, 2) for v in sources])
    direction = np.array([expected_direction(variable) for variable in sources], float)
    evidence = _evidence(centred, truth)
    scale = np.ones(len(sources))
    for group in (groups == number for number in np.unique(groups)):
        size = int(group.sum())
        direction[group] /= max(1, np.abs(direction[group]).sum() / _DIRECTED_BUDGET)
        if size > _GROUP_BUDGET:
            chance = 1 / (1 + np.exp(-evidence[group]) * size / _STANDOUTS)
            chance *= min(1, 2 * _STANDOUTS / chance.sum())
            scale[group] = np.sqrt(_GROUP_BUDGET / size + chance * _STANDOUT_SCALE**2)
    strongest = np.sort(np.argsort(-scale, kind="stable")[:_MOST_FOR_CURVES])
    return Prior(scale * np.where(np.isnan(preparation.level), 1, _INDICATOR), direction, strongest)


def _evidence(centred: Floats, truth: Truth) -> Floats:
    """Wakefield's log Bayes factor that a feature alone has an effect of about 0.5 per SD."""
    residual = truth.weight * (truth.event - np.average(truth.event, weights=truth.weight))
    information = residual @ residual
    z = residual @ centred / (centred.std(axis=0) + 1e-12) / np.sqrt(information)
    ratio = 0.5**2 * information
    return np.asarray(z**2 / 2 * ratio / (1 + ratio) - np.log1p(ratio) / 2)
