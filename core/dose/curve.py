"""Cumulative dose-volume histograms."""

from dataclasses import dataclass

from core.arrays import Floats


@dataclass(frozen=True)
class CurveSet:
    """One organ's curves for a cohort, on one dose grid. A patient with no curve has a NaN row."""

    dose_gy: Floats
    volume: Floats  # patients × doses: the fraction of the organ at or above each dose
