import numpy as np
import pytest

from tests.core.cohorts.files import (
    DAYS,
    DIED,
    N,
    build,
    by_outcome,
    drawn,
    spread,
    variable,
    with_outcome,
)

SPEC = '[outcomes.death]\nevent = "dead"\ntime = "survival_days"'


def predictors(columns):
    return [v.name for v in build(with_outcome(columns), SPEC).cohort.predictors]


def test_names_that_follow_the_outcome_are_left_out():
    names = [
        "Length FU", "follow_up_months", "Cause of Death", "Site of recurrence", "OS_years", "PFS",
        "survmonth", "Salvage surgery", "Doodsoorzaak", "Lokalrezidiv", "Age at death",
        "Best response", "Pneumonitis grade", "Toxicity score", "FEV1 post RT",
        "time_to_progression", "LastStatus", "time_months", "Time (days)", "days_to_event", "tte",
    ]  # fmt: skip
    assert predictors(dict.fromkeys(names, drawn(1, 2, 3))) == []


def test_innocent_names_stay():
    names = [
        "Heart failure", "Prior recurrence", "Family history of cancer death", "5-FU",
        "Postmenopausal", "Treatment time (days)", "Time to treatment", "Smoking status",
        "EGFR status", "Weight lost", "Dead space", "Vital capacity", "Osteoporosis", "Postop",
        "Response to induction", "Rectal volume", "Previous cardiac event", "Overall stage",
        "Days from scan to RT", "Local anaesthetic", "Survey score",
    ]  # fmt: skip
    assert predictors(dict.fromkeys(names, drawn(1, 2, 3))) == names


@pytest.mark.parametrize(
    "values",
    [
        np.round(DAYS / 30.4),
        np.log(DAYS),
        np.where(DIED, DAYS / 7, 0),
        by_outcome("b", "a"),
        [("lung", "heart")[i % 2] if died else "" for i, died in enumerate(DIED)],
        [int(died and i % 4 > 0) for i, died in enumerate(DIED)],
        (DIED & (DAYS <= 730)).astype(int),
        (DAYS > 365).astype(int),
        DIED + np.linspace(0, 0.5, N),
    ],
)
def test_a_leak_with_an_innocent_name_is_caught_from_its_values(values):
    built = build(with_outcome({"marker": values}), SPEC)
    assert "death" in variable(built, "marker").left_out


def test_a_strong_predictor_is_not_a_leak():
    rng = np.random.default_rng(0)
    columns = {
        "marker": np.round(2.2 * DIED + rng.normal(size=N), 2),
        "mutation": (DIED ^ (rng.random(N) < 0.12)).astype(int),
        "scan": [value if i % 3 else "" for i, value in enumerate(spread(1, 9))],
    }
    assert predictors(columns) == list(columns)


def test_the_time_to_another_event_is_a_leak():
    part = np.round(DAYS * np.random.default_rng(3).uniform(0.05, 1, N))
    other = np.where(np.arange(N) % 2, DAYS, part)
    waited = np.random.default_rng(4).integers(10, 400, N)
    assert predictors({"rltime": part, "edrel": other, "wait_time": waited}) == ["wait_time"]


def test_whether_a_redcap_form_was_finished_is_left_out():
    columns = {"outcomes_complete": drawn(0, 1, 2), "chemo_complete": drawn(0, 1)}
    assert predictors(columns) == ["chemo_complete"]
