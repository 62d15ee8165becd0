"""A DVH from contours and a dose grid, by sampling both on a grid finer than either."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Bools, Floats, Floats32
from core.dose.curve import Curve
from core.dose.plan import Structure
from core.errors import InputError

_SAMPLES = 3_000_000  # in the box round the structure: about 1.5 mm apart in the lungs
_FINEST_MM = 0.1
_MOST_ACROSS = 1000
_MOST_CROSSINGS = 5_000_000
_BIN_GY = 0.01
_THICKEST_SLICE_MM = 5.5


@dataclass(frozen=True)
class DoseGrid:
    """Voxel centres in the patient's coordinates, ascending, whichever way the patient lay."""

    x_mm: Floats
    y_mm: Floats
    z_mm: Floats
    dose_gy: Floats32  # z × y × x


@dataclass(frozen=True)
class Slab:
    """The contours on one plane, which stand for the whole thickness of their slice."""

    low_mm: float
    high_mm: float
    edges: Floats  # one row of x0, y0, x1, y1 for each edge of each contour


Solid = Sequence[Slab]


def solid_of(contours: Sequence[Floats], all_planes_mm: Floats) -> Solid:
    """Stack closed contours of x, y, z points. `all_planes_mm` is every structure's planes."""
    by_plane: dict[float, list[Floats]] = {}
    for points in contours:
        edges = np.column_stack([points[:, :2], np.roll(points[:, :2], -1, axis=0)])
        by_plane.setdefault(plane_of(points[0, 2]), []).append(edges)
    planes = np.array(sorted(by_plane))
    below, above = _half_thicknesses(planes, all_planes_mm)
    return [
        Slab(z - down, z + up, np.concatenate(by_plane[z]))
        for z, down, up in zip(planes.tolist(), below, above, strict=True)
    ]


def plane_of(z_mm: float) -> float:
    return round(float(z_mm), 2)


def sample(
    name: str, grid: DoseGrid, include: Sequence[Solid], exclude: Sequence[Solid] = ()
) -> Structure:
    """What lies outside the dose grid keeps its volume, and counts as 0 Gy."""
    slabs = [slab for solid in include for slab in solid]
    corners = np.concatenate([slab.edges[:, :2] for slab in slabs])
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    height = max(slab.high_mm for slab in slabs) - min(slab.low_mm for slab in slabs)
    cuts = np.unique(
        [round(z, 4) for s in (*include, *exclude) for p in s for z in (p.low_mm, p.high_mm)]
    )
    step = max(_FINEST_MM, (size.prod() * height / _SAMPLES) ** (1 / 3), size.max() / _MOST_ACROSS)
    step = max(step, (size.prod() * len(cuts) / _SAMPLES) ** 0.5, height / _MOST_ACROSS)
    # The odd offset keeps the samples off the pixel edges that contours often follow.
    x, y = (np.arange(low[i] + step / 2.0001, low[i] + size[i] + step, step) for i in (0, 1))
    across, down = _weights(x, grid.x_mm), _weights(y, grid.y_mm)
    on_grid = np.outer(down.any(axis=1), across.any(axis=1))
    volumes = np.zeros(int(grid.dose_gy.max() / _BIN_GY) + 2)
    covered = 0.0
    for bottom, top in pairwise(cuts):
        middle = (bottom + top) / 2
        inside = _inside_any(include, middle, x, y)
        if not inside.any():
            continue
        inside &= ~_inside_any(exclude, middle, x, y)
        layers = int(np.ceil((top - bottom) / step))
        cc = step**2 * (top - bottom) / layers / 1000
        up = _weights(bottom + (np.arange(layers) + 0.5) * (top - bottom) / layers, grid.z_mm)
        near = np.flatnonzero(up.any(axis=0))
        on_planes = (down @ grid.dose_gy[near] @ across.T)[:, inside]
        bins = (up[:, near] @ on_planes / _BIN_GY).astype(np.int64).ravel()
        volumes += cc * np.bincount(bins, minlength=len(volumes))
        covered += cc * np.count_nonzero(inside & on_grid) * np.count_nonzero(up.any(axis=1))
    if not (total := float(volumes.sum())):
        raise InputError(f"{name} has no volume. Choose another structure.")
    at_or_above = np.append(np.trim_zeros(volumes, "b")[::-1].cumsum()[::-1], 0.0)
    curve = Curve(
        np.arange(len(at_or_above), dtype=np.float64) * _BIN_GY, at_or_above / at_or_above[0], total
    )
    return Structure(name, curve, covered=min(1.0, round(covered / total, 9)))


def _half_thicknesses(planes: Floats, all_planes: Floats) -> tuple[Floats, Floats]:
    """A slab reaches halfway to its neighbour, unless the structure is in pieces there."""
    gaps = np.diff(planes)
    usual = float(np.median(np.diff(all_planes))) if len(all_planes) > 1 else 0.0
    own = float(np.median(gaps)) if len(gaps) else usual
    if own > 2 * _THICKEST_SLICE_MM:
        own = usual
    passes_a_plane = np.diff(np.searchsorted(all_planes, planes)) > 1
    broken = (gaps > 1.5 * own) & (passes_a_plane | (gaps > _THICKEST_SLICE_MM))
    halves = np.concatenate([[np.nan], np.where(broken, np.nan, gaps / 2), [np.nan]])
    below, above = halves[:-1], halves[1:]
    # At an end, a slab is as thick on the open side as on the other.
    below, above = np.where(np.isnan(below), above, below), np.where(np.isnan(above), below, above)
    return np.nan_to_num(below, nan=own / 2), np.nan_to_num(above, nan=own / 2)


def _weights(points: Floats, centres: Floats) -> Floats32:
    """Linear interpolation as a matrix. A point beyond the last voxel's edge gets no weight."""
    place = np.interp(points, centres, np.arange(len(centres)))
    weights = (1 - np.abs(place[:, None] - np.arange(len(centres)))).clip(0)
    first, last = 1.5 * centres[0] - 0.5 * centres[1], 1.5 * centres[-1] - 0.5 * centres[-2]
    weights[(points < first) | (points > last)] = 0
    return np.asarray(weights, np.float32)


def _inside_any(solids: Sequence[Solid], z: float, x: Floats, y: Floats) -> Bools:
    inside = np.zeros((len(y), len(x)), bool)
    for solid in solids:
        if slab := next((slab for slab in solid if slab.low_mm <= z < slab.high_mm), None):
            inside |= _inside(slab.edges, x, y)
    return inside


def _inside(edges: Floats, x: Floats, y: Floats) -> Bools:
    """The even-odd rule along each row of samples, so a contour within another is a hole."""
    x0, y0, x1, y1 = edges.T
    first, end = np.searchsorted(y, np.minimum(y0, y1)), np.searchsorted(y, np.maximum(y0, y1))
    counts = end - first
    if counts.sum() > _MOST_CROSSINGS:
        raise InputError("a contour is too tangled to be an organ. Export the RTSTRUCT again.")
    edge = np.repeat(np.arange(len(edges)), counts)
    row = np.arange(len(edge)) - (counts.cumsum() - counts - first)[edge]
    along = (y[row] - y0[edge]) / (y1 - y0)[edge]
    column = np.searchsorted(x, x0[edge] + along * (x1 - x0)[edge])
    crossings = np.bincount(row * (len(x) + 1) + column, minlength=len(y) * (len(x) + 1))
    return np.asarray(crossings.reshape(len(y), -1)[:, :-1].cumsum(axis=1) & 1, bool)
