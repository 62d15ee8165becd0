import pytest

from core.errors import InputError
from core.surveillance.policy import Policy
from core.surveillance.schedule import ASCO, INTENSIVE, Schedule, parse_schedule


def test_the_default_gives_low_risk_the_guideline_and_the_unscored_the_fuller_schedule():
    policy = Policy("m@1", "recurrence", 0.3)
    assert policy.schedule("low").months == (6, 12, 18, 24, 36, 48, 60)
    assert policy.schedule("high").months == (3, 6, 9, 12, 15, 18, 21, 24, 36, 48, 60)
    assert policy.schedule(policy.group(None)) == policy.high
    assert [policy.group(risk) for risk in (0.299, 0.3)] == ["low", "high"]
    assert not policy.caution


def test_fewer_scans_than_the_guideline_bring_a_caution():
    assert "ASCO" in Policy("m@1", "r", 0.3, low=Schedule("Yearly", (12, 24, 36, 48, 60))).caution


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 35}, "between 0 and 1"),
        ({"threshold": float("nan")}, "between 0 and 1"),
        ({"high": ASCO, "low": INTENSIVE}, "less often"),
        ({"high": Schedule("Late", tuple(range(12, 61, 4)))}, "later"),
        ({"window_days": 91}, "one scan could count for two"),
    ],
)
def test_an_unsafe_policy_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Policy(**{"model": "m@1", "outcome": "r", "threshold": 0.3} | options)


def test_a_schedule_is_read_from_its_months():
    assert parse_schedule("6,12; 18 24, 36,48,60") == ASCO
    assert parse_schedule("4, 8", name=" Ours ") == Schedule("Ours", (4, 8))


@pytest.mark.parametrize("text", ["", "3, six", "6, 3", "3, 3", "0, 6", "1.5", "6, 600"])
def test_a_bad_schedule_is_refused(text):
    with pytest.raises(InputError, match="month"):
        parse_schedule(text)
