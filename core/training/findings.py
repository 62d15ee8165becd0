"""Findings about a fitted model. None of them holds a patient's row."""

from dataclasses import dataclass

from core.arrays import Floats
from core.evaluation.discrimination import Roc
from core.evaluation.estimate import Estimate


@dataclass(frozen=True)
class Cell:
    """One learner on one reduction's features."""

    learner: str
    reduction: str
    auc: float  # NaN if it failed
    setting: str = ""  # the tuned setting, in words
    features: int = 0
    tied_with_best: bool = False
    in_final_model: bool = False
    failure: str = ""
    note: str = ""  # says so where the learner was approximated for a large cohort


@dataclass(frozen=True)
class Grid:
    """The heatmap. `learners` and `reductions` map the keys in the cells to their labels."""

    learners: dict[str, str]
    reductions: dict[str, str]
    cells: tuple[Cell, ...]
    measure: str  # what a cell's AUC is, in words
    rocs: tuple[Roc, ...] = ()  # one for each cell
    intervals: tuple[Estimate, ...] = ()  # of each cell's AUC


@dataclass(frozen=True)
class Importance:
    title: str  # whose importance it is
    measure: str  # what the values are
    labels: tuple[str, ...]
    values: Floats


@dataclass(frozen=True)
class Effect:
    """The mean risk if every development patient had each value of one input."""

    label: str
    unit: str
    values: Floats
    level_labels: tuple[str, ...]  # empty for a number
    risks: Floats
