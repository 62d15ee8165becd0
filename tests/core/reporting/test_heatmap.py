import math

import numpy as np
from pytest import approx

from core.evaluation.discrimination import auc_interval, roc_curve
from core.reporting.heatmap import best_cell, cell_block, grid_table, heatmap_chart
from core.training.findings import Cell, Grid
from tests.core.evaluation.patients import OUTCOME, RISK_A, RISK_B

RISKS = [RISK_B, RISK_A, RISK_A * np.nan, 1 - RISK_A]
GRID = Grid(
    learners={"tree": "Tree", "line": "<b>Line"},
    reductions={"none": "None", "lasso": "LASSO"},
    cells=(
        Cell("tree", "none", 0.64, tied_with_best=True),
        Cell("line", "none", 0.66, tied_with_best=True, in_final_model=True),
        Cell("tree", "lasso", math.nan, failure="it did not converge"),
        Cell("line", "lasso", 0.34),
    ),
    measure="AUC",
    rocs=tuple(roc_curve(risk, OUTCOME) for risk in RISKS),
    intervals=tuple(auc_interval(risk, OUTCOME) for risk in RISKS),
)


def test_rows_and_columns_end_in_the_mean_of_the_cells_that_worked():
    shades = np.array(heatmap_chart(GRID).figure.data[0].z, float)
    expected = [[0.64, np.nan, 0.64], [0.66, 0.34, 0.5], [0.65, 0.34, np.nan]]
    assert shades == approx(np.array(expected), nan_ok=True)


def test_ties_failures_and_the_final_model_are_marked():
    chart = heatmap_chart(GRID)
    text = chart.figure.data[0].text
    assert (text[0][0], text[1][0], text[1][1]) == ("0.64•", "0.66•", "0.34")
    assert "✕" in text[0][1]
    (frame,) = chart.figure.layout.shapes
    assert frame.x0 < 0 < frame.x1 and frame.y0 < 1 < frame.y1
    assert "2 of 4 cells" in chart.caption
    assert chart.figure.layout.yaxis.ticktext[1] == "&lt;b&gt;Line"


def test_the_point_to_click_on_lies_over_its_own_cell():
    points = heatmap_chart(GRID).figure.data[1]
    assert list(zip(points.y, points.x, strict=True)) == [(0, 0), (1, 0), (0, 1), (1, 1)]


def test_a_cell_shows_its_own_curve_or_why_it_failed():
    assert best_cell(GRID) == 1
    chart = cell_block(GRID, 3)
    own = next(trace for trace in chart.figure.data if trace.name.startswith("This cell"))
    assert chart.title == "ROC curve: <b>Line × LASSO"
    assert np.trapezoid(own.y, own.x) == approx(GRID.intervals[3].value)
    assert cell_block(GRID, 2).text == "Tree × LASSO failed: it did not converge"


def test_the_table_ranks_the_cells_with_failures_last():
    notes = grid_table(GRID).frame["Note"].tolist()
    assert notes[0] == "The best cell, and in the final model"
    assert notes[-1] == "Failed: it did not converge"
