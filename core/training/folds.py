"""Deal patients into folds, so that each fold has its share of every kind of outcome."""

import numpy as np

from core.arrays import Bools, Ints
from core.cohorts.outcome import FollowUp


def assign_folds(follow_up: FollowUp, *, folds: int, repeats: int, seed: int) -> Ints:
    """Each patient's fold in each repeat."""
    rng = np.random.default_rng(seed)
    strata = _strata([follow_up])
    return np.array([_deal(strata, folds, rng) for _ in range(repeats)])


def validation_fifth(follow_ups: list[FollowUp], *, seed: int) -> Bools:
    """Hindocha's 80:20 split, stratified on all of a family's outcomes at once.

    One split serves the family, so that the three risks can be made to agree on patients whom
    none of the three models has seen.
    """
    return np.asarray(_deal(_strata(follow_ups), 5, np.random.default_rng(seed)) == 0)


def _strata(follow_ups: list[FollowUp]) -> Ints:
    """Event, no event and short follow-up are three strata; the first outcome sorts first."""
    labels = [np.nan_to_num(follow_up.label, nan=2).astype(int) for follow_up in follow_ups]
    return np.asarray(np.ravel_multi_index(labels, [3] * len(labels)))


def _deal(strata: Ints, folds: int, rng: np.random.Generator) -> Ints:
    order = np.lexsort((rng.random(len(strata)), strata))
    fold = np.empty(len(strata), np.int64)
    fold[order] = np.arange(len(strata)) % folds
    return fold
