from dataclasses import replace

import numpy as np
import pytest

from core.cohorts.outcome import CENSORED, COMPETING, EVENT, FollowUp
from core.errors import InputError
from core.surveillance.schedule import ASCO, INTENSIVE
from core.surveillance.workload import Evidence, trade_off

PATIENTS, TREATMENT_DAYS = 20_000, 30
_rng = np.random.default_rng(0)
RISK = _rng.uniform(0.05, 0.8, PATIENTS)
RECURS = _rng.exponential(730 / -np.log(1 - RISK))
DIES = _rng.exponential(4000, PATIENTS)
LAST_SEEN = _rng.uniform(500, 4000, PATIENTS)
NOISE = _rng.random(PATIENTS)


def evidence(recorded=RECURS, *, last_seen=LAST_SEEN):
    days = np.minimum.reduce([recorded, DIES, last_seen])
    status = np.select([days == recorded, days == DIES], [EVENT, COMPETING], CENSORED)
    follow_up = FollowUp(status, days, 730, np.zeros(PATIENTS))
    return Evidence(RISK, NOISE.round(1), follow_up, TREATMENT_DAYS)


def followed_one_by_one(threshold):
    """Scans for each patient and the mean wait, from the true times."""
    scans, waits = 0, []
    for members, schedule in [(threshold <= RISK, INTENSIVE), (threshold > RISK, ASCO)]:
        days, recurs, dies = schedule.days + TREATMENT_DAYS, RECURS[members], DIES[members]
        scans += (days < np.minimum(recurs, dies)[:, None]).sum()
        found = recurs[recurs < np.minimum(dies, days[-1])]
        waits += list(days[np.searchsorted(days, found)] - found)
    return scans / PATIENTS, np.mean(waits)


@pytest.fixture(scope="module")
def trade():
    return trade_off(evidence(), INTENSIVE, ASCO, also=0.4321)


@pytest.mark.parametrize("threshold", [0.01, 0.3, 0.4321, 0.99])
def test_the_figures_match_patients_followed_one_by_one(trade, threshold):
    scans, wait = followed_one_by_one(threshold)
    found = trade.at(threshold)
    in_low = (np.minimum(DIES, 730) >= RECURS) & (threshold > RISK)
    assert found.high == pytest.approx(np.mean(threshold <= RISK))
    assert found.scans == pytest.approx(scans, rel=0.01)
    assert found.wait_days == pytest.approx(wait, abs=2)
    assert found.events_in_low == pytest.approx(in_low.mean(), abs=0.005)


def test_dates_that_cluster_at_the_old_scans_do_not_make_those_scans_look_instant():
    old = np.arange(1, 60) * 182.625 + TREATMENT_DAYS
    recorded = old[np.minimum(np.searchsorted(old, RECURS), len(old) - 1)]
    wait = trade_off(evidence(recorded), INTENSIVE, ASCO, also=0.5).at(0.99).wait_days
    assert wait == pytest.approx(followed_one_by_one(0.99)[1], rel=0.1)


def test_short_follow_up_is_carried_forward():
    short = trade_off(evidence(last_seen=np.full(PATIENTS, 900.0)), INTENSIVE, ASCO, also=0.5)
    assert short.at(0.5).scans == pytest.approx(followed_one_by_one(0.5)[0], rel=0.03)


def test_the_comparisons_spend_the_same_scans_and_meet_the_model_at_both_ends(trade):
    chosen = trade.at(0.4)
    for other in (trade.all_alike, trade.by_stage):
        assert other.costing(chosen.scans).wait_days > chosen.wait_days + 1
        for end in (trade.at(0.99), trade.at(0.01)):
            assert other.costing(end.scans).wait_days == pytest.approx(end.wait_days, abs=0.1)
    uninformed = trade.by_stage.costing(chosen.scans)
    assert uninformed.events_in_low == pytest.approx((1 - uninformed.high) * trade.events, abs=0.01)


def test_a_threshold_is_found_for_a_share_of_events_or_for_a_number_of_scans(trade):
    threshold = trade.for_sensitivity(0.8)
    assert trade.at(threshold).events_in_low <= 0.2 * trade.events
    assert trade.at(threshold + 0.01).events_in_low > 0.2 * trade.events
    threshold = trade.for_scans(4.5)
    assert trade.at(threshold).scans <= 4.5 < trade.at(threshold - 0.01).scans
    with pytest.raises(InputError, match="fewer scans"):
        trade.for_scans(1)


def test_a_yes_no_outcome_has_scans_and_no_wait():
    plain = replace(evidence(), follow_up=FollowUp.yes_no(RECURS < 730), stage_risk=None)
    found = trade_off(plain, INTENSIVE, ASCO, also=0.5).at(0.5)
    assert found.scans == pytest.approx(7 + 4 * np.mean(RISK >= 0.5))
    assert np.isnan(found.wait_days)
