"""The grid of learners by feature reductions, and what lies behind each cell."""

import math

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.reporting.blocks import Chart, Table, Text
from core.reporting.roc import roc_figure
from core.reporting.style import ORANGE, VERMILION, figure, row_labels, tint
from core.text import for_plotly
from core.training.findings import Cell, Grid

_TIED, _FAILED = "•", "✕"
_LEAST_SPAN = 0.1
_BARE = {"showgrid": False, "showline": False, "ticks": "", "fixedrange": True}
_SHADES, _INK = ("#f3f7fb", "#b5d5ed", "#56a3db"), "#0d1b28"  # one ink reads on every shade


def heatmap_chart(grid: Grid) -> Chart:
    """Each cell is also a point to click on, with the same index as in the grid."""
    learners, reductions = list(grid.learners), list(grid.reductions)
    rows = [learners.index(cell.learner) for cell in grid.cells]
    columns = [reductions.index(cell.reduction) for cell in grid.cells]
    with_means = np.full((len(learners) + 1, len(reductions) + 1), np.nan)
    with_means[rows, columns] = [cell.auc for cell in grid.cells]
    aucs = pd.DataFrame(with_means[:-1, :-1])
    with_means[:-1, -1], with_means[-1, :-1] = aucs.mean(axis=1), aucs.mean(axis=0)
    text = [["" if math.isnan(auc) else f"<i>{auc:.2f}</i>" for auc in row] for row in with_means]
    for cell, row, column in zip(grid.cells, rows, columns, strict=True):
        text[row][column] = _cell_text(cell)
    top = max(0.5 + 2 * _LEAST_SPAN, aucs.max(axis=None))
    plot = figure(height=130 + 32 * len(text))
    plot.add_heatmap(
        z=with_means.tolist(),
        text=text,
        texttemplate="%{text}",
        textfont={"size": 12, "color": _INK},
        colorscale=_SHADES,
        zmin=max(0.5, min(aucs.min(axis=None), top - _LEAST_SPAN)),
        zmax=top,
        xgap=2,
        ygap=2,
        showscale=False,
        hoverinfo="skip",
    )
    # Plotly cannot select a heatmap's cell, so an unseen marker covers each.
    plot.add_scatter(
        x=columns,
        y=rows,
        hovertext=[for_plotly(cell_name(grid, cell)) for cell in grid.cells],
        hoverinfo="text",
        mode="markers",
        marker={"symbol": "square", "size": 30, "color": "rgba(0,0,0,0)", "line": {"width": 0}},
        selected={"marker": {"color": tint(ORANGE, 0.5)}},
        showlegend=False,
    )
    outlined = [
        _outline(columns[index], rows[index])
        for index, cell in enumerate(grid.cells)
        if cell.in_final_model
    ]
    plot.update_layout(
        shapes=outlined,
        margin={"l": 175, "t": 56},  # room for the labels, or Plotly draws it all again
        hoverdistance=40,
        dragmode=False,
        xaxis={
            "tickvals": list(range(len(reductions) + 1)),
            "ticktext": [*(_wrap(label) for label in grid.reductions.values()), "<i>Mean</i>"],
            "range": [-0.5, len(reductions) + 0.5],
            "tickfont": {"size": 11},
            "side": "top",
            **_BARE,
        },
        yaxis=row_labels([*grid.learners.values(), "Mean"]) | _BARE,
    )
    return Chart("Learners by feature reductions", plot, _legend(grid))


def best_cell(grid: Grid) -> int:
    return int(np.nan_to_num([cell.auc for cell in grid.cells]).argmax())


def cell_name(grid: Grid, cell: Cell) -> str:
    return f"{grid.learners[cell.learner]} × {grid.reductions[cell.reduction]}"


def cell_block(grid: Grid, index: int) -> Chart | Text:
    """One cell's ROC curve beside the best cell's, or why it failed."""
    cell, best = grid.cells[index], best_cell(grid)
    name = cell_name(grid, cell)
    if math.isnan(cell.auc):
        return Text(f"{name} failed: {cell.failure}", "warning")
    curves = {f"This cell: {grid.intervals[index].show()}": grid.rocs[index]}
    if index != best:
        curves[f"Best cell: {grid.intervals[best].show()}"] = grid.rocs[best]
    facts = [
        f"{cell.features:,} features" + (f"; {cell.setting}." if cell.setting else "."),
        f"{_standing(cell, best=index == best)}.",
        cell.note,
    ]
    return Chart(f"ROC curve: {name}", roc_figure(curves), " ".join(filter(None, facts)))


def grid_table(grid: Grid) -> Table:
    best = best_cell(grid)
    ranked = sorted(enumerate(grid.cells), key=lambda item: -np.nan_to_num(item[1].auc))
    rows = [
        {
            "Learner": grid.learners[cell.learner],
            "Reduction": grid.reductions[cell.reduction],
            "AUC, uncorrected": grid.intervals[index].show(unknown="–"),
            "Note": ". ".join(filter(None, [_standing(cell, best=index == best), cell.note])),
            "Features": cell.features,
            "Setting": cell.setting,
        }
        for index, cell in ranked
    ]
    return Table("Every cell", pd.DataFrame(rows))


def _standing(cell: Cell, *, best: bool) -> str:
    if math.isnan(cell.auc):
        return f"Failed: {cell.failure}"
    rank = (
        "The best cell"
        if best
        else "Tied with the best"
        if cell.tied_with_best
        else "Behind the best"
    )
    return rank + ", and in the final model" * cell.in_final_model


def _cell_text(cell: Cell) -> str:
    if math.isnan(cell.auc):
        return f'<span style="color:{VERMILION}">{_FAILED}</span>'
    return f"{cell.auc:.2f}" + _TIED * cell.tied_with_best


def _legend(grid: Grid) -> str:
    tied = sum(cell.tied_with_best for cell in grid.cells)
    failed = sum(math.isnan(cell.auc) for cell in grid.cells)
    parts = [
        f"{grid.measure}. The highest is partly luck, so it is not the headline.",
        f"A dot marks those that cannot be told from the best ({tied} of {len(grid.cells)} cells).",
        f"A cross marks a failure ({failed})." * bool(failed),
        "A frame marks the final model." * any(cell.in_final_model for cell in grid.cells),
    ]
    return " ".join(filter(None, parts))


def _wrap(label: str) -> str:
    return "<br>".join(map(for_plotly, label.split()))


def _outline(column: int, row: int) -> go.layout.Shape:
    return go.layout.Shape(
        type="rect",
        x0=column - 0.48,
        x1=column + 0.48,
        y0=row - 0.46,
        y1=row + 0.46,
        line={"color": VERMILION, "width": 3},
    )
