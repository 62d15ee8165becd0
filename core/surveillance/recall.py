"""Who is due a scan and when, for a whole worklist at once."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.surveillance.entry import CLOSED, Entry, Status
from core.surveillance.policy import Policy

SOON_DAYS = 28
GRACE_DAYS = 183  # a missed final scan stays overdue this long; then follow-up has ended
_EPOCH = date(1970, 1, 1)


class Need(StrEnum):
    """What needs doing, most pressing first."""

    OVERDUE = "Overdue"
    NO_DATE = "No treatment date"
    SOON = "Due within 4 weeks"
    INVESTIGATING = "Under investigation"
    LATER = "Due later"
    ENDED = "Follow-up ended"
    CLOSED = "Not for recall"


@dataclass(frozen=True)
class Counts:
    """`patients` = `high` + `low` + `unscored` + `closed`. The rest count those on follow-up."""

    patients: int
    high: int
    low: int
    unscored: int
    closed: int
    overdue: int
    soon: int
    new: int
    moved: int
    missing: int
    no_date: int


def recall_list(entries: pd.DataFrame, policy: Policy, *, today: date) -> pd.DataFrame:
    """The entries, in order of what needs doing, with `group`, `need`, `due` and `days_overdue`.

    `entries` has a column for each of `Entry`'s plain fields, and `last_scan`.
    """
    rows = entries.assign(group=entries["override"].where(pd.notna, entries["model_group"]))
    now = float((today - _EPOCH).days)
    due, ended = _next_due(rows, policy, now)
    closed = rows["status"].isin(CLOSED).to_numpy()
    investigating = (rows["status"] == Status.INVESTIGATING).to_numpy() & rows["due_by_hand"].isna()
    rules = {
        Need.CLOSED: closed,
        Need.INVESTIGATING: investigating,
        Need.ENDED: ended,
        Need.NO_DATE: np.isnan(due),
        Need.OVERDUE: due < now,
        Need.SOON: due <= now + SOON_DAYS,
    }
    needs = list(Need)
    rank = np.select(list(rules.values()), [needs.index(n) for n in rules], needs.index(Need.LATER))
    due[closed | ended] = np.nan
    rows["need"] = np.array(needs, object)[rank]
    rows["active"] = ~(closed | ended)
    rows["due"] = _dates(due)
    rows["days_overdue"] = np.where(rank == needs.index(Need.OVERDUE), now - due, np.nan)
    return rows.iloc[np.lexsort((rows["patient_id"].to_numpy(str), due, rank))]


def as_frame(entries: list[Entry]) -> pd.DataFrame:
    """What `recall_list` takes."""
    rows = pd.DataFrame([vars(entry) for entry in entries], columns=list(Entry.__annotations__))
    return rows.assign(last_scan=[entry.scans[-1] if entry.scans else None for entry in entries])


def mark_news(rows: pd.DataFrame, since: datetime) -> pd.DataFrame:
    """Adds `new` and `moved`: who has joined, or changed group, since the last review."""
    return rows.assign(
        new=rows["active"] & (pd.to_datetime(rows["joined_at"], utc=True) >= since),
        moved=rows["active"] & (pd.to_datetime(rows["moved_at"], utc=True) >= since),
    )


def count(rows: pd.DataFrame) -> Counts:
    active = rows[rows["active"]]
    return Counts(
        patients=len(rows),
        high=int((active["group"] == "high").sum()),
        low=int((active["group"] == "low").sum()),
        unscored=int(active["group"].isna().sum()),
        closed=len(rows) - len(active),
        overdue=int((rows["need"] == Need.OVERDUE).sum()),
        soon=int((rows["need"] == Need.SOON).sum()),
        new=int(rows["new"].sum()),
        moved=int(rows["moved"].sum()),
        missing=int(active["missing"].sum()),
        no_date=int((rows["need"] == Need.NO_DATE).sum()),
    )


def monthly_demand(
    rows: pd.DataFrame, policy: Policy, *, today: date, months: int = 12
) -> pd.DataFrame:
    """Scans by calendar month for today's patients, if all stay clear and nobody joins.

    Each overdue patient needs one scan now, which then counts as any other scan would.
    """
    rows = rows[rows["due"].notna()]
    now = float((today - _EPOCH).days)
    due = _day_numbers(rows["due"])
    first = np.maximum(due, now)
    start = np.datetime64(today, "M")
    edges = (
        (start + np.arange(months + 1).astype("timedelta64[M]"))
        .astype("datetime64[D]")
        .astype(float)
    )
    low = (rows["group"] == "low").to_numpy()
    demand = {"overdue": np.histogram(first[due < now], edges)[0]}
    for group, members, schedule in [("high", ~low, policy.high), ("low", low, policy.low)]:
        slots = _anchor(rows)[members, None] + schedule.days
        later = slots[slots - policy.window_days > first[members, None]]
        days = np.concatenate([due[members & (due >= now)], later])
        demand[group] = np.histogram(days[days < edges[-1]], edges)[0]
    return pd.DataFrame(demand, index=pd.DatetimeIndex(_dates(edges[:-1]), name="month"))


def _next_due(rows: pd.DataFrame, policy: Policy, now: float) -> tuple[Floats, np.ndarray]:
    """A scan settles every due date up to the window after it, so a late scan counts too."""
    anchor = _anchor(rows)
    scanned = np.nan_to_num(_day_numbers(rows["last_scan"]) - anchor, nan=-np.inf)
    low = (rows["group"] == "low").to_numpy()
    due, ended = np.full(len(rows), np.nan), np.zeros(len(rows), bool)
    for members, schedule in [(~low, policy.high), (low, policy.low)]:
        days = schedule.days
        settled = np.searchsorted(days, scanned[members] + policy.window_days, side="right")
        due[members] = anchor[members] + np.append(days, np.nan)[settled]
        ended[members] = (settled == len(days)) | (now > anchor[members] + days[-1] + GRACE_DAYS)
    by_hand = _day_numbers(rows["due_by_hand"])
    return np.where(np.isnan(by_hand), due, by_hand), ended & np.isnan(by_hand)


def _anchor(rows: pd.DataFrame) -> Floats:
    """The last fraction. Without it the first, which brings scans forward and never back."""
    last = _day_numbers(rows["last_fraction"])
    return np.where(np.isnan(last), _day_numbers(rows["first_fraction"]), last)


def _day_numbers(days: pd.Series) -> Floats:
    return np.asarray((pd.to_datetime(days) - pd.Timestamp(_EPOCH)).dt.days, float)


def _dates(day_numbers: Floats) -> pd.DatetimeIndex:
    """Through NumPy, since pandas 2 now and then overflows on a NaN here."""
    return pd.DatetimeIndex(day_numbers.astype("datetime64[D]").astype("datetime64[ns]"))
