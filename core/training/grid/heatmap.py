"""From the cells' held-out risks to the heatmap, with the cells that tie with the best marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.evaluation.discrimination import auc_interval, compare_auc, roc_curve
from core.evaluation.weights import Truth
from core.training.findings import Cell, Grid
from core.training.grid.reductions import REDUCTIONS
from core.training.learners.table import LEARNERS


@dataclass(frozen=True)
class Heatmap:
    grid: Grid
    cell_risks: Floats  # the grid's cells × patients


def draw_up(cells: Sequence[Cell], risks: Floats, truth: Truth, *, measure: str) -> Heatmap:
    """A cell ties with the best unless DeLong's paired test tells them apart at 5%."""
    best = risks[np.nan_to_num([cell.auc for cell in cells]).argmax()]
    marked = [
        replace(cell, tied_with_best=not (cell.failure or compare_auc(best, risk, truth).p < 0.05))
        for cell, risk in zip(cells, risks, strict=True)
    ]
    learners = {name: learner.label for name, learner in LEARNERS.items()}
    reductions = {name: reduction.label for name, reduction in REDUCTIONS.items()}
    rocs = tuple(roc_curve(risk, truth, most_points=100) for risk in risks)
    intervals = tuple(auc_interval(risk, truth) for risk in risks)
    return Heatmap(Grid(learners, reductions, tuple(marked), measure, rocs, intervals), risks)
