"""Extremely randomised trees with large leaves, fitted to how early each patient's event came."""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from core.arrays import Floats
from core.cohorts.outcome import CENSORED, EVENT, FollowUp
from core.evaluation.survival import incidence
from core.models.shapes import Trees


def fit_forest(features: Floats, follow_up: FollowUp, *, trees: int, seed: int) -> Trees:
    target = _target(follow_up)
    forest = ExtraTreesRegressor(
        trees,
        min_samples_leaf=max(5, int(len(features) ** 0.5 / 3)),
        max_features=0.4,
        max_depth=8,
        max_leaf_nodes=128,  # this also makes scikit-learn number two children side by side
        random_state=seed,
    ).fit(features, target)
    fitted = [estimator.tree_ for estimator in forest.estimators_]
    sizes = [tree.node_count for tree in fitted]
    roots = np.cumsum([0, *sizes[:-1]])
    left, feature, threshold, value = (
        np.concatenate([getattr(tree, part).ravel() for tree in fitted])
        for part in ("children_left", "feature", "threshold", "value")
    )
    is_leaf = left < 0
    narrow = threshold.astype(np.float32)
    narrow = np.where(narrow > threshold, np.nextafter(narrow, np.float32(-np.inf)), narrow)
    shape = Trees(
        roots.astype(np.int32),
        np.where(is_leaf, 0, feature).astype(np.int32),
        np.where(is_leaf, np.inf, narrow).astype(np.float32),
        np.where(is_leaf, np.arange(len(left)), left + np.repeat(roots, sizes)).astype(np.int32),
        (is_leaf * value / trees).astype(np.float32),
        depth=int(max(tree.max_depth for tree in fitted)),
        bias=0.0,
        link="identity",
    )
    sample = features[:50]
    np.testing.assert_allclose(shape.risk(sample), forest.predict(sample).clip(0, 1), atol=1e-5)
    return shape


def _target(follow_up: FollowUp) -> Floats:
    """The event by the horizon plus the rank of its time, with the mean and spread of the first.

    For a censored patient, each is its expected value given that they were clear when last seen.
    """
    days, horizon = follow_up.days, follow_up.horizon_days
    had_event, censored = follow_up.status == EVENT, follow_up.status == CENSORED
    if days is None or horizon is None:
        return np.asarray(had_event, float)
    curve = incidence(follow_up, np.r_[days, horizon, days.max()])
    so_far, (by_horizon, ever) = curve.event[:-2], curve.event[-2:]
    clear = np.maximum(1 - so_far - curve.competing[:-2], 1e-9)
    happens = np.where(
        censored, (by_horizon - so_far).clip(0) / clear, had_event & (days <= horizon)
    )
    never = (1 - ever) / 2
    to_come = (ever - so_far) / clear * (1 - (so_far + ever) / 2 - never)
    earliness = np.where(had_event, 1 - so_far, never + censored * to_come)
    blend = happens / happens.std() + earliness / (earliness.std() + 1e-12)
    return np.asarray(happens.mean() + (blend - blend.mean()) * happens.std() / blend.std())
