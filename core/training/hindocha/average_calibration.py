"""Calibrate Hindocha's final model within the training patients, leaving validation unseen."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import FollowUp
from core.evaluation.weights import Truth, weigh
from core.models.predictor import Calibration
from core.training.calibrating import steady_calibration
from core.training.executor import Executor
from core.training.folds import assign_folds
from core.training.grid.candidates import Candidate
from core.training.grid.reductions import reduce
from core.training.learners.learner import Sample, fitting

_FOLDS = 5
_SLOPE_SD = 0.5


def calibrate_average(
    candidates: Sequence[Candidate],
    features: Floats,
    follow_up: FollowUp,
    executor: Executor,
    *,
    seed: int,
    share: float,
) -> Calibration:
    """From cross-validated risks, weighted for censoring.

    Those without a label count here. Leaving them out overstates the risk, since an early event
    is always seen and its absence is not.
    """
    (fold,) = assign_folds(follow_up, folds=_FOLDS, repeats=1, seed=seed)
    everyone = Sample(features, follow_up.label, seed, draft=True)
    labelled = ~np.isnan(follow_up.label)
    tasks = {
        str(k): (candidates, everyone.take(labelled & (fold != k)), features[fold == k])
        for k in range(_FOLDS)
    }
    predicted = executor.map("Calibrating", _mean_risk, tasks, returns=Floats, share=share)
    risk = np.empty(len(features))
    for k, part in enumerate(predicted.values()):
        risk[fold == k] = part
    truth = weigh(follow_up)
    if not truth.controls.any():  # follow-up ends within the 60 days before the horizon
        truth = Truth.unweighted(follow_up.label)
    return steady_calibration(risk, truth, slope_sd=_SLOPE_SD)


def _mean_risk(candidates: Sequence[Candidate], sample: Sample, unseen: Floats) -> Floats:
    """The reductions are redone, or the features would have been chosen on those held out."""
    kept = {name: reduce(name, sample) for name in {each.reduction for each in candidates}}
    if any(features.failure for features in kept.values()):
        return np.full(len(unseen), sample.label.mean())
    risks = []
    with fitting():
        for candidate in candidates:
            columns = kept[candidate.reduction].columns
            risks.append(candidate.fit(sample.keep(columns)).risk(unseen.take(columns, axis=1)))
    return np.asarray(np.mean(risks, axis=0))
