"""How a group of patients' curves is spread."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.dose.curve import CurveSet

FEWEST_PATIENTS = 5  # a smaller group's median would show a patient's own curve

_POINTS = 160


@dataclass(frozen=True)
class CurveSpread:
    """The median and quartiles of the volume at each dose, as fractions of the organ."""

    patients: int
    dose_gy: Floats
    low: Floats
    median: Floats
    high: Floats


def spread_of(curves: CurveSet, rows: Bools) -> CurveSpread | None:
    volume = curves.volume[rows & curves.known]
    if len(volume) < FEWEST_PATIENTS:
        return None
    return CurveSpread(len(volume), curves.dose_gy, *np.percentile(volume, [25, 50, 75], axis=0))


def thinned(curves: CurveSet) -> CurveSet:
    """Few enough doses to draw, up to the highest that anybody received."""
    last = np.flatnonzero((curves.volume > 0).any(axis=0)).max(initial=0)
    doses = curves.dose_gy[: last + 2]
    kept = np.unique(np.searchsorted(doses, np.linspace(0, doses[-1], _POINTS)))
    return CurveSet(doses[kept], curves.volume[:, kept])
