import math
from dataclasses import replace

import numpy as np
import pytest

from core.models.shapes import Linear
from core.training.learners.learner import Fitted, StorageError, fitting
from core.training.learners.table import LEARNERS
from tests.core.training.planted import planted_sample

every_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@pytest.fixture(autouse=True)
def _as_in_a_run():
    with fitting():
        yield


def test_the_grids_are_as_wide_as_carets():
    sizes = {name: len(learner.wide(20)) for name, learner in LEARNERS.items()}
    assert sizes == {
        "xgboost": 108,
        "naive_bayes": 1,
        "pls": 3,
        "linear_svm": 1,
        "radial_svm": 3,
        "random_forest": 3,
        "mda": 3,
        "knn": 3,
        "logistic": 1,
        "neural_network": 9,
    }
    assert [s["features_tried"] for s in LEARNERS["random_forest"].wide(20)] == [2, 11, 20]


@every_learner
def test_a_setting_gives_the_same_alone_as_in_a_grid_and_once_stored(learner):
    sample, unseen = replace(planted_sample(), draft=True), planted_sample(seed=1).features
    settings = learner.wide(sample.width)
    together = learner.fit(sample, settings)

    for k in range(0, len(settings), math.ceil(len(settings) / 3) + (len(settings) > 9)):
        (alone,) = learner.fit(sample, [settings[k]])
        risk = together[k].risk(unseen)
        np.testing.assert_allclose(alone.risk(unseen), risk, atol=1e-9)
        np.testing.assert_allclose(together[k].shape().risk(unseen), risk, atol=1e-6)


@every_learner
def test_its_own_importance_points_at_the_signal(learner):
    (fit,) = learner.fit(planted_sample(400), learner.narrow[-1:])

    assert bool(fit.importance) == bool(learner.importance)
    if fit.importance:
        assert set(np.argsort(fit.importance())[-2:]) == {0, 1}


AWKWARD = {
    "one feature": lambda s: s.keep([0]),
    "one yes/no": lambda s: s.keep([-1]),
    "a repeated feature": lambda s: s.keep([0, 0]),
    "separated classes": lambda s: replace(s, label=(s.features[:, 0] > 0) * 1.0),
    "three events": lambda s: replace(s, label=(np.arange(len(s)) < 3) * 1.0),
    "more features than patients": lambda s: planted_sample(30, 120),
}


@every_learner
@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_copes_with_awkward_samples(learner, make):
    sample = replace(make(planted_sample(60)), draft=True)
    settings = [learner.wide(sample.width)[-1], learner.narrow[-1]]

    for fit in learner.fit(sample, settings):
        risk = fit.stored(sample.features).risk(sample.features)
        assert ((risk >= 0) & (risk <= 1)).all()


def test_a_shape_that_differs_from_its_fit_is_not_stored():
    features = planted_sample().features
    fitted, other = Linear(np.ones(6), 0.0), Linear(np.ones(6), 0.001)

    with pytest.raises(StorageError, match="linear"):
        Fitted(fitted.risk, lambda: other).stored(features)


def test_a_learner_that_cannot_scale_takes_a_part_and_says_so():
    sample, learner = planted_sample(9000), LEARNERS["knn"]

    table = learner.fit(sample, learner.narrow)[0].shape()

    assert len(np.unique(table.rows, axis=0)) == 4000
    assert table.had_event.mean() == pytest.approx(sample.label.mean(), abs=0.001)
    assert "4,000" in learner.note(9000)
    assert learner.note(4000) == ""


def test_a_forests_rounding_in_single_precision_is_allowed_for():
    sample = planted_sample(300, 2, strength=20)
    (fit,) = LEARNERS["random_forest"].fit(sample, [{}])

    gap = np.abs(fit.stored(sample.features).risk(sample.features) - fit.risk(sample.features))

    assert 1e-6 < gap.max() < 1e-4
