"""What a run is asked to do. With the cohort version, these decide the model."""

from dataclasses import dataclass
from typing import Literal

Protocol = Literal["recommended", "hindocha", "chen"]


@dataclass(frozen=True)
class Settings:
    protocol: Protocol = "recommended"
    outcome: str | None = None  # None: the only outcome, or recurrence, RFS and death together
    test_site: str | None = None
    seed: int = 0
    leave_sites_out: bool = False
    organ: str | None = None  # whose dose variables Chen's search uses
    shareable: bool = False  # keep learners that hold patients' rows out of the final model
