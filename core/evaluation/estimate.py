"""A figure with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. All three are NaN where the data cannot give one."""

    value: float
    low: float
    high: float
