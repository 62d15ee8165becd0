"""Hindocha's rule for the final model, and its AUC corrected for having used the rule."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from core.arrays import Floats, Ints
from core.cohorts.outcome import FollowUp
from core.evaluation.correction import corrected_auc
from core.evaluation.discrimination import auc, auc_table
from core.evaluation.estimate import Z95, Estimate
from core.evaluation.weights import Truth, weigh

_NOISE = 1e-12  # AUCs this close are equal, whatever the rounding


@dataclass(frozen=True)
class TopThree:
    """The cells that may enter the final model, on the validation patients."""

    risks: Floats  # cells × patients
    learner: Ints  # which learner each cell is of
    follow_up: FollowUp

    def members(self) -> Ints:
        """The three best distinct learners if their average beats the best cell; else that cell."""
        return self._choose(np.ones((1, len(self.follow_up))))[0]

    def corrected_auc(self, *, seed: int) -> Estimate:
        """The rule is replayed on resampled patients and scored on the rest, with censoring.

        Each score is of the 1/e of the patients that a resample leaves out, so the scores vary
        e − 1 times as much as an AUC of all the patients does. The interval is narrowed for that,
        and widened as Student's is for the few patients in the smaller class.
        """
        truth = weigh(self.follow_up)

        def replay(weights: Floats) -> Floats:
            draws = weights / np.where(truth.weight > 0, truth.weight, 1)
            return np.array([self.risks[cells].mean(axis=0) for cells in self._choose(draws)])

        found = corrected_auc(truth, replay, seed=seed)
        fewer = min(truth.cases.sum(), truth.controls.sum())
        scale = special.stdtrit(fewer - 1, 0.975) / Z95 / math.sqrt(math.e - 1)
        return found.map(lambda area: found.value + scale * (area - found.value)).clip()

    def _choose(self, draws: Floats) -> list[Ints]:
        """The members for each row of `draws`, which says how often each patient counts."""
        labels = Truth.unweighted(self.follow_up.label)
        weights = draws * labels.weight
        chosen = []
        for weight, areas in zip(
            weights, auc_table(self.risks, labels.event, weights), strict=True
        ):
            ranked = np.argsort(-np.round(areas / _NOISE), kind="stable")
            _, learners_best = np.unique(self.learner[ranked], return_index=True)
            top = ranked[np.sort(learners_best)[:3]]
            together = auc(self.risks[top].mean(axis=0), Truth(labels.event, weight))
            chosen.append(top if together > areas[top[0]] + _NOISE else top[:1])
        return chosen
