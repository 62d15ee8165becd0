from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from core.training.grid import reductions
from core.training.grid.elastic_net import logistic_path
from core.training.grid.reductions import REDUCTIONS, Reduction, reduce
from tests.core.training.planted import planted_sample

SELECTIVE = [name for name in REDUCTIONS if name != "none"]


@pytest.mark.parametrize("name", SELECTIVE)
def test_keeps_the_signal_and_drops_most_noise(name):
    kept = reduce(name, planted_sample(300, 40)).columns
    assert {0, 1} <= set(kept) and len(kept) <= 20


@pytest.mark.parametrize("name", REDUCTIONS)
def test_keeps_two_features_of_pure_noise_but_never_a_constant(name):
    sample = planted_sample(100, 5, strength=0)
    sample.features[:, 2] = 1

    kept = reduce(name, sample)

    assert not kept.failure and len(kept.columns) >= 2 and 2 not in kept.columns


@pytest.mark.parametrize("name", REDUCTIONS)
def test_keeps_a_feature_that_separates_the_classes(name):
    sample = planted_sample(100, 8)
    assert 5 in reduce(name, replace(sample, label=(sample.features[:, 5] > 0) * 1.0)).columns


def likelihood_ratio_p(feature, label):
    model = LogisticRegression(C=1e9, tol=1e-10).fit(feature[:, None], label)
    fitted = log_loss(label, model.predict_proba(feature[:, None]), normalize=False)
    null = log_loss(label, np.full(len(label), label.mean()), normalize=False)
    return stats.chi2.sf(2 * (null - fitted), 1)


@pytest.mark.parametrize(
    ("together", "alone"),
    [
        (reductions.pearson_p, lambda x, y: stats.pearsonr(x, y).pvalue),
        (reductions.spearman_p, lambda x, y: stats.spearmanr(x, y).pvalue),
        (reductions.kendall_p, lambda x, y: stats.kendalltau(x, y).pvalue),
        (reductions.logistic_p, likelihood_ratio_p),
    ],
)
def test_filters_give_the_usual_p_values(together, alone):
    sample = planted_sample(strength=0.5)
    sample = replace(sample, features=sample.features.round(1))
    expected = [alone(feature, sample.label) for feature in sample.features.T]
    np.testing.assert_allclose(together(sample), expected, rtol=1e-4)


@pytest.mark.parametrize("l1_share", [1, 0.5])
def test_the_path_ends_at_the_penalised_logistic_fit(l1_share):
    sample, penalties = planted_sample(200, 12), np.geomspace(0.3, 0.02, 15)
    expected = LogisticRegression(
        C=1 / (len(sample) * penalties[-1]),
        l1_ratio=l1_share,
        solver="saga",
        tol=1e-8,
        max_iter=9999,
    ).fit(sample.features, sample.label)

    *_, model = logistic_path(sample, penalties, l1_share)

    np.testing.assert_allclose(model.weights, expected.coef_[0], atol=2e-3)
    np.testing.assert_array_equal(model.weights != 0, expected.coef_[0] != 0)


def test_a_reduction_that_fails_gives_its_reason(monkeypatch):
    monkeypatch.setitem(REDUCTIONS, "broken", Reduction("Broken", lambda sample: 1 / 0))
    assert reduce("broken", planted_sample()).failure == "division by zero"
