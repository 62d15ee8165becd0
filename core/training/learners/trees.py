"""Boosting and the random forest, both grown by XGBoost."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xgboost

from core.arrays import Floats
from core.models.shapes import Trees
from core.training.learners.learner import Fitted, Sample, Setting, combinations

BINS = 32
FOREST_TREES, DRAFT_FOREST_TREES = 500, 100
_FOREST_DEPTH = 16
_PATIENTS_PER_LEAF_STEP = 400


def fit_boosting(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """Settings that differ only in their rounds are read from one booster."""
    matrix = binned(sample.features, sample.label)
    keys = [(s["depth"], s["rate"], s["feature_share"], s["patient_share"]) for s in settings]
    boosters = {}
    for key in dict.fromkeys(keys):
        depth, rate, feature_share, patient_share = key
        rounds = max(s["rounds"] for s, other in zip(settings, keys, strict=True) if other == key)
        boosters[key] = grow(
            matrix,
            rounds=int(rounds),
            seed=sample.seed,
            objective="binary:logistic",
            max_depth=int(depth),
            eta=rate,
            colsample_bytree=feature_share,
            subsample=patient_share,
        )
    return [_fitted(boosters[k], int(s["rounds"])) for s, k in zip(settings, keys, strict=True)]


def fit_forest(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """Breiman's forest. On a 0/1 label, squared error picks the same splits as Gini's index."""
    matrix = binned(sample.features, sample.label)
    fits = []
    for setting in settings:
        tried = setting.get("features_tried", round(sample.width**0.5))
        forest = grow_forest(
            matrix,
            trees=DRAFT_FOREST_TREES if sample.draft else FOREST_TREES,
            feature_share=min(1, (tried + 0.5) / sample.width),  # XGBoost rounds the count down
            leaf=max(setting.get("leaf_size", 1), _least_leaf(len(sample))),
            seed=sample.seed,
        )
        fits.append(_fitted(forest, 1))
    return fits


def forest_grid(width: int) -> list[Setting]:
    """caret's three values of mtry: evenly spaced, or on a log scale from 500 features."""
    spaced = np.linspace if width < 500 else np.geomspace
    return combinations(features_tried=sorted({int(n) for n in spaced(min(2, width), width, 3)}))


def forest_shortcut(patients: int) -> str:
    leaf = _least_leaf(patients)
    return f"Approximated: each leaf holds at least {leaf} patients." if leaf > 1 else ""


def binned(features: Floats, target: Floats, weight: Floats | None = None) -> Any:
    return xgboost.QuantileDMatrix(features, target, weight=weight, max_bin=BINS, nthread=1)


def grow(matrix: Any, *, rounds: int, seed: int, **parameters: float | str) -> Any:
    """`xgboost.train` on one thread, without the callbacks that take a third of its time."""
    fixed = {"max_bin": BINS, "nthread": 1, "seed": seed % 2**31, "verbosity": 0}
    booster = xgboost.Booster(fixed | parameters, [matrix])
    for iteration in range(rounds):
        booster.update(matrix, iteration)
    return booster


def grow_forest(matrix: Any, *, trees: int, feature_share: float, leaf: float, seed: int) -> Any:
    """A regression forest. Each tree sees 63% of the patients, as many as a bootstrap does."""
    return grow(
        matrix,
        rounds=1,
        seed=seed,
        objective="reg:squarederror",
        num_parallel_tree=trees,
        eta=1,
        reg_lambda=0,
        subsample=0.632,
        colsample_bynode=feature_share,
        min_child_weight=leaf,
        max_depth=_FOREST_DEPTH,
    )


def to_trees(booster: Any) -> Trees:
    """An XGBoost model with the logistic or the squared-error objective, as arrays."""
    model = json.loads(booster.save_raw("json"))["learner"]
    trees = model["gradient_booster"]["model"]["trees"]

    def joined(field: str, dtype: type) -> Any:
        return np.concatenate([np.array(tree[field], dtype) for tree in trees])

    sizes = [len(tree["left_children"]) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    child, number = joined("left_children", np.int32), joined("split_conditions", np.float32)
    is_leaf = child < 0
    left = np.where(is_leaf, np.arange(len(child)), child + np.repeat(roots, sizes))
    depth, level = 0, roots
    while len(level := level[~is_leaf[level]]):
        depth, level = depth + 1, np.concatenate([left[level], left[level] + 1])
    base = float(model["learner_model_param"]["base_score"].strip("[]"))
    is_logistic = model["objective"]["name"] == "binary:logistic"
    return Trees(
        roots=roots.astype(np.int32),
        feature=np.where(is_leaf, 0, joined("split_indices", np.int32)),
        threshold=np.where(is_leaf, np.inf, np.nextafter(number, -np.inf)),  # XGBoost splits on <
        left=left.astype(np.int32),
        value=np.where(is_leaf, number, 0),
        depth=depth,
        bias=float(np.log(base / (1 - base))) if is_logistic else base,
        link="logit" if is_logistic else "identity",
    )


def _least_leaf(patients: int) -> int:
    """Larger leaves for a larger cohort keep a forest's size and time in bounds."""
    return max(1, patients // _PATIENTS_PER_LEAF_STEP)


def _fitted(booster: Any, rounds: int) -> Fitted:
    return Fitted(
        partial(_predict, booster, rounds),
        lambda: to_trees(booster[:rounds]),
        lambda: _gain(booster[:rounds]),
    )


def _predict(booster: Any, rounds: int, features: Floats) -> Floats:
    risk = booster.inplace_predict(features, iteration_range=(0, rounds), validate_features=False)
    return np.asarray(risk, float).clip(0, 1)


def _gain(booster: Any) -> Floats:
    by_name = booster.get_score(importance_type="total_gain")
    gain = np.array([by_name.get(f"f{column}", 0.0) for column in range(booster.num_features())])
    return np.asarray(gain / (gain.sum() or 1))
