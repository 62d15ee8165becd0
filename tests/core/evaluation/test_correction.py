import numpy as np
from pytest import approx

from core.evaluation.correction import corrected_auc
from core.evaluation.discrimination import auc_interval, auc_table
from core.evaluation.weights import Truth
from tests.core.evaluation.patients import OUTCOME, RISK_A


def test_the_best_of_many_useless_models_is_corrected_to_chance():
    naive, corrected = [], []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        truth, risks = Truth.unweighted(np.arange(150) < 50), rng.random((30, 150))

        def choose(weights, risks=risks, truth=truth):
            return risks[auc_table(risks, truth.event, weights).argmax(axis=1)]

        naive.append(auc_table(risks, truth.event, truth.weight[None]).max())
        corrected.append(corrected_auc(truth, choose, seed=seed, resamples=50).value)
    assert np.mean(naive) > 0.58
    assert np.mean(corrected) == approx(0.5, abs=0.015)


def test_with_nothing_to_choose_it_is_the_auc_with_a_somewhat_wider_interval():
    def choose(weights):
        return np.broadcast_to(RISK_A, weights.shape)

    found, plain = corrected_auc(OUTCOME, choose, seed=1), auc_interval(RISK_A, OUTCOME)
    assert found.value == approx(plain.value, abs=0.007)
    assert 1 < (found.high - found.low) / (plain.high - plain.low) < 1.5
    assert found == corrected_auc(OUTCOME, choose, seed=1)


def test_one_event_gives_no_estimate():
    truth = Truth.unweighted(np.arange(20) < 1)
    assert not corrected_auc(truth, lambda weights: weights, seed=0).known
