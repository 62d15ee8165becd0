import numpy as np
import pytest
from pytest import approx

from core.cohorts.outcome import COMPETING, FollowUp
from core.evaluation.concordance import concordance
from core.evaluation.estimate import Z95
from core.evaluation.weights import weigh
from tests.core.evaluation.patients import OUTCOME, RISK_A, R, reference_follow_up


def test_harrells_c_and_its_standard_error_equal_rs():
    found = concordance(RISK_A, reference_follow_up(any_event=True, horizon_months=999))
    assert found.value == approx(R["harrell_c_a_any_event"])
    assert (found.high - found.value) / Z95 == approx(0.0265314819602)


def test_harrells_and_unos_c_to_the_horizon_equal_rs():
    follow_up = reference_follow_up(any_event=True)
    assert concordance(RISK_A, follow_up).value == approx(0.626821388541)
    assert concordance(RISK_A, follow_up, weighted=True).value == approx(0.622370824088)


@pytest.mark.parametrize("weighted", [False, True])
def test_with_competing_deaths_it_equals_counting_every_pair(weighted):
    follow_up = reference_follow_up()
    days, status, truth = follow_up.days, follow_up.status, weigh(follow_up)
    weight = truth.weight if weighted else np.ones(200)
    agreed = pairs = 0
    for i in np.flatnonzero(truth.cases):
        outlasts = (days > days[i]) | ((days == days[i]) & (status != status[i]))
        died_first = (status == COMPETING) & (days < days[i])
        pair = weight[i] * (outlasts * weight[i] + died_first * weight)
        agreed += pair @ ((RISK_A[i] > RISK_A) + 0.5 * (RISK_A[i] == RISK_A))
        pairs += pair.sum()
    assert concordance(RISK_A, follow_up, weighted=weighted).value == approx(agreed / pairs)


def test_a_yes_or_no_outcome_has_none():
    assert not concordance(RISK_A, FollowUp.yes_no(OUTCOME.event)).known
