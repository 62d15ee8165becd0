"""The numbers that summarise a dose-volume histogram."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DoseMetric:
    """Vx in percent with x in Gy as the parameter, gEUD with its exponent, or the mean dose."""

    organ: str
    kind: Literal["v", "geud", "mean"]
    parameter: float = 1.0
