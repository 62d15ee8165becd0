import numpy as np
from pytest import approx

from core.evaluation.discrimination import (
    auc,
    auc_interval,
    auc_table,
    compare_auc,
    roc_curve,
    youden_threshold,
)
from core.evaluation.weights import Truth, weigh
from tests.core.evaluation.patients import OUTCOME, RISK_A, RISK_B, R, reference_follow_up, simulate


def test_auc_and_delongs_interval_equal_rs():
    found = auc_interval(RISK_A, OUTCOME)
    assert (found.value, found.low, found.high) == approx((R["auc_a"], *R["auc_a_delong_ci"]))
    assert auc(RISK_B, OUTCOME) == approx(R["auc_b"])


def test_the_paired_test_equals_rs():
    difference = compare_auc(RISK_A, RISK_B, OUTCOME)
    assert difference.p == approx(R["paired_delong_p"])
    assert difference.gain.value == approx(R["auc_a"] - R["auc_b"])
    assert compare_auc(RISK_A, RISK_A / 2, OUTCOME).p == 1


def test_the_weighted_auc_equals_rs():
    expected = R["ipcw_a_status_1_by_month_24_5"]["auc"]
    assert auc(RISK_A, weigh(reference_follow_up())) == approx(expected)


def test_the_weighted_interval_covers_the_truth():
    population = simulate(100_000)
    true_auc = auc(population.risk, Truth.unweighted(population.happened))
    samples = [simulate(300, seed=seed) for seed in range(1, 401)]
    found = [auc_interval(sample.risk, weigh(sample.follow_up)) for sample in samples]
    assert np.mean([f.value for f in found]) == approx(true_auc, abs=0.005)
    assert np.mean([f.low <= true_auc <= f.high for f in found]) == approx(0.95, abs=0.03)


def test_risks_that_rank_backwards_are_not_turned_round():
    assert auc(1 - RISK_A, OUTCOME) == approx(1 - R["auc_a"])


def test_a_table_of_aucs_equals_resampling_the_patients():
    rows = np.random.default_rng(0).integers(200, size=(3, 200))
    weights = np.array([np.bincount(drawn, minlength=200) for drawn in rows], float)
    table = auc_table(np.array([RISK_A, RISK_B, RISK_A * np.nan]), OUTCOME.event, weights)
    for found, drawn in zip(table, rows, strict=True):
        expected = [auc(risk[drawn], OUTCOME.take(drawn)) for risk in (RISK_A, RISK_B)]
        assert found == approx([*expected, np.nan], nan_ok=True)


def test_one_class_has_no_auc():
    truth = Truth.unweighted(np.zeros(200))
    assert np.isnan(auc(RISK_A, truth))
    assert not auc_interval(RISK_A, truth).known
    assert len(roc_curve(RISK_A, truth).sensitivity) == 0


def test_youdens_threshold_equals_rs():
    assert youden_threshold(RISK_A, OUTCOME) == approx(R["youden_a"]["threshold"])


def test_the_threshold_is_finite_whatever_the_risks():
    truth = Truth.unweighted(np.array([1, 1, 0, 0]))
    assert youden_threshold(np.full(4, 0.3), truth) == 0.3
    assert 0.1 < youden_threshold(np.array([0.1, 0.2, 0.3, 0.4]), truth) <= 0.4
    close = np.nextafter(0.5, 1)
    assert youden_threshold(np.array([close, close, 0.5, 0.5]), truth) == close


def test_the_area_under_the_drawn_curve_is_the_auc():
    roc = roc_curve(RISK_A, OUTCOME)
    assert np.trapezoid(roc.sensitivity, roc.false_positive) == approx(R["auc_a"])
    many = simulate(5000)
    truth = weigh(many.follow_up)
    thin = roc_curve(many.risk, truth)
    assert len(thin.sensitivity) <= 200
    area = np.trapezoid(thin.sensitivity, thin.false_positive)
    assert area == approx(auc(many.risk, truth), abs=0.001)
