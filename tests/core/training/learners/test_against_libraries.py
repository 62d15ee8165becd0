"""The learners that are put together here, against independent implementations."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from core.evaluation.discrimination import auc
from core.evaluation.weights import Truth
from core.training.learners.learner import Sample
from core.training.learners.platt import fit_platt
from core.training.learners.table import LEARNERS
from tests.core.training.planted import planted_sample

SAMPLE, UNSEEN = planted_sample(strength=1), planted_sample(seed=1).features


def shape(learner, sample=SAMPLE, **setting):
    return LEARNERS[learner].fit(sample, [setting])[0].shape()


def test_neighbours_vote_as_in_scikit_learn():
    expected = KNeighborsClassifier(7).fit(SAMPLE.features, SAMPLE.label).predict_proba(UNSEEN)
    np.testing.assert_allclose(shape("knn", neighbours=7).risk(UNSEEN), expected[:, 1])


def test_pls_ranks_as_a_fit_with_that_many_components():
    expected = PLSRegression(2, scale=False).fit(SAMPLE.features, SAMPLE.label).predict(UNSEEN)
    risk = shape("pls", components=2).risk(UNSEEN)
    np.testing.assert_array_equal(risk.argsort(), expected.argsort())


def test_the_radial_svm_ranks_as_its_scores_do():
    kernel = shape("radial_svm", cost=1)
    model = SVC(gamma=kernel.gamma, class_weight="balanced").fit(SAMPLE.features, SAMPLE.label)
    np.testing.assert_array_equal(
        kernel.risk(UNSEEN).argsort(), model.decision_function(UNSEEN).argsort()
    )


def test_mda_with_one_subclass_is_linear_discriminant_analysis():
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(SAMPLE.features, SAMPLE.label)
    risk = shape("mda", subclasses=1).risk(UNSEEN)
    np.testing.assert_allclose(risk, model.predict_proba(UNSEEN)[:, 1], atol=0.01)


def test_mda_finds_subclasses_that_no_line_separates():
    rng = np.random.default_rng(0)
    corner = rng.choice([-1.5, 1.5], (600, 2))
    both = Sample(corner + rng.normal(0, 0.6, (600, 2)), (corner.prod(axis=1) > 0) * 1.0, 0)
    sample, unseen = both.take(np.arange(300)), both.take(np.arange(300, 600))

    one, two = (shape("mda", sample, subclasses=k).risk(unseen.features) for k in (1, 2))

    assert auc(one, Truth.unweighted(unseen.label)) < 0.65
    assert auc(two, Truth.unweighted(unseen.label)) > 0.98


def test_platts_line_is_a_logistic_fit():
    sample = planted_sample(5000, strength=1)
    score = 3 + 10 * sample.features[:, :1]
    expected = LogisticRegression(C=1e6, tol=1e-8).fit(score, sample.label)

    line = fit_platt(score[:, 0], sample.label)

    assert line.slope == pytest.approx(expected.coef_[0, 0], rel=0.01)
    assert line.intercept == pytest.approx(expected.intercept_[0], rel=0.01)


@pytest.mark.parametrize("score", [-SAMPLE.label, np.zeros(len(SAMPLE)), 50 * SAMPLE.label])
def test_platts_line_always_rises(score):
    assert 0 < fit_platt(score, SAMPLE.label).slope < np.inf


def test_a_stored_tree_sends_a_value_on_its_threshold_the_same_way():
    rounded = replace(SAMPLE, features=SAMPLE.features.round(1), draft=True)
    (fit,) = LEARNERS["random_forest"].fit(rounded, [{}])
    np.testing.assert_allclose(
        fit.shape().risk(UNSEEN.round(1)), fit.risk(UNSEEN.round(1)), atol=1e-6
    )
