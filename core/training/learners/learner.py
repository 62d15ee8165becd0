"""What a learner is, and how any of them is fitted and stored."""

import itertools
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import sklearn

from core.arrays import Bools, Floats, Ints
from core.models.shapes import Shape, Trees

Setting = dict[str, float]

_TOLERANCE = 1e-6
_ROUNDING_PER_TREE = 2**-23  # XGBoost adds up its leaves in single precision
_CHECKED_PATIENTS = 500


class StorageError(ArithmeticError):
    """A stored shape does not give the risks that the library's fit gives."""


@dataclass(frozen=True)
class Sample:
    """The patients that a learner or a reduction learns from."""

    features: Floats
    label: Floats  # 1 for the event, otherwise 0
    seed: int
    draft: bool = False  # one of many passing fits, which may have fewer trees or inner folds

    def __len__(self) -> int:
        return len(self.label)

    @property
    def width(self) -> int:
        return int(self.features.shape[1])

    def take(self, rows: Ints | Bools) -> "Sample":
        return replace(self, features=self.features[rows], label=self.label[rows])

    def keep(self, columns: Ints) -> "Sample":
        return replace(self, features=self.features.take(columns, axis=1))

    def at_most(self, patients: int | None) -> "Sample":
        """A random part of a larger sample, with the same share of events."""
        if patients is None or len(self) <= patients:
            return self
        shuffled = np.random.default_rng(self.seed).permutation(len(self))
        by_label = shuffled[np.argsort(self.label[shuffled], kind="stable")]
        return self.take(np.sort(by_label[np.linspace(0, len(self) - 1, patients).astype(int)]))


@dataclass(frozen=True)
class Fitted:
    """One setting's fit. Nothing is converted until it is asked for."""

    risk: Callable[[Floats], Floats]  # by the library
    shape: Callable[[], Shape]
    importance: Callable[[], Floats] | None = None  # of each feature, where the learner has its own

    def checked_risk(self, features: Floats) -> Floats:
        risk = self.risk(features)
        if not np.isfinite(risk).all():
            raise ArithmeticError("The fit gave risks that are not numbers.")
        return risk

    def stored(self, features: Floats) -> Shape:
        """The shape, once it has been seen to give the library's risks for these patients."""
        shape, checked = self.shape(), features[:_CHECKED_PATIENTS]
        shape.check(features.shape[1])
        gap = np.abs(shape.risk(checked) - self.risk(checked)).max()
        trees = len(shape.roots) if isinstance(shape, Trees) else 0
        if not gap <= _TOLERANCE + trees * _ROUNDING_PER_TREE:
            raise StorageError(f"The stored {shape.kind} model is off its fit by {gap:.2g}.")
        return shape


@dataclass(frozen=True)
class Learner:
    """`fit_settings` gets all the settings at once, so that it can read several from one fit."""

    label: str
    fit_settings: Callable[[Sample, Sequence[Setting]], list[Fitted]]
    wide: Callable[[int], list[Setting]]  # caret's default grid, for this many features
    narrow: list[Setting]  # a few well-regularised settings
    cost: float = 1  # of tuning it, against the others: the slowest are started first
    importance: str = ""  # what its own importance measures, if it has one
    holds_rows: bool = False
    most_patients: int | None = None  # beyond this, it learns from a random part
    shortcut: Callable[[int], str] | None = None  # any other approximation, for this many patients

    def fit(self, sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
        return self.fit_settings(sample.at_most(self.most_patients), settings)

    def note(self, patients: int) -> str:
        """How the learner is approximated for this many patients, or nothing."""
        if self.most_patients and patients > self.most_patients:
            return f"Approximated: fitted on a random {self.most_patients:,} patients."
        return self.shortcut(patients) if self.shortcut else ""


def combinations(**values: Sequence[float]) -> list[Setting]:
    return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]


def describe(setting: Setting) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in setting.items())


def describe_failure(error: Exception) -> str:
    """The first line of a library's complaint."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


@contextmanager
def fitting() -> Iterator[None]:
    """Skips scikit-learn's checks, which take longer than a small fit, and its warnings.

    Iterations are capped on purpose, as in caret, and a fit is judged by its held-out risks.
    """
    unchecked = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, warnings.catch_warnings(action="ignore"):
        yield
