"""Figures of a growing network: its shape, its training and its search."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats
from core.models.shapes import Network
from core.reporting.style import BLUE, GREY, VERMILION, figure, line, row_labels, shorten, tint
from core.text import for_plotly
from core.training.network.results import Change, Choice

_MOST_CHOICES = 15
_WIDEST_LINE = 6
_SYMBOLS = {
    "start": "diamond",
    "add input": "square",
    "add hidden node": "circle-open",
    "swap input": "triangle-up",
    "drop input": "x",
    "drop hidden node": "circle-x-open",
}


def diagram(network: Network, inputs: Sequence[str]) -> go.Figure:
    plot = figure(height=max(380, 60 + 26 * len(inputs)))
    layers = [(np.arange(size) + 0.5) / size for size in (len(inputs), len(network.weights), 1)]
    named = set()
    for x, weights in enumerate([network.hidden_weights, network.weights[:, None]]):
        for start, end in np.argwhere(weights != 0):
            weight = weights[start, end]
            name, colour = ("Raises the risk", VERMILION) if weight > 0 else ("Lowers it", BLUE)
            edge = line([x, x + 1], [layers[x][start], layers[x + 1][end]], name, tint(colour, 0.7))
            edge.line.width = 0.5 + _WIDEST_LINE * abs(weight) / np.abs(weights).max()
            edge.update(legendgroup=name, showlegend=name not in named, hoverinfo="skip")
            plot.add_trace(edge)
            named.add(name)
    plot.add_scatter(
        x=np.repeat([0, 1, 2], [len(layer) for layer in layers]),
        y=np.concatenate(layers),
        mode="markers",
        marker={"size": 18, "color": GREY, "opacity": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    bare = {"showgrid": False, "showline": False, "fixedrange": True}
    return plot.update_layout(
        legend={"itemsizing": "constant"},
        xaxis={**bare, "tickvals": [0, 1, 2], "ticktext": ["Inputs", "Hidden nodes", "Output"]},
        yaxis={
            **bare,
            "tickvals": layers[0],
            "ticktext": [for_plotly(shorten(label)) for label in inputs],
            "range": [1, 0],
        },
    )


def history_figure(history: Floats) -> go.Figure:
    plot = figure("Iteration", "Mean squared error")
    iterations, kept = np.arange(len(history)), history[:, 1].argmin()
    plot.add_trace(line(iterations, history[:, 0], "Construction", BLUE))
    plot.add_trace(line(iterations, history[:, 1], "Validation", VERMILION))
    return plot.add_scatter(
        x=[kept],
        y=[history[kept, 1]],
        name="Kept",
        mode="markers",
        marker={"size": 10, "color": VERMILION},
        showlegend=False,
    )


def growth_figure(growth: Sequence[Change]) -> go.Figure:
    plot = figure("Step", "Error").update_xaxes(dtick=1 + len(growth) // 16)
    errors = np.array([change.error for change in growth])
    plot.add_trace(line(np.arange(len(growth)) + 1, errors, "", GREY))
    for move, symbol in _SYMBOLS.items():
        if steps := [k for k, change in enumerate(growth) if change.move == move]:
            plot.add_scatter(
                x=np.add(steps, 1),
                y=errors[steps],
                name=move.capitalize(),
                text=[for_plotly(" for ".join(growth[k].added + growth[k].removed)) for k in steps],
                mode="markers",
                marker={"symbol": symbol, "size": 11, "color": BLUE},
            )
    return plot


def choices_figure(choices: Sequence[Choice], stored: Sequence[str], folds: int) -> go.Figure:
    """The commonest choices, and every input of the stored network however seldom it was chosen."""
    counts = {
        c.label: c.folds for k, c in enumerate(choices) if k < _MOST_CHOICES or c.label in stored
    }
    counts |= {label: 0 for label in stored if label not in counts}
    plot = figure(f"Folds, of {folds}", height=max(380, 90 + 20 * len(counts)))
    for name, colour, is_stored in [("In the stored network", BLUE, True), ("Other", GREY, False)]:
        bars = {
            k: n for k, (label, n) in enumerate(counts.items()) if (label in stored) == is_stored
        }
        plot.add_bar(
            x=list(bars.values()),
            y=list(bars),
            name=name,
            orientation="h",
            marker_color=colour,
            hoverinfo="x",
        )
    return plot.update_layout(
        barmode="overlay", xaxis={"range": [0, folds], "dtick": 1}, yaxis=row_labels(list(counts))
    )
