"""Grid search by 3 × 10-fold cross-validation, dropping settings that are clearly behind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from core.arrays import Bools, Floats
from core.cohorts.outcome import FollowUp
from core.evaluation.discrimination import auc_table
from core.training.folds import assign_folds
from core.training.learners.learner import Learner, Sample, Setting

FOLDS, REPEATS = 10, 3
FIRST_CUT = 5  # folds that every setting is tried on
MOST_TUNING_PATIENTS = 2000
MOST_TUNING_FEATURES = 100


@dataclass(frozen=True)
class Tuned:
    setting: Setting
    note: str = ""  # says so where the search was cut down for a large cohort


def tune(learner: Learner, sample: Sample) -> Tuned:
    """The setting with the best mean AUC over the folds. Of equals, it is the grid's first."""
    settings = learner.wide(sample.width)
    if len(settings) == 1:
        return Tuned(settings[0])
    part = replace(sample.at_most(MOST_TUNING_PATIENTS), draft=True)
    folds = _deal(part, FOLDS, REPEATS)
    notes = []
    if len(part) < len(sample):
        notes.append(f"Tuned on a random {len(part):,} patients.")
    if sample.width > MOST_TUNING_FEATURES:
        folds = _deal(part, FIRST_CUT, 1)
        notes.append(f"With {sample.width:,} features, tuned on {len(folds)} folds.")
    areas = np.empty((0, len(settings)))
    for held in folds:
        fits = learner.fit(part.take(~held), settings)
        features = part.features[held]
        areas = np.vstack([areas, fold_auc([f.risk(features) for f in fits], part.label[held])])
        if len(areas) >= FIRST_CUT:
            running = np.flatnonzero(~clearly_behind(areas))
            settings, areas = [settings[k] for k in running], areas[:, running]
        if len(settings) == 1:
            break
    return Tuned(settings[int(np.nan_to_num(areas).mean(axis=0).argmax())], " ".join(notes))


def clearly_behind(areas: Floats) -> Bools:
    """Which settings (columns) trail the leader over the folds so far (rows).

    This is Kuhn's (2014) futility analysis: a one-sided test at 5% of each setting against the
    leader, with folds as blocks and the error pooled over the settings.
    """
    areas = np.nan_to_num(areas)
    folds, settings = areas.shape
    means = areas.mean(axis=0)
    residuals = areas - means - areas.mean(axis=1, keepdims=True) + means.mean()
    freedom = (folds - 1) * (settings - 1)
    error = np.sqrt(2 * (residuals**2).sum() / freedom / folds)
    return np.asarray(means.max() - means > special.stdtrit(freedom, 0.95) * error)


def inner_folds(sample: Sample) -> list[Bools]:
    """Whom each fold holds out, for a reduction that tunes itself."""
    return _deal(sample, FOLDS // 2 if sample.draft else FOLDS, 1)


def fold_auc(risks: Sequence[Floats], label: Floats) -> Floats:
    return np.asarray(auc_table(np.array(risks), label, np.ones((1, len(label))))[0])


def _deal(sample: Sample, folds: int, repeats: int) -> list[Bools]:
    """There are fewer folds where a class is too small to be in each."""
    folds = int(min(folds, sample.label.sum(), (1 - sample.label).sum()))
    follow_up = FollowUp.yes_no(sample.label)
    dealt = assign_folds(follow_up, folds=folds, repeats=repeats, seed=sample.seed)
    return [repeat == fold for repeat in dealt for fold in range(folds)]
