"""From a text export's two columns of numbers to a checked curve."""

import io
import re

import numpy as np

from core.arrays import Floats
from core.dose.curve import MAX_DOSE_GY, Curve
from core.dose.plan import NO_PRESCRIPTION, Structure
from core.errors import InputError

GY_PER_UNIT = {"gy": 1.0, "cgy": 0.01}
MOST_STRUCTURES = 2000

_NOISE = 0.005  # a rise of this share of the volume is rounding
_LATEST_START_GY = 2.5
_LARGEST_TAIL = 0.05


def read_rows(name: str, text: str, width: int) -> Floats:
    """Rows of numbers between spaces or tabs, where a comma can only be a decimal mark."""
    if "," in text and "." not in text:
        text = text.replace(",", ".")
    try:
        rows = np.loadtxt(io.StringIO(text), ndmin=2, comments=None)
    except ValueError:
        rows = np.empty((0, 0))
    if rows.shape[1] != width:
        raise InputError(
            f"the rows of {name} are not all {width} numbers. Export the file again, unedited."
        )
    return rows


def to_gy(doses: Floats, unit: str, prescription_gy: float | None) -> Floats:
    if unit.casefold() in GY_PER_UNIT:
        return doses * GY_PER_UNIT[unit.casefold()]
    if unit != "%":
        raise InputError(f"the dose unit '{unit[:20]}' is not Gy, cGy or %. Export it in Gy.")
    if not prescription_gy:
        raise InputError(NO_PRESCRIPTION)
    return doses * prescription_gy / 100


def is_cc(unit: str) -> bool:
    return bool(re.fullmatch(r"cc|ccm|cm\^?[3³]|ml", unit.strip(), re.I))


def cumulative(
    name: str, dose_gy: Floats, volume: Floats, *, in_cc: bool, partial: bool = False
) -> Structure:
    """`volume` is in cm³ or percent. If `partial`, part of the structure is known to be missing."""
    _check(name, dose_gy, volume)
    if dose_gy[0] > _LATEST_START_GY and (in_cc or volume[0] < 99.5):
        raise InputError(f"the curve of {name} does not start at 0 Gy. Export the whole range.")
    whole = volume[0] if in_cc or partial else 100.0
    if (volume - np.minimum.accumulate(volume)).max() > _NOISE * volume.max():
        raise InputError(f"the curve of {name} rises with dose. Export a cumulative DVH.")
    falls_short = volume[0] < 0.99 * whole and (dose_gy[0] == 0 or volume.sum() < 101)
    if falls_short or volume[0] > 1.01 * whole:
        raise InputError(
            f"the curve of {name} starts at {volume[0]:g}%, not 100%. Export a cumulative DVH, "
            "and check the unit in the volume's title."
        )
    share = np.minimum.accumulate((volume / whole).clip(0, 1))
    last_step = dose_gy[-1] - dose_gy[-2]
    # A coarse last bin may hold much of a target. After a fine one, rows are missing.
    last_drop = share[-2] - share[-1]
    cut_short = share[-1] > max(_LARGEST_TAIL, 3 * last_drop)
    doses, share = np.append(dose_gy, dose_gy[-1] + last_step), np.append(share, 0.0)
    if doses[0] > 0:
        doses, share = np.append(0.0, doses), np.append(1.0, share)
    share[0] = 1.0
    # A row in the middle of a flat stretch says nothing, and most rows are such.
    changes = np.diff(share) != 0
    kept = np.append(True, changes) | np.append(changes, False)
    curve = Curve(doses[kept], share[kept], float(volume[0]) if in_cc else None)
    half_bin = float(np.median(np.diff(dose_gy))) / 2
    return Structure(name, curve, tolerance_gy=max(0.05, half_bin), cut_short=bool(cut_short))


def differential(
    name: str, centre_gy: Floats, amount: Floats, *, in_cc: bool, per_gy: bool
) -> Structure:
    """`amount` is each bin's volume or, if `per_gy`, that volume over the bin's width."""
    _check(name, centre_gy, amount)
    between = (centre_gy[:-1] + centre_gy[1:]) / 2
    first, last = 2 * centre_gy[0] - between[0], 2 * centre_gy[-1] - between[-1]
    edges = np.concatenate([[first], between, [last]])
    in_bin = amount * np.diff(edges) if per_gy else amount
    at_or_above = np.append(in_bin[::-1].cumsum()[::-1], 0.0)
    if first > 1e-6:
        edges, at_or_above = np.append(0.0, edges), np.append(at_or_above[0], at_or_above)
    edges[0] = 0.0
    scale = 1.0 if in_cc else 100 / at_or_above[0]
    return cumulative(name, edges, at_or_above * scale, in_cc=in_cc)


def _check(name: str, dose_gy: Floats, volume: Floats) -> None:
    if len(dose_gy) < 2:
        raise InputError(f"the curve of {name} has a single row. Export it with finer dose steps.")
    if not ((dose_gy >= 0) & (dose_gy <= MAX_DOSE_GY)).all():
        raise InputError(
            f"the doses of {name} are not between 0 and {MAX_DOSE_GY:g} Gy. Check their unit."
        )
    if (np.diff(dose_gy) < 1e-9).any():
        raise InputError(f"the doses of {name} do not increase. Export the file again, unedited.")
    if not ((volume >= -1e-6) & (volume < 1e9)).all() or volume.max() < 1e-9:
        raise InputError(f"the volumes of {name} are impossible. Export the file again, unedited.")
