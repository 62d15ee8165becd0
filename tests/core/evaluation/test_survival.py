import numpy as np
from pytest import approx

from core.cohorts.outcome import CENSORED, EVENT, UNUSABLE, FollowUp
from core.evaluation.survival import DAYS_IN_MONTH, compare_groups, cumulative_incidence, incidence
from tests.core.evaluation.patients import MONTHS, RISK_A, TABLE, R, reference_follow_up, timed

EVERYONE = {"All": np.ones(200, bool)}
BY_RISK = {"Low": RISK_A < 0.5, "High": RISK_A >= 0.5}


def places(days):
    return [int(np.flatnonzero(np.isclose(days, day))[0]) for day in MONTHS]


def test_the_drawn_kaplan_meier_curve_and_its_band_equal_rs():
    comparison = compare_groups(reference_follow_up(any_event=True), EVERYONE)
    curve, at = comparison.groups[0].survival, places(comparison.days)
    assert curve.estimate[at] == approx(R["km_any_event"]["survival"])
    assert curve.low[at] == approx(R["km_any_event"]["lower"])
    assert curve.high[at] == approx(R["km_any_event"]["upper"])


def test_numbers_at_risk_are_taken_at_the_start_of_the_day():
    comparison = compare_groups(reference_follow_up(any_event=True), EVERYONE)
    at_risk = comparison.groups[0].at_risk
    assert at_risk[0] == 200
    assert at_risk[places(comparison.tick_days)].tolist() == R["km_any_event"]["at_risk"]


def test_cumulative_incidence_and_its_band_equal_rs():
    found = incidence(reference_follow_up(), MONTHS)
    assert found.event == approx(R["incidence_of_status_1"]["estimate"])
    assert found.competing == approx([0.0913240532866, 0.1472824372227, 0.1686816188992])
    curve = cumulative_incidence(reference_follow_up(), MONTHS)
    assert curve.low == approx([0.240151065662, 0.358660348686, 0.460799136847])
    assert curve.high == approx([0.367509029180, 0.498702969246, 0.608742438119])


def test_two_groups_are_compared_as_in_r():
    any_event = compare_groups(reference_follow_up(any_event=True), BY_RISK)
    assert any_event.logrank_p == approx(R["logrank_risk_a_at_half"]["p"])
    competing = compare_groups(reference_follow_up(), BY_RISK)
    assert competing.gray_p == approx(R["gray_test_p_status_1_risk_a_at_half"])
    ratio = competing.hazard_ratio
    assert (ratio.value, ratio.low, ratio.high) == approx((1.974854, 1.337456, 2.916021), rel=1e-5)
    assert competing.median_follow_up_days == approx(44 * DAYS_IN_MONTH)


def test_four_groups_are_compared_as_in_r():
    stages = {str(stage): (TABLE.stage == stage).to_numpy() for stage in range(1, 6)}
    comparison = compare_groups(reference_follow_up(), stages)
    assert [group.label for group in comparison.groups] == ["1", "2", "3", "4"]
    assert (comparison.gray_p, comparison.logrank_p) == approx((0.407738909194, 0.251743366976))
    assert not comparison.hazard_ratio.known


def test_a_group_lost_before_the_first_event_changes_no_test():
    usual = reference_follow_up()
    padded = timed([*usual.status, CENSORED], [*usual.days, 1], usual.horizon_days)
    groups = {label: np.r_[rows, False] for label, rows in BY_RISK.items()}
    found = compare_groups(padded, groups | {"Lost": np.arange(201) == 200})
    expected = compare_groups(usual, BY_RISK)
    assert (found.logrank_p, found.gray_p) == approx((expected.logrank_p, expected.gray_p))


def test_a_curve_ends_with_its_groups_follow_up_and_marks_censoring():
    follow_up = timed([EVENT, CENSORED, CENSORED, EVENT, UNUSABLE], [50, 100, 400, 700, -5], 365)
    short = np.array([True, True, False, False, True])
    comparison = compare_groups(follow_up, {"Short": short, "Long": ~short})
    group, days = comparison.groups[0], comparison.days
    assert (group.patients, group.events) == (2, 1)
    assert days[group.censored] == approx([100], abs=days[1])
    assert group.survival.estimate[group.censored] == approx([0.5])
    assert np.isnan(group.survival.estimate[days > 100 + days[1]]).all()


def test_a_group_with_no_event_gives_no_hazard_ratio():
    follow_up = timed([EVENT] * 10 + [CENSORED] * 10, np.arange(1, 21), 15)
    first = np.arange(20) < 10
    assert not compare_groups(follow_up, {"A": first, "B": ~first}).hazard_ratio.known


def test_a_yes_or_no_outcome_has_no_curves():
    assert compare_groups(FollowUp.yes_no(TABLE.outcome.to_numpy()), EVERYONE) is None
