import numpy as np
from pytest import approx
from sklearn import metrics

from core.evaluation.decisions import classify, net_benefit
from core.evaluation.weights import weigh
from tests.core.evaluation.patients import OUTCOME, RISK_A, R, reference_follow_up


def test_sensitivity_and_specificity_equal_rs():
    youden = R["youden_a"]
    found = classify(RISK_A, OUTCOME, threshold=youden["threshold"])
    assert found.sensitivity.value == approx(youden["sensitivity"])
    assert found.specificity.value == approx(youden["specificity"])


def test_weighted_measures_equal_scikit_learns():
    truth = weigh(reference_follow_up())
    found = classify(RISK_A, truth, threshold=0.5)
    given = {"y_true": truth.event, "y_pred": RISK_A >= 0.5, "sample_weight": truth.weight}
    assert found.ppv.value == approx(metrics.precision_score(**given))
    assert found.npv.value == approx(metrics.precision_score(**given, pos_label=0))
    assert found.f1.value == approx(metrics.f1_score(**given))
    assert found.balanced_accuracy.value == approx(metrics.balanced_accuracy_score(**given))


def test_a_threshold_that_nobody_reaches_has_no_positive_predictive_value():
    found = classify(RISK_A, OUTCOME, threshold=1.0)
    assert (found.high_risk, found.sensitivity.value, found.ppv.known) == (0, 0, False)


def test_net_benefit_follows_its_formula():
    high = RISK_A >= 0.2
    true, false = np.sum(high & OUTCOME.cases), np.sum(high & OUTCOME.controls)
    curve = net_benefit(RISK_A, OUTCOME)
    assert curve.benefit[curve.thresholds == 0.2] == approx([true / 200 - false / 200 * 0.2 / 0.8])
