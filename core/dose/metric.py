"""The numbers that summarise a dose-volume histogram."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.dose.curve import CurveSet


@dataclass(frozen=True)
class DoseMetric:
    """Vx in percent with x in Gy as the parameter, gEUD with its exponent, or the mean dose.

    With `alpha_beta_gy`, each dose bin is first converted to its equivalent in 2 Gy fractions.
    """

    organ: str
    kind: Literal["v", "geud", "mean"]
    parameter: float = 1.0
    alpha_beta_gy: float | None = None

    @property
    def name(self) -> str:
        what = {"v": f"V{self.parameter:g}", "geud": f"gEUD_{self.parameter:.1f}", "mean": "mean"}
        converted = "" if self.alpha_beta_gy is None else "_eqd2"
        unit = "_gy" if self.kind == "mean" else ""
        return f"{self.organ.replace(' ', '_')}_{what[self.kind]}{converted}{unit}"

    @property
    def label(self) -> str:
        label = {
            "v": f"{self.organ.capitalize()} V{self.parameter:g}",
            "geud": f"{self.organ.capitalize()} gEUD, a = {self.parameter:.1f}",
            "mean": f"Mean {self.organ} dose",
        }[self.kind]
        return label if self.alpha_beta_gy is None else f"{label} (EQD2)"

    @property
    def unit(self) -> str:
        return "%" if self.kind == "v" else "Gy"


def paper_metrics(organ: str, *, alpha_beta_gy: float | None = None) -> tuple[DoseMetric, ...]:
    """Chen's (2007) V6 to V60 and gEUD for a = 0.4 to 4.0. At a = 1, gEUD is the mean dose."""
    volumes = [DoseMetric(organ, "v", float(dose), alpha_beta_gy) for dose in range(6, 61, 2)]
    doses = [
        DoseMetric(organ, "mean" if tenths == 10 else "geud", tenths / 10, alpha_beta_gy)
        for tenths in range(4, 41)
    ]
    return (*volumes, *doses)


def measure(
    metrics: Sequence[DoseMetric], curves: CurveSet, fractions: Floats | None = None
) -> Floats:
    """Patients × metrics. NaN without a curve, or without the fractions that EQD2 needs."""
    patients = len(curves.volume)
    counts = np.full(patients, np.nan) if fractions is None else fractions
    counts = np.where(counts >= 1, counts, np.nan)
    # What is left at the last dose is a final bin, as wide as the one before.
    edges = np.append(curves.dose_gy, 2 * curves.dose_gy[-1] - curves.dose_gy[-2])
    in_bin = -np.diff(curves.volume, axis=1, append=0.0)
    middles = (edges[:-1] + edges[1:]) / 2
    values = np.empty((patients, len(metrics)))
    for column, metric in enumerate(metrics):
        if metric.kind == "v":
            dose_gy = _physical_gy(metric.parameter, counts, metric.alpha_beta_gy)
            values[:, column] = 100 * _volume_at(curves, dose_gy)
        else:
            doses = _equivalent_gy(middles, counts, metric.alpha_beta_gy)
            moment = (in_bin * doses**metric.parameter).sum(axis=1)
            values[:, column] = np.maximum(moment, 0) ** (1 / metric.parameter)
    # Rounding removes the last bits, which depend on how long the grid is.
    return values.round(9)


def _equivalent_gy(dose_gy: Floats, fractions: Floats, alpha_beta_gy: float | None) -> Floats:
    """The linear-quadratic model's EQD2 = D (D/n + α/β) / (2 + α/β), for each patient."""
    if alpha_beta_gy is None:
        return dose_gy
    return dose_gy * (dose_gy / fractions[:, None] + alpha_beta_gy) / (2 + alpha_beta_gy)


def _physical_gy(equivalent_gy: float, fractions: Floats, alpha_beta_gy: float | None) -> Floats:
    """The dose that has this EQD2, for each patient."""
    if alpha_beta_gy is None:
        return np.full(len(fractions), equivalent_gy)
    root = np.sqrt(alpha_beta_gy**2 + 4 * equivalent_gy * (2 + alpha_beta_gy) / fractions)
    return np.asarray(fractions * (root - alpha_beta_gy) / 2)


def _volume_at(curves: CurveSet, dose_gy: Floats) -> Floats:
    grid, rows = curves.dose_gy, np.arange(len(dose_gy))
    above = np.searchsorted(grid, dose_gy).clip(1, len(grid) - 1)
    share = (dose_gy - grid[above - 1]) / (grid[above] - grid[above - 1])
    between = (1 - share) * curves.volume[rows, above - 1] + share * curves.volume[rows, above]
    return np.asarray(between * (dose_gy <= grid[-1]))
