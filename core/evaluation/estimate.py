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

    @property
    def p(self) -> float:
        """Against a true value of 0, two-sided, for an interval from the normal distribution."""
        error = (self.high - self.low) / (2 * Z95)
        if error == 0:
            return float(abs(self.value) < 1e-12)
        return math.erfc(abs(self.value) / error / math.sqrt(2))

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The estimate on another scale. The function must never fall."""
        if not self.known:
            return self
        return Estimate(*(float(rising(x)) for x in (self.value, self.low, self.high)))

    def clip(self, least: float = 0.0, most: float = 1.0) -> "Estimate":
        return self.map(lambda x: min(max(x, least), most))

    def show(self, form: str = ".2f", *, unknown: str = "not estimable") -> str:
        """As in "0.65 (0.58 to 0.73)"."""
        if not self.known:
            return unknown
        form = form if form.startswith("+") else f"z{form}"
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})".replace("-", "−")


UNKNOWN = Estimate(math.nan, math.nan, math.nan)
