"""One patient on a worklist, and the rules for changing them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from core.errors import InputError
from core.surveillance.policy import RiskGroup


class Status(StrEnum):
    FOLLOW_UP = "On follow-up"
    BOOKED = "Booked"
    DID_NOT_ATTEND = "Did not attend"
    INVESTIGATING = "Under investigation"
    RECURRED = "Recurred"
    DIED = "Died"
    TRANSFERRED = "Transferred"
    DISCHARGED = "Discharged"


CLOSED = (Status.DIED, Status.RECURRED, Status.TRANSFERRED, Status.DISCHARGED)  # gravest first
STATUS_DATES = {
    Status.DIED: "died_on",
    Status.RECURRED: "recurred_on",
    Status.TRANSFERRED: "left_on",
    Status.DISCHARGED: "left_on",
}


@dataclass(frozen=True)
class Entry:
    patient_id: str
    joined_at: datetime
    name: str = ""
    born: date | None = None
    first_fraction: date | None = None
    last_fraction: date | None = None
    scans: tuple[date, ...] = ()  # in order
    status: Status = Status.FOLLOW_UP
    sheet_status: Status | None = None  # what the sheets last said, to tell news from a repeat
    recurred_on: date | None = None
    died_on: date | None = None
    left_on: date | None = None
    due_by_hand: date | None = None
    note: str = ""
    override: RiskGroup | None = None
    override_reason: str = ""
    inputs: dict[str, str] = field(default_factory=dict)  # the known ones, as text, by variable
    input_problems: str = ""  # what was wrong with the patient's row in the last sheet
    refusal: str = ""  # why that row must not be scored
    risk: float | None = None
    model_group: RiskGroup | None = None
    score_note: str = ""
    unusual: bool = False  # an input is outside the range that the model learnt from
    moved_at: datetime | None = None  # when the model's group last changed
    missing: bool = False  # from the last sheet

    @property
    def group(self) -> RiskGroup | None:
        return self.override or self.model_group

    @property
    def status_on(self) -> date | None:
        """The day of the death, recurrence, transfer or discharge, where known."""
        day: date | None = getattr(self, STATUS_DATES.get(self.status, ""), None)
        return day


@dataclass(frozen=True)
class Edit:
    """What a person changes by hand. Only the fields that differ from `Edit.of(entry)` count."""

    scans: tuple[date, ...]
    status: Status
    status_on: date | None
    due_by_hand: date | None
    note: str
    override: RiskGroup | None
    override_reason: str

    @classmethod
    def of(cls, entry: Entry) -> "Edit":
        return cls(**{name: getattr(entry, name) for name in cls.__dataclass_fields__})

    def rebased(self, seen: "Edit", current: "Edit") -> "Edit":
        """The same changes, made to `current` instead of `seen`."""
        changed = {name: new for name, new in vars(self).items() if new != getattr(seen, name)}
        removed, added = set(seen.scans) - set(self.scans), set(self.scans) - set(seen.scans)
        changed["scans"] = tuple(sorted(set(current.scans) - removed | added))
        return replace(current, **changed)


def edited(entry: Entry, edit: Edit, *, today: date, window_days: int) -> Entry:
    _check(entry, edit, today)
    kept = replace(entry, scans=tuple(day for day in entry.scans if day in edit.scans))
    result = with_scans(kept, edit.scans, window_days=window_days)
    if edit.status != entry.status or edit.status_on != entry.status_on:
        result = _with_status(result, edit.status, edit.status_on)
    return replace(
        result,
        due_by_hand=(result if edit.due_by_hand == entry.due_by_hand else edit).due_by_hand,
        note=edit.note.strip(),
        override=edit.override,
        override_reason=edit.override_reason.strip() if edit.override else "",
    )


def with_scans(entry: Entry, scans: Iterable[date], *, window_days: int) -> Entry:
    """A newer scan settles a booking, a missed visit, and a hand-set date that it is near."""
    result = replace(entry, scans=tuple(sorted({*entry.scans, *scans})))
    if result.scans[-1:] == entry.scans[-1:]:
        return result
    if entry.due_by_hand and result.scans[-1] >= entry.due_by_hand - timedelta(window_days):
        result = replace(result, due_by_hand=None)
    if entry.status in (Status.BOOKED, Status.DID_NOT_ATTEND):
        result = replace(result, status=Status.FOLLOW_UP)
    return result


def _with_status(entry: Entry, status: Status, day: date | None) -> Entry:
    """A status set by hand corrects the record, except that a death may follow a recurrence."""
    recurred_on = entry.recurred_on if status == Status.DIED else None
    return replace(
        entry,
        status=status,
        died_on=day if status == Status.DIED else None,
        recurred_on=day if status == Status.RECURRED else recurred_on,
        left_on=day if status in (Status.TRANSFERRED, Status.DISCHARGED) else None,
    )


def _check(entry: Entry, edit: Edit, today: date) -> None:
    if edit.override and not edit.override_reason.strip():
        raise InputError("An override needs a reason. Say why the model's group does not apply.")
    days = [("scan", day) for day in edit.scans if day not in entry.scans]
    if edit.status in CLOSED and edit.status_on and edit.status_on != entry.status_on:
        days.append((f'"{edit.status}"', edit.status_on))
    began = entry.first_fraction or entry.last_fraction
    for what, day in days:
        if day > today:
            raise InputError(f"The {what} date is in the future. Record only what has happened.")
        if began and day < began:
            raise InputError(f"The {what} date is before the treatment. Check the date.")
