"""A figure with its uncertainty."""

import math
from collections.abc import Callable
from dataclasses import dataclass

Z95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. All three are NaN where the data cannot give one."""

    value: float
    low: float
    high: float

    @classmethod
    def normal(cls, value: float, standard_error: float) -> "Estimate":
        margin = Z95 * standard_error
        return cls(float(value), float(value - margin), float(value + margin))

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The estimate on another scale. The function must never fall."""
        if not self.known:
            return self
        return Estimate(*(float(rising(x)) for x in (self.value, self.low, self.high)))

    def clip(self, least: float = 0.0, most: float = 1.0) -> "Estimate":
        return self.map(lambda x: min(max(x, least), most))

    def show(self, form: str = ".2f") -> str:
        """As in "0.65 (0.58 to 0.73)"."""
        if not self.known:
            return "not estimable"
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})".replace("-", "−")


UNKNOWN = Estimate(math.nan, math.nan, math.nan)
