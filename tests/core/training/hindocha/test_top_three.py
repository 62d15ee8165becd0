import numpy as np
import pytest

from core.cohorts.outcome import FollowUp
from core.evaluation.discrimination import auc, auc_interval
from core.evaluation.weights import Truth
from core.training.hindocha.top_three import TopThree

LABEL = np.tile([1.0, 0.0], 100)


def cells(noise, seed=0):
    return LABEL + np.random.default_rng(seed).normal(size=(len(noise), 200)) * np.c_[noise]


def test_averages_the_best_cell_of_three_distinct_learners():
    rule = TopThree(
        cells([0.7, 0.5, 0.9, 3, 1.1, 9]), np.array([0, 0, 1, 1, 2, 3]), FollowUp.yes_no(LABEL)
    )
    assert sorted(rule.members()) == [1, 2, 4]


def test_keeps_the_best_cell_unless_the_average_beats_it():
    follow_up, learners = FollowUp.yes_no(LABEL), np.arange(3)
    assert TopThree(cells([5, 0.3, 5]), learners, follow_up).members().tolist() == [1]
    assert TopThree(cells([1])[[0, 0, 0]], learners, follow_up).members().tolist() == [0]


def test_the_corrected_auc_of_eighty_useless_cells_is_a_half():
    label, claimed, corrected = LABEL[:80], [], []
    for seed in range(10):
        risks = np.random.default_rng(seed).random((80, 80))
        rule = TopThree(risks, np.arange(80) // 8, FollowUp.yes_no(label))
        claimed.append(auc(risks[rule.members()].mean(axis=0), Truth.unweighted(label)))
        corrected.append(rule.corrected_auc(seed=seed).value)

    assert np.mean(claimed) > 0.68
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.03)


def test_with_nothing_to_choose_the_interval_is_about_delongs():
    risks = cells([1])
    corrected = TopThree(risks, np.arange(1), FollowUp.yes_no(LABEL)).corrected_auc(seed=0)
    plain = auc_interval(risks[0], Truth.unweighted(LABEL))

    assert (corrected.low, corrected.high) == pytest.approx((plain.low, plain.high), abs=0.012)
