"""Which inputs a model leans on, and how its risk moves with each."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.reporting.blocks import Block, Chart, Section, Table, Text
from core.reporting.style import AXIS, BLUE, figure, row_labels, shorten
from core.text import for_plotly
from core.training.findings import Effect, Importance

_MOST_BARS, _MOST_PANELS, _PANELS_ACROSS = 15, 8, 4
_PANEL_HEIGHT, _GAP_HEIGHT, _GAP_WIDTH = 140, 90, 0.03
_ROOM_FOR_LABELS = {"l": 70, "b": 70}  # or Plotly draws it all again to make room


def explanation_section(
    importance: Sequence[Importance], effects: Sequence[Effect], oddities: Sequence[str]
) -> Section:
    blocks: list[Block] = []
    if oddities:
        blocks.append(Text("Some effects run against clinical sense.", "warning", oddities))
    rankings = [ranking for ranking in importance if ranking.labels]
    blocks += [_importance_chart(ranking, half=len(rankings) > 1) for ranking in rankings]
    if effects:
        ranked = sorted(effects, key=lambda effect: -np.ptp(effect.risks))
        blocks.append(_effects_chart(ranked[:_MOST_PANELS]))
        blocks.append(_effects_table(ranked))
    return Section("What drives the risk", blocks)


def _importance_chart(importance: Importance, *, half: bool) -> Chart:
    order = np.argsort(-importance.values, kind="stable")[:_MOST_BARS]
    plot = figure(importance.measure, height=100 + 24 * len(order))
    plot.add_bar(
        x=importance.values[order],
        y=np.arange(len(order)),
        orientation="h",
        marker={"color": BLUE},
        hovertemplate="%{x:.3g}<extra></extra>",
    )
    plot.update_layout(yaxis=row_labels([importance.labels[index] for index in order]))
    total = len(importance.labels)
    caption = f"The top {len(order)} of {total:,}." if total > len(order) else ""
    return Chart(f"Importance: {importance.title}", plot, caption, half=half)


def _effects_table(effects: Sequence[Effect]) -> Table:
    def point(effect: Effect, place: np.intp) -> str:
        names = effect.level_labels
        value = names[place] if names else f"{effect.values[place]:.4g} {effect.unit}".strip()
        return f"{effect.risks[place]:.0%} at {value}"

    rows = [(e.label, point(e, e.risks.argmin()), point(e, e.risks.argmax())) for e in effects]
    frame = pd.DataFrame(rows, columns=["Input", "Lowest mean risk", "Highest mean risk"])
    return Table("How far each input moves the risk", frame)


def _effects_chart(effects: Sequence[Effect]) -> Chart:
    """A panel for each. They share one scale of risk, so that a small effect looks small."""
    rows = math.ceil(len(effects) / _PANELS_ACROSS)
    height = rows * (_PANEL_HEIGHT + _GAP_HEIGHT) - _GAP_HEIGHT
    top = min(1.0, 1.15 * max(float(effect.risks.max()) for effect in effects))
    plot, axes = figure(height=height + 120), {}
    for index, effect in enumerate(effects):
        row, column = divmod(index, _PANELS_ACROSS)
        panel = str(index + 1) if index else ""
        left = column * (1 + _GAP_WIDTH) / _PANELS_ACROSS
        ceiling = 1 - row * (_PANEL_HEIGHT + _GAP_HEIGHT) / height
        plot.add_scatter(
            x=np.arange(len(effect.risks)) if effect.level_labels else effect.values,
            y=effect.risks,
            mode="markers" if effect.level_labels else "lines",
            marker={"color": BLUE, "size": 9},
            xaxis=f"x{panel}",
            yaxis=f"y{panel}",
            hoverinfo="y",
        )
        axes[f"xaxis{panel}"] = _input_axis(effect) | {
            "anchor": f"y{panel}",
            "domain": [left, min(1, left + (1 + _GAP_WIDTH) / _PANELS_ACROSS - _GAP_WIDTH)],
        }
        axes[f"yaxis{panel}"] = AXIS | {
            "anchor": f"x{panel}",
            "domain": [max(0, ceiling - _PANEL_HEIGHT / height), ceiling],
            "range": [0, top],
            "tickformat": ".0%",
            "showticklabels": column == 0,
            "title": {"text": "Mean risk" * (column == 0)},
        }
    caption = (
        "The mean risk if every development patient had each value. These are associations: they "
        "do not say what changing a treatment would do."
    )
    plot.update_layout(axes, showlegend=False, margin=_ROOM_FOR_LABELS)
    return Chart("The largest effects", plot, caption)


def _input_axis(effect: Effect) -> dict[str, Any]:
    name = f"{effect.label} ({effect.unit})" if effect.unit else effect.label
    axis = AXIS | {"title": {"text": for_plotly(shorten(name, most=30)), "standoff": 6}}
    if not effect.level_labels:
        return axis
    return axis | {
        "tickvals": list(range(len(effect.level_labels))),
        "ticktext": [for_plotly(shorten(label, most=15)) for label in effect.level_labels],
        "tickfont": {"size": 10},
        "range": [-0.5, len(effect.level_labels) - 0.5],
    }
