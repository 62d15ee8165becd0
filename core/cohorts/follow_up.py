"""From what happened and when, to outcomes at a horizon under Hindocha's 60-day rule."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.outcome import CENSORED, COMPETING, EVENT, UNUSABLE, Endpoint, FollowUp, Outcome

GRACE_DAYS = 60

REASONS = (
    "Outcome not recorded",
    "No start date",
    "No follow-up time",
    "Event with no date",
    "Event before treatment",
    "Last seen before treatment",
    "Records that contradict each other",
    "Follow-up too long to be true",
    "Follow-up too short",
    "Died, and not seen clear in the 60 days before",
)
UNKNOWN, NO_START, NO_TIME, UNDATED, EARLY_EVENT, EARLY_VISIT, CONFLICT, TOO_LONG, SHORT, UNSEEN = (
    range(len(REASONS))
)


@dataclass(frozen=True)
class History:
    """One kind of event. A patient with a `fault`, an index into `REASONS`, cannot be used."""

    status: Ints  # CENSORED, EVENT or COMPETING
    days: Floats | None  # to that status
    seen: Floats | None  # the last day that the patient was known to be free of the event
    fault: Ints  # -1 for none


def with_competing_death(history: History, death: History, *, however_late: bool) -> History:
    """Death ends the risk. Unless `however_late`, one long after the last visit leaves it open."""
    if history.days is None or history.seen is None or death.days is None:
        return history
    died = (death.status == EVENT) & (death.fault < 0)
    competes = died & (history.status == CENSORED)
    if not however_late:
        competes &= death.days <= history.seen + GRACE_DAYS
    # Times in months or years are rounded, so a slightly later event is no contradiction.
    posthumous = died & (history.status == EVENT) & (history.days > death.days + 31)
    fault = np.where(competes & (history.fault == NO_TIME), -1, history.fault)
    return History(
        status=np.where(competes, COMPETING, history.status),
        days=np.where(competes, death.days, history.days),
        seen=history.seen,
        fault=np.where(posthumous & (fault < 0), CONFLICT, fault),
    )


def first_of(recurrence: History, death: History) -> History:
    """Recurrence or death, whichever came first."""
    recurred = (recurrence.status == EVENT) & (recurrence.fault < 0)
    died = death.status == EVENT
    fault = np.where(recurrence.fault >= 0, recurrence.fault, np.where(recurred, -1, death.fault))
    status = np.where(recurred | died | (recurrence.status == COMPETING), EVENT, CENSORED)
    if recurrence.days is None or death.days is None:
        return History(status, None, None, np.where(died & (death.fault < 0), -1, fault))
    at_death = np.where(recurred, np.fmin(recurrence.days, death.days), death.days)
    days = np.where(died & (death.fault < 0), at_death, recurrence.days)
    return History(status, days, days, fault)


def either(first: History, second: History) -> History:
    """`first`, with `second` for the patients whose outcome it does not record."""
    if first.days is None or second.days is None:
        return first
    other = first.fault == UNKNOWN
    days = np.where(other, second.days, first.days)
    status = np.where(other, second.status, first.status)
    return History(status, days, days, np.where(other, second.fault, first.fault))


def at_horizon(history: History, endpoint: Endpoint) -> Outcome:
    usable = history.fault < 0
    status = np.where(usable, history.status, UNUSABLE)
    horizon = endpoint.horizon_days
    if history.days is None or history.seen is None or horizon is None:
        label = np.where(usable, status == EVENT, np.nan)
        return Outcome(endpoint, FollowUp.yes_no(label), REASONS, history.fault)
    days = np.where(usable, history.days, 0.0)
    # Two years is 730.5 days: an event then is within a horizon of 730.
    days = np.where((status == EVENT) & (days > horizon) & (days < horizon + 1), horizon, days)
    clear = history.seen >= horizon - min(GRACE_DAYS, horizon / 2)
    clear |= (status == COMPETING) & (history.seen >= days - GRACE_DAYS)
    label = np.select([status == EVENT, usable & clear], [days <= horizon, 0.0], np.nan)
    short = np.where((status == COMPETING) & (days <= horizon), UNSEEN, SHORT)
    reason = np.where(usable & np.isnan(label), short, history.fault)
    return Outcome(endpoint, FollowUp(status, days, horizon, label), REASONS, reason)
