"""Dense runs of V-columns (V1, V2 ... V80), read as whole curves."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.dose.columns import parse_dose_column
from core.dose.curve import CurveSet

_FEWEST_COLUMNS = 15
_WIDEST_STEP_GY = 2.5  # wider steps bias the mean dose of a lung by more than about 0.2 Gy
_WIDEST_GAP_GY = 5.0
_MOST_SLIPS = 2  # impossible cells that are bridged like blanks
_SMALL_RISE = 10.0  # percentage points
_SMALL_TAIL = 5.0  # percent


@dataclass(frozen=True)
class RunCurves:
    curves: CurveSet
    notes: dict[int, str]  # by row: what was wrong, and what was done about it


@dataclass(frozen=True)
class Run:
    """One organ's V-columns, in order of dose."""

    organ: str
    columns: tuple[str, ...]
    dose_gy: Floats

    def holds_curves(self, percent: Floats) -> bool:
        """Whether the values are percentages that fall from most of the organ to nearly none."""
        rows = percent[~np.isnan(percent[:, 0])]
        if not len(rows):
            return False
        sound = (_largest_rise(rows) <= 0.5) & (rows[:, 0] <= 100.5)
        finished = np.nanmin(rows, axis=1) <= _SMALL_TAIL
        return bool(sound.mean() >= 0.75 and finished.mean() >= 0.5 and rows[:, 0].max() >= 50)

    def read(self, percent: Floats) -> RunCurves:
        """Each row is read on its own, so scoring gives the values that import gave."""
        dose_gy, percent = self.dose_gy, percent.copy()
        if dose_gy[0] > 0:
            dose_gy = np.append(0.0, dose_gy)
            whole = np.where(np.isnan(percent).all(axis=1), np.nan, 100.0)
            percent = np.column_stack([whole, percent])
        outside = (percent < 0) | (percent > 100.5)
        percent[outside] = np.nan
        blank = np.isnan(percent)
        for row in np.flatnonzero(blank.any(axis=1) & ~blank.all(axis=1)):
            percent[row] = _bridged(dose_gy, percent[row])
        rise = _largest_rise(percent)
        impossible = (outside.sum(axis=1) > _MOST_SLIPS) | (percent[:, 0] < 99.5)
        # Fractions of 1 would read as a sliver of the organ in a high dose, with no scatter.
        first, later = percent[:, 1], percent[:, np.searchsorted(dose_gy[:-1], 5)]
        impossible |= (first > 0.3) & (first <= 1) & (later > 0.4 * first)
        gappy = np.isnan(percent).any(axis=1) & ~blank.all(axis=1)
        percent = np.minimum.accumulate(percent.clip(0, 100), axis=1)
        notes: dict[int, str] = {}
        for rows, text in [
            (
                percent[:, -1] > _SMALL_TAIL,
                "stop short of the highest dose, so the mean is too low",
            ),
            (rise > 0.5, "rise with dose, which a DVH cannot; the rise was levelled"),
            (rise > _SMALL_RISE, "rise steeply with dose, so they were not used"),
            (gappy, "have too many blanks, so they were not used"),
            (impossible, "are not percentages of the organ, so they were not used"),
        ]:
            note = f"The {self.organ} V-columns {text}."
            notes |= dict.fromkeys(np.flatnonzero(rows).tolist(), note)
        percent[impossible | gappy | (rise > _SMALL_RISE)] = np.nan
        return RunCurves(CurveSet(dose_gy, percent / 100), notes)


def find_runs(names: Iterable[str]) -> list[Run]:
    """Runs that start near 0 Gy and are fine enough to give a mean dose, by their names alone."""
    by_organ: dict[str, list[tuple[float, str]]] = {}
    for name in names:
        column = parse_dose_column(name)
        if column and column.kind == "v" and column.unit != "cc" and not column.converted:
            by_organ.setdefault(column.organ, []).append((column.parameter or 0.0, name))
    runs = []
    for organ, columns in by_organ.items():
        doses, ordered = zip(*sorted(columns), strict=True)
        steps = np.diff(doses, prepend=0.0)
        if len(doses) >= _FEWEST_COLUMNS and steps.max() <= _WIDEST_STEP_GY and steps[1:].all():
            runs.append(Run(organ, ordered, np.array(doses)))
    return runs


def _largest_rise(percent: Floats) -> Floats:
    rises = np.nan_to_num(percent - np.fmin.accumulate(percent, axis=1))
    return np.asarray(rises.max(axis=1))


def _bridged(dose_gy: Floats, percent: Floats) -> Floats:
    """Short gaps are interpolated, and blanks after the curve has run out are zeros."""
    known = ~np.isnan(percent)
    unfinished = not known[-1] and percent[known][-1] > _SMALL_TAIL
    if unfinished or np.diff(dose_gy[known], prepend=0.0).max() > _WIDEST_GAP_GY:
        return percent
    return np.asarray(np.interp(dose_gy, dose_gy[known], percent[known], right=0.0))
