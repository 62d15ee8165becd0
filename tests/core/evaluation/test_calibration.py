import numpy as np
import pytest
from pytest import approx

from core.evaluation.calibration import (
    CalibrationLine,
    assess_calibration,
    brier,
    fit_calibration,
    update_choice,
)
from core.evaluation.weights import Truth, weigh
from core.links import expit, logit
from tests.core.evaluation.patients import OUTCOME, RISK_A, R, reference_follow_up, simulate


def test_slope_intercept_and_brier_equal_rs():
    found = assess_calibration(RISK_A, OUTCOME)
    assert found.slope.value == approx(R["calibration_slope_a"])
    assert found.intercept.value == approx(R["calibration_intercept_a"])
    assert brier(RISK_A, OUTCOME).value == approx(R["brier_a"])
    weighted = brier(RISK_A, weigh(reference_follow_up()))
    assert weighted.value == approx(R["ipcw_a_status_1_by_month_24_5"]["brier"])


def test_the_closed_test_equals_rs():
    update = update_choice(RISK_A, OUTCOME)
    assert (update.p_keep, update.p_intercept) == approx((0.00321325086009, 0.00360846146617))
    assert (update.line.intercept, update.line.slope) == approx((-0.20532361503, 0.54823611735))


@pytest.mark.parametrize(
    ("intercept", "slope", "refit"),
    [(0, 1, "nothing"), (0.8, 1, "intercept"), (0, 2, "intercept and slope")],
)
def test_the_closed_test_takes_the_simplest_update_that_mends_the_risks(intercept, slope, refit):
    patients = simulate(3000)
    wrong = expit(intercept + slope * logit(patients.risk))
    update = update_choice(wrong, weigh(patients.follow_up))
    assert update.refit == refit
    mended = expit(update.line.intercept + update.line.slope * logit(wrong))
    assert np.abs(mended - patients.risk).mean() < 0.02


def test_censoring_does_not_make_the_closed_test_reject_true_risks():
    samples = [simulate(300, seed=seed) for seed in range(200)]
    kept = [update_choice(s.risk, weigh(s.follow_up)).refit == "nothing" for s in samples]
    assert np.mean(kept) >= 0.92


def test_true_risks_are_well_calibrated_under_censoring_and_competing_death():
    patients = simulate(20_000)
    found = assess_calibration(patients.risk, weigh(patients.follow_up))
    assert (found.observed_expected.value, found.slope.value) == approx((1, 1), abs=0.04)
    assert found.curve.ici < 0.01
    assert sum(band.patients for band in found.bands) == 20_000
    assert [b.observed.value for b in found.bands] == approx(
        [b.predicted for b in found.bands], abs=0.04
    )


def test_halved_risks_show_in_the_ratio_and_the_curve():
    patients = simulate(20_000)
    found = assess_calibration(patients.risk / 2, weigh(patients.follow_up))
    assert found.observed_expected.value == approx(2, abs=0.06)
    assert found.curve.ici == approx(patients.risk.mean() / 2, abs=0.01)


@pytest.mark.parametrize("risk", [[0.3, 0.3, 0.3, 0.3], [0.8, 0.9, 0.1, 0.2], [1, 1, 0, 0]])
def test_equal_or_separating_risks_have_no_slope_but_can_still_be_calibrated(risk):
    risk, truth = np.array(risk, float), Truth.unweighted(np.array([1, 1, 0, 0]))
    assert not assess_calibration(risk, truth).slope.known
    line = fit_calibration(risk, truth)
    assert line.slope == 1
    assert expit(line.intercept + logit(risk)).mean() == approx(0.5)


def test_one_class_changes_nothing():
    truth = Truth.unweighted(np.zeros(200))
    assert fit_calibration(RISK_A, truth) == update_choice(RISK_A, truth).line == CalibrationLine()
