"""Which inputs a model leans on, and how its risk moves with each."""

from collections.abc import Sequence

import numpy as np

from core.reporting.blocks import Block, Chart, Section, Text
from core.reporting.style import BLUE, figure, line, row_labels, shorten
from core.text import for_plotly
from core.training.findings import Effect, Importance

_MOST_BARS = 15


def explanation_section(
    importance: Sequence[Importance], effects: Sequence[Effect], oddities: Sequence[str]
) -> Section:
    blocks: list[Block] = []
    if oddities:
        blocks.append(Text("Some effects run against clinical sense.", "warning", oddities))
    blocks += [_importance_chart(ranking) for ranking in importance if ranking.labels]
    if effects:
        top = min(1.0, 1.15 * max(float(effect.risks.max()) for effect in effects))
        advice = (
            "Each curve is the mean risk if every development patient had that value. These are "
            "associations: they do not say what changing a treatment would do."
        )
        blocks += [Text(advice, "note"), *(_effect_chart(effect, top) for effect in effects)]
    return Section("What drives the risk", blocks)


def _importance_chart(importance: Importance) -> Chart:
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
    return Chart(f"Importance: {importance.title}", plot, caption, half=True)


def _effect_chart(effect: Effect, top: float) -> Chart:
    """All effects share one scale of risk, so that a small one looks small."""
    name = f"{effect.label} ({effect.unit})" if effect.unit else effect.label
    plot = figure(shorten(name), "Mean risk", height=250)
    if effect.level_labels:
        places = np.arange(len(effect.level_labels))
        plot.add_bar(x=places, y=effect.risks, marker={"color": BLUE}, width=0.55, hoverinfo="y")
        names = [for_plotly(shorten(label, most=20)) for label in effect.level_labels]
        plot.update_layout(xaxis={"tickvals": places, "ticktext": names})
    else:
        plot.add_trace(line(effect.values, effect.risks, "Mean risk", BLUE))
    plot.update_layout(yaxis={"range": [0, top], "tickformat": ".0%"}, showlegend=False)
    return Chart(f"Effect of {effect.label}", plot, half=True)
