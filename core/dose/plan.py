"""One treatment plan as a reader found it. A patient's name is never read into it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.dose.curve import Curve
from core.errors import InputError

STEREOTACTIC = re.compile(r"sbrt|sabr(?![a-z])|stereota|cyberknife|(?<![a-z])srs(?![a-z])", re.I)
UNNAMED = "Unnamed"
NO_PRESCRIPTION = (
    "its doses are percentages, and it does not say what 100% is. Export absolute dose, or give "
    "the 100% dose on the Plan page or with radrisk dvh --prescription-gy."
)

_FULLY_COVERED = 0.99


@dataclass(frozen=True)
class Region:
    """The union of some structures, less others: both lungs minus the tumour."""

    include: tuple[str, ...]
    exclude: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " − ".join([" + ".join(self.include), *self.exclude])


@dataclass(frozen=True)
class Structure:
    name: str
    curve: Curve
    stated_mean_gy: float | None = None  # the planning system's own figure
    tolerance_gy: float = 0.05  # the difference from it that rounding and bins explain
    covered: float = 1.0  # the share of the volume that has a computed dose
    cut_short: bool = False  # the rows end well before the curve does

    def with_volume(self, volume_cc: float | None) -> "Structure":
        """With the volume that the file states, if it states one."""
        return replace(self, curve=replace(self.curve, volume_cc=volume_cc)) if volume_cc else self

    @property
    def fault(self) -> str:
        """Why the curve must not be used, or nothing."""
        if self.covered < _FULLY_COVERED:
            return (
                f"The dose grid covers only {self.covered:.1%} of {self.name}; the rest would "
                "count as 0 Gy. Calculate the dose on a larger grid and export it again."
            )
        if self.cut_short:
            return f"The curve of {self.name} stops early. Export it again over the whole range."
        if self._mean_gap_gy > self.tolerance_gy + max(0.5, 0.03 * self.curve.mean_gy):
            return f"{self._means} The file may have been edited: export it again."
        return ""

    @property
    def warning(self) -> str:
        return self.fault or (self._means if self._mean_gap_gy > 0.1 else "")

    @property
    def _mean_gap_gy(self) -> float:
        return 0.0 if self.stated_mean_gy is None else abs(self.stated_mean_gy - self.curve.mean_gy)

    @property
    def _means(self) -> str:
        return (
            f"The curve of {self.name} has a mean of {self.curve.mean_gy:.2f} Gy, where the "
            f"planning system gives {self.stated_mean_gy:.2f} Gy."
        )


@dataclass(frozen=True)
class Plan:
    file: str
    names: tuple[str, ...]  # of its structures
    measure: Callable[[Region], Structure]  # DICOM computes only the curves that are asked for
    name: str = ""
    patient_id: str = ""
    prescription_gy: float | None = None
    fractions: int | None = None
    from_contours: bool = False  # so overlaps are known, and structures can be subtracted
    notes: tuple[str, ...] = ()
    shared_name: str = ""  # for a file of one organ, the rest of its path: P01 for P01_lung.csv

    @property
    def title(self) -> str:
        return f"{self.file}: {self.name}" if self.name else self.file

    @property
    def stereotactic(self) -> bool:
        """Whether the plan's or the file's name says so."""
        return bool(STEREOTACTIC.search(f"{self.name} {self.file.rpartition('/')[2]}"))

    def region(self, text: str) -> Region:
        """A structure's name, or names with spaced signs between: "Lung L + Lung R - GTV"."""
        if text in self.names:
            return Region((text,))
        parts = ["+", *re.split(r" ([-+−]) ", text)]
        signed = list(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
        return Region(
            tuple(name for sign, name in signed if sign == "+"),
            tuple(name for sign, name in signed if sign != "+"),
        )

    def structure(self, region: Region | str) -> Structure:
        region = Region((region,)) if isinstance(region, str) else region
        for name in (*region.include, *region.exclude):
            if name not in self.names:
                raise InputError(
                    f"{self.file} has no structure '{name}'. It has: {', '.join(self.names)}."
                )
        return self.measure(region)


@dataclass(frozen=True)
class Unread:
    """A file that gave no plan. Readers word the reason to follow the file's name."""

    file: str
    reason: str

    def __str__(self) -> str:
        return f"Cannot use {self.file}: {self.reason}"


@dataclass(frozen=True)
class Exports:
    plans: tuple[Plan, ...]
    unread: tuple[Unread, ...]

    @property
    def needs_prescription(self) -> bool:
        return any(unread.reason == NO_PRESCRIPTION for unread in self.unread)

    def require_plans(self) -> tuple[Plan, ...]:
        if not self.plans:
            reasons = [str(unread) for unread in self.unread[:3]]
            raise InputError("\n".join(reasons) or "The files hold no DVH and no RTDOSE.")
        return self.plans


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """A repeated name is numbered, so that one structure never hides another."""
    counts: dict[str, int] = {}
    distinct: dict[str, None] = {}
    for name in names:
        numbered = name
        while numbered in distinct:
            counts[name] = counts.get(name, 1) + 1
            numbered = f"{name} ({counts[name]})"
        distinct[numbered] = None
    return tuple(distinct)
