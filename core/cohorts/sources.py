"""Where a variable's values come from, so that a new file is read as the cohort's was."""

from dataclasses import dataclass, field
from typing import Literal

Decimal = Literal["", ".", ","]
DateOrder = Literal["", "day-first", "month-first"]
Derivation = Literal["", "bed", "days_between", "age", "ever_smoked"]


@dataclass(frozen=True)
class Reading:
    """What import decided about one column. It travels with a model, so it holds no cell."""

    decimal: Decimal = ""
    date_order: DateOrder = ""
    # What the file itself showed, to recognise a later one that is saved in another dialect.
    file_decimal: Decimal = ""
    file_date_order: DateOrder = ""
    zero_is_missing: bool = False
    missing: tuple[str, ...] = ()  # this column's own codes for unknown, such as 999
    blank: str = ""  # the label that an empty cell stands for
    labels: dict[str, str] = field(default_factory=dict)  # what each code or spelling stands for
    offset: int = 0  # how far bare numbers are above the clinical scale
    coded: bool = False  # the numbers are in order, but are not the clinical scale's


@dataclass(frozen=True)
class Source:
    """A column of the file or, with a `derivation`, the columns that a value is worked out from."""

    columns: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()  # one for each column
    derivation: Derivation = ""

    def reading(self, place: int = 0) -> Reading:
        return self.readings[place] if place < len(self.readings) else Reading()
