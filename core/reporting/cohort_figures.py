"""Figures of a cohort, drawn from aggregates: distributions, missing values and correlations."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from core.evaluation.summaries import Correlations, Distribution, MissingMap
from core.reporting.blocks import Chart
from core.reporting.style import DIVERGING, GREY, VERMILION, colour, figure, row_labels, tint
from core.text import for_plotly

_MOST_MISSING_ROWS = 40
_MOST_WITH_NUMBERS = 14


def distribution_chart(distribution: Distribution) -> Chart:
    plot = figure("", "Patients", height=270).update_layout(
        barmode="stack", showlegend=len(distribution.counts) > 1, legend_traceorder="normal"
    )
    edges = distribution.edges
    bars: dict[str, Any]
    if edges is None:
        bars = {"hovertext": [for_plotly(level) for level in distribution.levels]}
        plot.update_xaxes(_column_labels(distribution.levels))
    else:
        bars = {
            "x": (edges[:-1] + edges[1:]) / 2,
            "width": 0.94 * np.diff(edges),
            "hovertext": [f"{low:g} to under {high:g}" for low, high in pairwise(edges)],
        }
    for index, (name, counts) in enumerate(distribution.counts.items()):
        plot.add_bar(
            y=counts,
            name=for_plotly(name),
            marker_color=colour(index),
            hovertemplate="%{hovertext}: %{y:,}",
            **bars,
        )
    caption = f"Unknown for {distribution.unknown:,}." if distribution.unknown else ""
    return Chart(distribution.title, plot, caption, half=True)


def missing_chart(missing: MissingMap) -> Chart:
    shown = slice(_MOST_MISSING_ROWS)
    titles, shares = missing.titles[shown], missing.shares[shown]
    plot = figure("Patients, in the order of the file", height=120 + 22 * len(titles))
    plot.add_heatmap(
        x=missing.edges,
        z=missing.block_shares[shown].round(3),
        zmin=0,
        zmax=1,
        ygap=2,
        colorscale=[tint(GREY, 0.12), VERMILION],
        colorbar={"tickformat": ".0%", "thickness": 12, "dtick": 0.5},
        hovertemplate="%{z:.0%} missing<extra></extra>",
    )
    labels = [f"{title}: {share:.1%}" for title, share in zip(titles, shares, strict=True)]
    plot.update_yaxes(row_labels(labels)).update_xaxes(showgrid=False)
    caption = (
        f"{missing.complete_patients:,} of {missing.edges[-1]:,} patients have every value, and "
        f"{missing.complete_characteristics:,} columns are complete."
    )
    if hidden := len(missing.titles) - len(titles):
        caption += f" {hidden:,} more columns, with no more missing than these, are not shown."
    return Chart("Missing values", plot, caption)


def correlation_chart(correlations: Correlations) -> Chart:
    size = len(correlations.titles)
    plot = figure(height=max(460, 200 + 18 * size))
    plot.add_heatmap(
        z=correlations.rho.round(2),
        zmin=-1,
        zmax=1,
        xgap=1,
        ygap=1,
        colorscale=DIVERGING,
        colorbar={"thickness": 12},
        texttemplate="%{z:.2f}" if size <= _MOST_WITH_NUMBERS else "",
        hovertemplate="%{x}<br>%{y}<br>%{z:.2f}<extra></extra>",
        hoverongaps=False,
    )
    plot.update_xaxes(_column_labels(correlations.titles), tickangle=-40)
    plot.update_yaxes(row_labels(correlations.titles))
    caption = (
        "The correlation of ranks (Spearman's), over the patients known for both. Categories with "
        "three or more unordered levels have none."
    )
    return Chart("Correlations", plot, caption)


def _column_labels(labels: Sequence[str]) -> dict[str, Any]:
    return row_labels(labels) | {"range": [-0.5, len(labels) - 0.5]}
