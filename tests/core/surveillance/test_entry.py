from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from core.errors import InputError
from core.surveillance.entry import Edit, Entry, Status, edited

TODAY = date(2024, 8, 1)
ENTRY = Entry("a", datetime.now(UTC), last_fraction=date(2024, 1, 1))


def change(entry, **changes):
    return edited(entry, replace(Edit.of(entry), **changes), today=TODAY, window_days=28)


def test_a_scan_settles_a_booking_and_a_nearby_date_set_by_hand():
    booked = replace(ENTRY, status=Status.BOOKED, due_by_hand=date(2024, 8, 20))
    scanned = change(booked, scans=(TODAY,))
    assert (scanned.status, scanned.due_by_hand) == (Status.FOLLOW_UP, None)
    assert change(booked, scans=(date(2024, 6, 1),)).due_by_hand == date(2024, 8, 20)


def test_a_repeat_scan_can_be_set_for_soon_after_the_one_being_recorded():
    soon = date(2024, 8, 10)
    assert change(ENTRY, scans=(TODAY,), due_by_hand=soon).due_by_hand == soon


def test_a_death_keeps_the_recurrence_and_reopening_clears_both():
    recurred = change(ENTRY, status=Status.RECURRED, status_on=date(2024, 5, 1))
    died = change(recurred, status=Status.DIED, status_on=TODAY)
    assert (died.recurred_on, died.died_on) == (date(2024, 5, 1), TODAY)
    assert change(died, status=Status.FOLLOW_UP, status_on=None) == ENTRY


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"override": "low", "override_reason": " "}, "needs a reason"),
        ({"scans": (date(2024, 8, 2),)}, "future"),
        ({"scans": (date(2023, 8, 2),)}, "before the treatment"),
        ({"status": Status.DIED, "status_on": date(2025, 1, 1)}, "future"),
    ],
)
def test_a_bad_edit_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        change(ENTRY, **changes)


def test_a_rebased_edit_holds_both_peoples_changes():
    seen = Edit.of(ENTRY)
    theirs = replace(seen, status=Status.BOOKED, scans=(date(2024, 4, 1),))
    mine = replace(seen, note="Ring first", scans=(TODAY,))
    assert mine.rebased(seen, theirs) == replace(
        theirs, note="Ring first", scans=(date(2024, 4, 1), TODAY)
    )
