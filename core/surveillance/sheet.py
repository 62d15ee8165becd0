"""What a weekly sheet, or a cohort, says about each patient."""

from dataclasses import dataclass, field
from datetime import date

from core.surveillance.entry import Status


@dataclass(frozen=True)
class SheetRow:
    """None, or an empty text, means that the row does not say."""

    line: int
    patient_id: str
    name: str = ""
    born: date | None = None
    first_fraction: date | None = None
    last_fraction: date | None = None
    scans: tuple[date, ...] = ()
    status: Status | None = None
    recurred_on: date | None = None
    died_on: date | None = None
    left_on: date | None = None
    inputs: dict[str, str] = field(default_factory=dict)
    input_problems: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class Problem:
    line: int
    patient_id: str
    text: str  # what is wrong, and what was done about it


@dataclass(frozen=True)
class Sheet:
    source: str  # for the history: "sheet", or "cohort NAME"
    rows: tuple[SheetRow, ...]
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()  # about the sheet as a whole
