"""Variables that are worked out from other columns (Hindocha 2022)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.sources import Derivation
from core.cohorts.variable import Level, Variable

ALPHA_BETA_GY = 10.0
MAX_DAYS_BETWEEN = 365

EVER_SMOKED = (Level(0.0, "Ever"), Level(1.0, "Never"))
_SMOKING = tuple(
    Level(float(n), label) for n, label in enumerate(["Never", "Ever", "Former", "Current"])
)


@dataclass(frozen=True)
class Rule:
    parts: tuple[Variable | None, ...]  # how each source column is read; None for a date
    combine: Callable[[Sequence[Floats]], Floats]  # NaN where the result is impossible


def _bed(parts: Sequence[Floats]) -> Floats:
    dose_gy, fractions = parts
    return dose_gy * (1 + dose_gy / fractions / ALPHA_BETA_GY)


def _days_between(parts: Sequence[Floats]) -> Floats:
    days = parts[1] - parts[0]
    return np.where((days >= 0) & (days <= MAX_DAYS_BETWEEN), days, np.nan)


def _age(parts: Sequence[Floats]) -> Floats:
    """In completed years, which cannot be turned back into a date of birth."""
    born, start = (np.nan_to_num(days).astype("datetime64[D]") for days in parts)
    years = (_calendar(start) - _calendar(born)) // 10_000
    # Whoever was born in '27 is read as born after treatment, a century late.
    years = np.where((years < 0) & (years >= -15), years + 100, years)
    known = ~np.isnan(parts[0] + parts[1])
    return np.where(known & (years >= 1) & (years <= 120), years, np.nan)


def _calendar(days: np.ndarray) -> Floats:
    """Dates as numbers of the form yyyymmdd, less a constant."""
    months = days.astype("datetime64[M]")
    year, month = np.divmod(months.astype(int), 12)
    return np.asarray(year * 10_000 + month * 100 + (days - months).astype(int), float)


RULES: dict[Derivation, Rule] = {
    "bed": Rule(
        (Variable("", "", "number", "dose", "Gy"), Variable("", "", "number", "fractions")), _bed
    ),
    "days_between": Rule((None, None), _days_between),
    "age": Rule((None, None), _age),
    "ever_smoked": Rule(
        (Variable("", "", "category", "smoking", levels=_SMOKING),),
        lambda parts: np.where(np.isnan(parts[0]), np.nan, parts[0] == 0),
    ),
}
