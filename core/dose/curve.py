"""Cumulative dose-volume histograms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats

MAX_DOSE_GY = 2000.0

# Fine where a spared organ's whole curve lies, and coarse beyond any prescription.
_GRID_GY = np.concatenate(
    [np.arange(50) / 50, np.arange(10, 1000) / 10, np.arange(100, MAX_DOSE_GY + 2)]
)


@dataclass(frozen=True)
class Curve:
    """One structure's curve. It runs from the whole volume at 0 Gy down to none."""

    dose_gy: Floats
    volume: Floats  # the fraction of the structure at or above each dose
    volume_cc: float | None = None

    @cached_property
    def mean_gy(self) -> float:
        """Each bin's volume at the bin's middle dose, which is the area under the curve."""
        return float(np.trapezoid(self.volume, self.dose_gy))

    def at(self, dose_gy: Floats) -> Floats:
        return np.asarray(np.interp(dose_gy, self.dose_gy, self.volume, right=0.0))

    def percent_at(self, dose_gy: float) -> float:
        return 100 * float(self.at(np.array(dose_gy)))


@dataclass(frozen=True)
class CurveSet:
    """One organ's curves for a cohort, on one dose grid. A patient with no curve has a NaN row."""

    dose_gy: Floats
    volume: Floats  # patients × doses: the fraction of the organ at or above each dose

    @classmethod
    def of(cls, curves: Sequence[Curve | None]) -> "CurveSet":
        """The grid's steps are fixed, so one patient's metrics never depend on the others."""
        highest = max((curve.dose_gy[-1] for curve in curves if curve), default=1.0)
        grid = _GRID_GY[: np.searchsorted(_GRID_GY, highest) + 1]
        volume = np.full((len(curves), len(grid)), np.nan)
        for row, curve in enumerate(curves):
            if curve:
                volume[row] = curve.at(grid)
        return cls(grid, volume)

    @property
    def known(self) -> Bools:
        """Which patients have a curve."""
        return ~np.isnan(self.volume[:, 0])

    def curve(self, row: int) -> Curve | None:
        return None if np.isnan(self.volume[row, 0]) else Curve(self.dose_gy, self.volume[row])

    def filled_from(self, other: "CurveSet") -> "CurveSet":
        """These curves, and the other set's for the patients who have none here."""
        return CurveSet.of([self.curve(i) or other.curve(i) for i in range(len(self.volume))])


def join(curves: Sequence[Curve], volumes_cc: Sequence[float]) -> Curve:
    """The curve of structures that do not overlap, such as the left and right lung."""
    dose_gy = np.unique(np.concatenate([curve.dose_gy for curve in curves]))
    volume = np.average([curve.at(dose_gy) for curve in curves], axis=0, weights=volumes_cc)
    return Curve(dose_gy, volume, sum(volumes_cc))
