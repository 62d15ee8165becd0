"""An outcome: what it is, and what happened to each patient."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats, Ints

OutcomeKind = Literal["recurrence", "rfs", "death", "pneumonitis", "other"]
FAMILY: tuple[OutcomeKind, ...] = ("recurrence", "rfs", "death")

UNUSABLE, CENSORED, EVENT, COMPETING = -1, 0, 1, 2


@dataclass(frozen=True)
class Endpoint:
    """What is predicted. The event of an "rfs" endpoint is recurrence or death."""

    name: str
    label: str  # names the event and fits in a sentence: "recurrence or death"
    kind: OutcomeKind
    horizon_days: float | None  # None for a plain yes/no outcome


@dataclass(frozen=True)
class FollowUp:
    """What happened to each patient, in numbers alone. Follow-up is not cut at the horizon."""

    status: Ints  # UNUSABLE, CENSORED (no event, for a yes/no outcome), EVENT or COMPETING
    days: Floats | None  # to that status; None for a yes/no outcome
    horizon_days: float | None
    label: Floats  # the event by the horizon under the 60-day rule: 1, 0, or NaN if excluded

    @classmethod
    def yes_no(cls, happened: Floats | Ints | Bools) -> "FollowUp":
        label = np.asarray(happened, float)
        return cls(np.nan_to_num(label, nan=UNUSABLE).astype(np.int64), None, None, label)

    def __len__(self) -> int:
        return len(self.status)

    def take(self, rows: Ints | Bools) -> "FollowUp":
        days = None if self.days is None else self.days[rows]
        return FollowUp(self.status[rows], days, self.horizon_days, self.label[rows])


@dataclass(frozen=True)
class Outcome:
    endpoint: Endpoint
    follow_up: FollowUp
    reasons: tuple[str, ...]  # why a patient's label can be NaN, in words
    reason: Ints  # for each patient, an index into `reasons`, or -1

    def take(self, rows: Ints | Bools) -> "Outcome":
        return Outcome(self.endpoint, self.follow_up.take(rows), self.reasons, self.reason[rows])
