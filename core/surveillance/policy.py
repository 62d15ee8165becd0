"""A follow-up policy: a model, a threshold, and a schedule for each risk group."""

from dataclasses import dataclass
from typing import Literal

from core.errors import InputError
from core.models.model import Head, Model
from core.surveillance.schedule import ASCO, INTENSIVE, Schedule

RiskGroup = Literal["high", "low"]
WINDOW_DAYS = 28


@dataclass(frozen=True)
class Policy:
    model: str
    outcome: str
    threshold: float  # high risk is at or above it
    high: Schedule = INTENSIVE
    low: Schedule = ASCO
    window_days: int = WINDOW_DAYS  # a scan this long before its due date counts for it

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise InputError(
                f"The threshold is {self.threshold:g}. Give a risk between 0 and 1, such as 0.35."
            )
        if self.high.is_lighter_than(self.low):
            raise InputError(
                "High-risk patients would be scanned later or less often than low-risk patients. "
                "Add scans to the high-risk schedule."
            )
        widest = int(min(self.high.shortest_gap_days, self.low.shortest_gap_days)) - 1
        if not 0 <= self.window_days <= widest:
            raise InputError(
                f"With a window of {self.window_days} days, one scan could count for two. "
                f"Choose from 0 to {widest} days."
            )

    @property
    def caution(self) -> str:
        lighter = "Low-risk patients get fewer or later scans than ASCO's guideline gives."
        return lighter if self.low.is_lighter_than(ASCO) else ""

    def group(self, risk: float | None) -> RiskGroup | None:
        if risk is None:
            return None
        return "high" if risk >= self.threshold else "low"

    def schedule(self, group: RiskGroup | None) -> Schedule:
        """A patient with no group gets the fuller schedule."""
        return self.low if group == "low" else self.high


def grouping_head(model: Model) -> Head:
    """The outcome that follow-up scans look for: recurrence, if the model predicts it."""
    return model.head_of("recurrence") or model.lead
