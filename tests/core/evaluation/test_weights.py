import numpy as np
from pytest import approx

from core.cohorts.outcome import CENSORED, COMPETING, EVENT, UNUSABLE, FollowUp
from core.evaluation.weights import Truth, weigh, weigh_if_followed
from tests.core.evaluation.patients import R, reference_follow_up, timed


def test_weights_by_hand():
    status = [EVENT, CENSORED, COMPETING, EVENT, EVENT, CENSORED, UNUSABLE]
    truth = weigh(timed(status, [1, 2, 3, 4, 20, 30, np.nan], 10))
    assert truth.event.tolist() == [1, 0, 0, 1, 0, 0, 0]
    assert truth.weight == approx([1, 0, 1.25, 1.25, 1.25, 1.25, 0])


def test_the_weighted_share_is_the_cumulative_incidence():
    truth = weigh(reference_follow_up())
    assert truth.share(truth.cases).value == approx(R["incidence_of_status_1"]["estimate"][1])


def test_follow_up_that_was_cut_at_the_horizon_weighs_as_it_did_before():
    whole = reference_follow_up(horizon_months=24)
    late = whole.days > whole.horizon_days
    cut = timed(
        whole.status * ~late, np.minimum(whole.days, whole.horizon_days), whole.horizon_days
    )
    assert weigh(cut).weight == approx(weigh(whole).weight)
    assert weigh(cut).weight.sum() == approx(len(whole))


def test_nobody_weighs_anything_if_follow_up_stops_short_of_the_horizon():
    short = timed([EVENT, CENSORED, EVENT, CENSORED], [1, 2, 3, 4], 10)
    assert not weigh_if_followed(short).weight.any()
    all_had_it = timed([EVENT, CENSORED, EVENT, EVENT], [1, 2, 3, 4], 10)
    assert weigh_if_followed(all_had_it).weight == approx([1, 0, 1.5, 1.5])


def test_an_unknown_yes_or_no_weighs_nothing():
    label = np.array([1, np.nan, 0])
    for truth in (weigh(FollowUp.yes_no(label)), Truth.unweighted(label)):
        assert (truth.event.tolist(), truth.weight.tolist()) == ([1, 0, 0], [1, 0, 1])


def test_a_share_has_wilsons_interval():
    truth = Truth.unweighted(np.arange(93) < 31)
    share = truth.share(truth.cases)
    assert (share.low, share.high) == approx((0.245823867597, 0.434065299940))
