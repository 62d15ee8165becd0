"""One look for every figure. The colours suit colour-blind readers, on light and dark pages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats
from core.evaluation.estimate import Estimate
from core.text import for_plotly

# Okabe and Ito's palette, without its black and yellow, which vanish on one page or the other.
BLUE, VERMILION, GREEN = "#1f83c4", "#d55e00", "#009e73"
ORANGE, PURPLE, SKY = "#e69f00", "#cc79a7", "#56b4e9"
GREY = "#8a9199"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY)
LOW_RISK, HIGH_RISK = BLUE, VERMILION
DIVERGING = (BLUE, "#f2f2f2", VERMILION)

AXIS: dict[str, Any] = {
    "gridcolor": "rgba(138,145,153,0.2)",
    "linecolor": GREY,
    "zeroline": False,
    "automargin": True,
}
_TEMPLATE = {"layout": {"font": {"family": "system-ui, sans-serif", "size": 12}}}


def figure(x_title: str = "", y_title: str = "", *, height: int = 380) -> go.Figure:
    """Empty axes on a clear background, with the legend above. The titles are shown literally."""
    return go.Figure(
        layout={
            "template": _TEMPLATE,
            "height": height,
            "colorway": PALETTE,
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 10, "r": 16, "t": 30, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "hovermode": "closest",
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": GREY, "activecolor": BLUE},
            "xaxis": {**AXIS, "title": {"text": for_plotly(x_title), "standoff": 10}},
            "yaxis": {**AXIS, "title": {"text": for_plotly(y_title), "standoff": 10}},
        }
    )


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def tint(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def line(
    x: Any, y: Any, name: str, hex_colour: str, *, dash: str = "solid", steps: bool = False
) -> go.Scatter:
    """`name` is shown literally. A line with no name stays out of the legend."""
    return go.Scatter(
        x=x,
        y=y,
        name=for_plotly(name),
        mode="lines",
        showlegend=bool(name),
        hoverinfo="x+y+name" if name else "skip",
        hoverlabel={"namelength": -1},
        line={
            "color": hex_colour,
            "width": 2.2 if dash == "solid" else 1.6,
            "dash": dash,
            "shape": "hv" if steps else "linear",
        },
    )


def band(
    x: Floats, low: Floats, high: Floats, hex_colour: str, *, steps: bool = False
) -> go.Scatter:
    """A shaded interval, drawn where both of its edges are known."""
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    if steps:
        x, low, high = np.repeat(x, 2)[1:], np.repeat(low, 2)[:-1], np.repeat(high, 2)[:-1]
    return go.Scatter(
        x=np.r_[x, x[::-1]],
        y=np.r_[high, low[::-1]],
        mode="none",
        fill="toself",
        fillcolor=tint(hex_colour, 0.16),
        hoverinfo="skip",
        showlegend=False,
    )


def error_bars(estimates: Sequence[Estimate]) -> dict[str, Any]:
    """For a scatter trace's `error_x` or `error_y`."""
    return {
        "array": [estimate.high - estimate.value for estimate in estimates],
        "arrayminus": [estimate.value - estimate.low for estimate in estimates],
        "thickness": 1.3,
        "width": 0,
    }


def row_labels(labels: Sequence[str]) -> dict[str, Any]:
    """A y axis whose rows 0, 1, 2... run downwards. Labels may repeat, or look like numbers."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [for_plotly(shorten(label)) for label in labels],
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
    }


def shorten(label: str, *, most: int = 40) -> str:
    """Cut from the middle, since long column names tend to differ at their ends."""
    return label if len(label) <= most else f"{label[: most // 2]}…{label[1 - most // 2 :]}"
