import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from core import archive
from core.cohorts.outcome import CENSORED, COMPETING, EVENT, UNUSABLE, Endpoint, FollowUp
from core.evaluation.evaluate import STAGE_ALONE, Evaluation, evaluate
from core.evaluation.verdict import judge, judge_validation
from core.reporting.blocks import all_sections
from core.reporting.evaluation import Sample, evaluation_topics
from tests.core.evaluation.patients import (
    OUTCOME,
    RISK_A,
    RISK_B,
    R,
    reference_follow_up,
    simulate,
    timed,
)


def test_a_yes_or_no_outcome_gives_rs_answers():
    follow_up = FollowUp.yes_no(OUTCOME.event)
    found = evaluate(RISK_A, follow_up, threshold=0.735, benchmarks={STAGE_ALONE: RISK_B})
    assert (found.patients, found.events, found.censored) == (200, 93, 0)
    assert (found.auc.value, found.brier.value) == approx((R["auc_a"], R["brier_a"]))
    assert found.benchmarks[0].gain.p == approx(R["paired_delong_p"])


def test_patients_with_no_risk_or_no_outcome_change_nothing():
    clean = reference_follow_up()
    padded = timed([*clean.status, EVENT, UNUSABLE], [*clean.days, 9, np.nan], clean.horizon_days)
    found = evaluate(np.r_[RISK_A, np.nan, 0.5], padded, threshold=0.5)
    assert archive.dump(found) == archive.dump(evaluate(RISK_A, clean, threshold=0.5))
    assert found.auc.value == approx(R["ipcw_a_status_1_by_month_24_5"]["auc"])


def test_weights_come_from_the_patients_evaluated_however_long_they_were_followed():
    usual = reference_follow_up()
    days = np.where(usual.days > usual.horizon_days, 50 * usual.days, usual.days)
    found = evaluate(RISK_A, timed(usual.status, days, usual.horizon_days), threshold=0.5)
    expected = R["ipcw_a_status_1_by_month_24_5"]
    assert (found.auc.value, found.brier.value) == approx((expected["auc"], expected["brier"]))


def test_follow_up_that_stops_short_gives_no_observed_risk():
    found = evaluate(RISK_A, reference_follow_up(horizon_months=200), threshold=0.5)
    assert not (found.followed or found.auc.known or found.calibration.observed_expected.known)
    assert "nobody was followed as far as the horizon" in judge_validation(found).sentences[1]


def test_the_cox_slope_of_true_risks_is_one():
    patients = simulate(1500, competing=0)
    assert evaluate(patients.risk, patients.follow_up, threshold=0.5).cox_slope.value == approx(
        1, abs=0.1
    )


def test_a_benchmark_is_paired_on_the_patients_who_have_it():
    partial = np.where(np.arange(200) < 50, np.nan, RISK_A)
    follow_up = FollowUp.yes_no(OUTCOME.event)
    found = evaluate(RISK_A, follow_up, threshold=0.5, benchmarks={"Same": partial}).benchmarks[0]
    assert (found.patients, found.gain.value, found.net_benefit) == (150, 0, None)


def test_subgroups_come_in_order_and_tiny_ones_give_nothing_away():
    ages = (
        ["Unknown"] * 1 + ["75 and over"] * 49 + ["65 to 74"] * 50 + ["Under 65"] * 90 + [""] * 10
    )
    follow_up = reference_follow_up()
    groups = evaluate(RISK_A, follow_up, threshold=0.5, subgroups={"Age": ages}).subgroups
    assert [group.level for group in groups] == ["Under 65", "65 to 74", "75 and over", "Unknown"]
    rows = np.arange(100, 190)
    assert groups[0].auc == evaluate(RISK_A[rows], follow_up.take(rows), threshold=0.5).auc
    assert (groups[3].events, groups[3].observed_expected.known) == (None, False)


def test_what_is_stored_does_not_grow_with_the_patients():
    patients = simulate(5000, competing=0.3)
    stored = archive.dump(evaluate(patients.risk, patients.follow_up, threshold=0.4))
    assert len(stored) < 5000 * 8


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("risk", "status", "days"),
    [
        ([], [], []),
        ([0.4], [EVENT], [0]),
        ([0.2, 0.7], [CENSORED, EVENT], [900, 5]),
        ([0.5] * 12, [EVENT, CENSORED] * 6, [5, 900] * 6),
        ([0.0] * 6 + [1.0] * 6, [CENSORED] * 6 + [EVENT] * 6, [900] * 6 + [5] * 6),
        ([0.1, 0.9] * 6, [CENSORED] * 12, [900] * 12),
        ([0.1, 0.9] * 6, [EVENT] * 12, [7] * 12),
        ([0.1, 0.9] * 6, [COMPETING] * 11 + [EVENT], range(12)),
    ],
)
def test_thin_data_is_stored_judged_and_drawn_without_fault(risk, status, days):
    risk = np.array(risk, float)
    found = evaluate(
        risk,
        timed(status, list(days), 730),
        threshold=0.5,
        benchmarks={STAGE_ALONE: risk},
        subgroups={"Sex": ["Female"] * len(risk)},
    )
    found = archive.load(Evaluation, archive.dump(found))
    verdict = judge(found.auc, found, found)
    assert verdict.level != "useful"
    assert "nan" not in " ".join(verdict.sentences)
    sections = all_sections(
        evaluation_topics([Sample("", found)], Endpoint("event", "death", "death", 730))
    )
    tables = [b.frame for section in sections for b in section.blocks if hasattr(b, "frame")]
    assert "nan" not in "".join(table.to_csv() for table in tables)


def test_results_can_be_read_without_the_statistical_libraries():
    code = "import sys, core.evaluation.verdict; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "lifelines", "statsmodels", "pandas"} & set(loaded)
