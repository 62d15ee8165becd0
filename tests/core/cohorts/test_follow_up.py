from datetime import date, timedelta

import numpy as np
import pytest

from core.cohorts.outcome import CENSORED, COMPETING, EVENT, UNUSABLE
from core.cohorts.outcome_reading import DateOrderError
from tests.core.cohorts.files import build, problems

NAN = float("nan")


def on(day):
    return (
        ""
        if day is None
        else day
        if isinstance(day, str)
        else str(date(2018, 1, 1) + timedelta(day))
    )


def outcomes_of(local, distant, death, seen):
    rows = [(local, distant, death, seen), (5, 6, 7, 7), (5, 6, 7, 7)]
    names = ["Date local", "Date distant", "Date of death", "Last seen"]
    columns = {name: [on(row[i]) for row in rows] for i, name in enumerate(names)}
    built = build({"id": ["a1", "a2", "a3"], "RT start": [on(0)] * 3, **columns})
    return built, [built.cohort.outcomes[name].follow_up for name in ("recurrence", "rfs", "death")]


@pytest.mark.parametrize(
    ("course", "labels", "status", "days"),
    [
        ((None, None, None, 900), (0, 0, 0), CENSORED, 900),
        ((None, None, None, 670), (0, 0, 0), CENSORED, 670),
        ((None, None, None, 669), (NAN, NAN, NAN), CENSORED, 669),
        ((400, 300, None, 500), (1, 1, NAN), EVENT, 300),
        ((730, None, None, 900), (1, 1, 0), EVENT, 730),
        ((731, None, 800, 790), (0, 0, 0), EVENT, 731),
        ((None, None, 300, 240), (0, 1, 1), COMPETING, 300),
        ((None, None, 300, 239), (NAN, 1, 1), COMPETING, 300),
        ((None, None, 300, None), (NAN, 1, 1), COMPETING, 300),
        ((None, None, 1000, 700), (0, 0, 0), COMPETING, 1000),
        ((-5, None, None, 900), (NAN, NAN, 0), UNUSABLE, 0),
        ((500, None, 300, 300), (NAN, NAN, 1), UNUSABLE, 0),
        (("spring 2019", None, None, 900), (NAN, NAN, 0), UNUSABLE, 0),
        ((None, None, None, -1), (NAN, NAN, NAN), UNUSABLE, 0),
    ],
)
def test_the_sixty_day_rule(course, labels, status, days):
    built, (recurrence, rfs, death) = outcomes_of(*course)
    np.testing.assert_array_equal([recurrence.label[0], rfs.label[0], death.label[0]], labels)
    assert (recurrence.status[0], recurrence.days[0]) == (status, days)
    for outcome in built.cohort.outcomes.values():
        flow = built.report.flow(outcome)
        assert flow.analysed + sum(flow.excluded.values()) == flow.patients == 3


def test_an_event_before_treatment_is_listed_by_row():
    built, _ = outcomes_of(-5, None, None, 900)
    assert problems(built) == {("Date local, Date distant", "outcome"): [2]}


def test_a_status_column_can_hold_the_competing_death():
    spec = """
    [outcomes.recurrence]
    event = "code"
    event_values = 1
    competing_values = 2
    time = "t"
    unit = "years"
    """
    built = build({"code": [1, 2, 0, 1, ""], "t": [2, 0.5, 3, 2.1, 1]}, spec)
    follow_up = built.cohort.outcomes["recurrence"].follow_up
    assert follow_up.status.tolist() == [EVENT, COMPETING, CENSORED, EVENT, UNUSABLE]
    np.testing.assert_array_equal(follow_up.label, [1, 0, 0, 0, NAN])


def test_dates_that_could_be_either_way_round_are_asked_about():
    text = "id,RT start,Date of death,Last seen\na1,01/02/2019,01/04/2019,01/04/2019\n"
    with pytest.raises(DateOrderError, match="date_order"):
        build(text)
    for order, days in [("day-first", 59), ("month-first", 2)]:
        assert build(text, f'date_order = "{order}"').cohort.outcomes["death"].follow_up.days == [
            days
        ]
    shown_elsewhere = build(text + "a2,01/02/2019,,25/04/2019\n")
    assert shown_elsewhere.cohort.outcomes["death"].follow_up.days[0] == 59
