"""ROC curves, and the square axes that they share with calibration plots."""

from collections.abc import Mapping

import plotly.graph_objects as go

from core.evaluation.discrimination import Roc
from core.reporting.style import GREY, colour, figure, line

_DASHES = ("dash", "dot", "dashdot")


def roc_figure(curves: Mapping[str, Roc], *, height: int = 380) -> go.Figure:
    """Curves by their legend text. The first is drawn solid, and the others broken."""
    plot = square_figure("1 − specificity", "Sensitivity", height=height)
    for index, (name, roc) in enumerate(curves.items()):
        dash = _DASHES[(index - 1) % len(_DASHES)] if index else "solid"
        plot.add_trace(line(roc.false_positive, roc.sensitivity, name, colour(index), dash=dash))
    return plot.update_layout(showlegend=True)


def square_figure(x_title: str, y_title: str, *, top: float = 1.0, height: int = 380) -> go.Figure:
    """Equal axes from 0 to `top`, in percent, with the diagonal."""
    axis = {"range": [-0.01 * top, 1.01 * top], "tickformat": ".0%", "constrain": "domain"}
    plot = figure(x_title, y_title, height=height)
    plot.add_trace(line([0, top], [0, top], "", GREY, dash="dot"))
    return plot.update_layout(xaxis=axis, yaxis={**axis, "scaleanchor": "x"})
