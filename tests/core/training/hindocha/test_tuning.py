import numpy as np

from core.training.hindocha.tuning import FIRST_CUT, clearly_behind, tune
from core.training.learners.learner import Fitted, Learner, combinations
from tests.core.training.planted import planted_sample


def column_reader(columns, calls):
    """A learner whose setting is which feature to give as the risk."""

    def fit(sample, settings):
        calls.append((sample, settings))
        return [Fitted(lambda rows, s=s: rows[:, s["column"]], None) for s in settings]

    return Learner("Reader", fit, wide=lambda _: combinations(column=columns), narrow=[])


def test_a_clear_winner_is_found_in_the_first_folds():
    calls = []
    tuned = tune(column_reader((1, 0, 3), calls), planted_sample())
    assert (tuned.setting, tuned.note, len(calls)) == ({"column": 0}, "", FIRST_CUT)


def test_settings_that_cannot_be_told_apart_get_all_thirty_folds():
    calls, sample = [], planted_sample()
    sample.features[:, 2] = sample.features[:, 0]

    tuned = tune(column_reader((1, 2, 0), calls), sample)

    assert tuned.setting == {"column": 2}
    assert [len(settings) for _, settings in calls] == [3] * FIRST_CUT + [2] * (30 - FIRST_CUT)
    assert {len(part) for part, _ in calls} == {180}
    _, times_trained_on = np.unique([part.features[:, 3] for part, _ in calls], return_counts=True)
    assert set(times_trained_on) == {27}


def test_only_a_steady_gap_is_clearly_behind():
    rng = np.random.default_rng(0)
    areas = rng.uniform(0.5, 0.9, (10, 1)) + rng.normal(0, 0.02, (10, 3)) - [0, 0.002, 0.05]
    assert clearly_behind(areas).tolist() == [False, False, True]


def test_a_search_that_is_cut_down_says_so():
    learner = column_reader((1, 0), [])
    assert "2,000 patients" in tune(learner, planted_sample(3000)).note
    assert "5 folds" in tune(learner, planted_sample(100, 500)).note
