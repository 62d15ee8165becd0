from dataclasses import replace

import numpy as np
import pytest

from core.cohorts.outcome import FollowUp
from core.training.executor import Executor
from core.training.grid.candidates import Candidate
from core.training.hindocha.average_calibration import calibrate_average
from tests.core.training.planted import planted_sample

SAMPLE = planted_sample(4000)
LOGISTIC = Candidate("logistic", "none", {})


def mean_risk(last_day):
    """Events come on day 100, and the others are last seen on `last_day`."""
    days = np.where(SAMPLE.label == 1, 100.0, last_day)
    known = (SAMPLE.label == 1) | (days >= 670)
    label = np.where(known, SAMPLE.label, np.nan)
    follow_up = replace(FollowUp.yes_no(SAMPLE.label), days=days, horizon_days=730, label=label)
    calibration = calibrate_average(
        [LOGISTIC], SAMPLE.features, follow_up, Executor(), seed=0, share=1
    )
    return calibration.apply(LOGISTIC.fit(SAMPLE.take(known)).risk(SAMPLE.features)).mean()


def test_short_follow_up_does_not_inflate_the_risk():
    half_are_lost = np.tile([400.0, 900.0], 2000)
    assert mean_risk(half_are_lost) == pytest.approx(SAMPLE.label.mean(), abs=0.01)


def test_follow_up_may_end_just_short_of_the_horizon():
    assert mean_risk(700.0) == pytest.approx(SAMPLE.label.mean(), abs=0.01)
