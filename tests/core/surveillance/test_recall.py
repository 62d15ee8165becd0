from dataclasses import replace
from datetime import UTC, date, datetime

import pandas as pd
import pytest

from core.surveillance.entry import CLOSED, Entry, Status
from core.surveillance.policy import Policy
from core.surveillance.recall import Need, as_frame, monthly_demand, recall_list

POLICY = Policy("m@1", "recurrence", 0.3)
TODAY = date(2024, 8, 1)
LOW = Entry("a", datetime.now(UTC), last_fraction=date(2024, 1, 1), model_group="low")


def listed(*entries, today=TODAY):
    return recall_list(as_frame(list(entries)), POLICY, today=today)


@pytest.mark.parametrize(
    ("changes", "due", "need"),
    [
        ({}, "2024-07-02", Need.OVERDUE),
        ({"scans": (date(2024, 6, 4),)}, "2024-12-31", Need.LATER),  # 28 days early
        ({"scans": (date(2024, 6, 3),)}, "2024-07-02", Need.OVERDUE),  # 29 days early
        ({"scans": (date(2024, 7, 31),)}, "2024-12-31", Need.LATER),  # late
        ({"model_group": "high"}, "2024-04-01", Need.OVERDUE),
        ({"model_group": None}, "2024-04-01", Need.OVERDUE),
        ({"override": "high"}, "2024-04-01", Need.OVERDUE),
        ({"due_by_hand": TODAY}, "2024-08-01", Need.SOON),
        ({"due_by_hand": date(2024, 8, 29)}, "2024-08-29", Need.SOON),
        ({"due_by_hand": date(2024, 8, 30)}, "2024-08-30", Need.LATER),
        ({"last_fraction": None, "first_fraction": date(2023, 12, 1)}, "2024-06-01", Need.OVERDUE),
        ({"status": Status.BOOKED}, "2024-07-02", Need.OVERDUE),
        ({"status": Status.INVESTIGATING}, "2024-07-02", Need.INVESTIGATING),
    ],
)
def test_the_next_scan(changes, due, need):
    row = listed(replace(LOW, **changes)).iloc[0]
    assert (row["due"], row["need"]) == (pd.Timestamp(due), need)


@pytest.mark.parametrize("status", CLOSED)
def test_a_closed_patient_is_never_due_even_with_a_date_set_by_hand(status):
    rows = listed(replace(LOW, status=status, due_by_hand=TODAY))
    assert rows["need"].tolist() == [Need.CLOSED]
    assert rows["due"].isna().all()
    assert monthly_demand(rows, POLICY, today=TODAY).to_numpy().sum() == 0


def test_follow_up_ends_with_the_last_scan_or_six_months_after_it_was_missed():
    done = replace(LOW, scans=(date(2028, 12, 20),))
    assert listed(done, LOW, today=date(2029, 3, 1))["need"].tolist() == [Need.OVERDUE, Need.ENDED]
    assert listed(LOW, today=date(2029, 8, 1))["need"].tolist() == [Need.ENDED]


def test_the_list_is_ordered_by_what_needs_doing():
    rows = listed(
        replace(LOW, patient_id="dead", status=Status.DIED),
        replace(LOW, patient_id="later", scans=(TODAY,)),
        replace(LOW, patient_id="undated", last_fraction=None),
        replace(LOW, patient_id="month"),
        replace(LOW, patient_id="longest", model_group="high"),
    )
    assert rows["patient_id"].tolist() == ["longest", "month", "undated", "later", "dead"]
    assert rows["days_overdue"].tolist()[:2] == [122, 30]


def test_demand_counts_one_scan_for_the_overdue_and_then_the_schedule():
    rows = listed(replace(LOW, model_group="high"), replace(LOW, scans=(date(2024, 7, 1),)))
    demand = monthly_demand(rows, POLICY, today=TODAY)
    months = {name: demand.index[demand[name] > 0].strftime("%b").tolist() for name in demand}
    assert months == {
        "overdue": ["Aug"],
        "high": ["Oct", "Dec", "Apr", "Jul"],
        "low": ["Dec", "Jul"],
    }
    assert demand.to_numpy().sum() == 7
