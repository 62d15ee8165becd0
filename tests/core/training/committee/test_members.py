import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter

from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Variable
from core.evaluation.discrimination import auc
from core.evaluation.weights import Truth
from core.training.committee.cox import cox_coefficients
from core.training.committee.members import fit_committee

SCALE = 1000  # makes the ridge penalty negligible


def test_cox_agrees_with_lifelines():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    event, lost = rng.exponential(np.exp(-x @ [0.7, -0.3])), rng.exponential(2, 300)
    days, status = np.minimum(event, lost), (event < lost).astype(int)
    expected = CoxPHFitter().fit(pd.DataFrame(x).assign(t=days, e=status), "t", "e").params_
    found = cox_coefficients(x * SCALE, FollowUp(status, days, 99, status * 1.0)) * SCALE
    assert found == pytest.approx(expected.to_numpy(), abs=2e-3)


def test_those_who_die_first_stay_at_risk():
    """A frailty that only hastens death lowers the chance of a recurrence being seen."""
    rng = np.random.default_rng(0)
    frailty = rng.normal(size=(2000, 1))
    recurs, dies = rng.exponential(1, 2000), rng.exponential(np.exp(-1.5 * frailty[:, 0]))
    status = np.where(recurs < dies, 1, 2)
    follow_up = FollowUp(status, np.minimum(recurs, dies), 99, 1.0 * (status == 1))
    assert cox_coefficients(frailty, follow_up)[0] < -0.5


def test_two_useful_columns_are_found_among_a_thousand():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1200, 1000))
    label = (1.3 * (values[:, 7] - values[:, 500]) + rng.logistic(size=1200) > 0.5) * 1.0
    variables = tuple(Variable(f"f{k}", f"f{k}", "number") for k in range(1000))
    committee = fit_committee(variables, values[:200], FollowUp.yes_no(label[:200]), 0, 30)
    assert auc(committee.risk(values[200:]), Truth.unweighted(label[200:])) > 0.75
