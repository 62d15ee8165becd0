"""Kaplan-Meier and cumulative incidence figures, for any number of groups."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.cohorts.outcome import Endpoint
from core.evaluation.survival import DAYS_IN_MONTH, GroupComparison
from core.reporting.blocks import Chart, show_p
from core.reporting.style import GREY, PALETTE, band, figure, line
from core.text import for_plotly

_PLOT_HEIGHT, _ROW_HEIGHT, _AXIS_HEIGHT = 300, 20, 50
_MOST_BANDS = 4


def survival_charts(
    comparison: GroupComparison, endpoint: Endpoint, *, colours: Sequence[str] = PALETTE
) -> list[Chart]:
    """Kaplan-Meier curves, after the cumulative incidence where there are competing deaths."""
    tests = [_test("Log-rank", comparison.logrank_p)]
    if comparison.hazard_ratio.known:
        first, second = (group.label for group in comparison.groups)
        name = "Cause-specific hazard ratio" if comparison.competing else "Hazard ratio"
        tests.append(f"{name}, {second} to {first}: {comparison.hazard_ratio.show()}.")
    if not math.isnan(comparison.median_follow_up_days):
        months = comparison.median_follow_up_days / DAYS_IN_MONTH
        tests.append(f"Median follow-up {months:.0f} months.")
    if comparison.competing:
        tests.append(
            f"Deaths without {endpoint.label} count as censored here, so these curves overstate it."
        )
    legend = (
        "Ticks mark censoring, and any dotted line the horizon. The legend counts events over all "
        "of follow-up."
    )
    if len(comparison.groups) <= _MOST_BANDS:
        legend = f"Bands are 95% intervals. {legend}"
    kaplan_meier = Chart(
        f"Kaplan-Meier curves for {endpoint.label}",
        survival_figure(comparison, "Free of the event", colours=colours),
        " ".join(filter(None, [*tests, legend])),
    )
    if not comparison.competing:
        return [kaplan_meier]
    gray = _test("Gray's test", comparison.gray_p)
    incidence = Chart(
        f"Cumulative incidence of {endpoint.label}",
        survival_figure(comparison, "Had the event", incidence=True, colours=colours),
        f"Aalen-Johansen, with death as a competing event. {gray} {legend}",
    )
    return [incidence, kaplan_meier]


def survival_figure(
    comparison: GroupComparison,
    y_title: str,
    *,
    incidence: bool = False,
    colours: Sequence[str] = PALETTE,
) -> go.Figure:
    """Curves with confidence bands, censoring marks, the horizon and numbers at risk."""
    groups = comparison.groups
    table_height = _ROW_HEIGHT * (len(groups) + 1)
    inner_height = _PLOT_HEIGHT + _AXIS_HEIGHT + table_height
    plot = figure("Months", y_title, height=inner_height + 40)
    months, ticks = comparison.days / DAYS_IN_MONTH, comparison.tick_days / DAYS_IN_MONTH
    for row, group in enumerate(groups):
        colour = colours[row % len(colours)]
        curve = group.incidence if incidence else group.survival
        name = f"{group.label} (events: {group.events:,} of {group.patients:,})"
        dash = "solid" if row < len(colours) else "dash"
        traces = [
            line(months, curve.estimate, name, colour, dash=dash, steps=True),
            go.Scatter(
                x=months[group.censored],
                y=curve.estimate[group.censored],
                mode="markers",
                marker={"symbol": "line-ns-open", "size": 7, "color": colour},
                hoverinfo="skip",
                showlegend=False,
            ),
        ]
        if len(groups) <= _MOST_BANDS:
            traces.insert(0, band(months, curve.low, curve.high, colour, steps=True))
        plot.add_traces([trace.update(legendgroup=str(row)) for trace in traces])
        plot.add_scatter(
            x=ticks,
            y=np.full(len(ticks), row + 1),
            text=[f"{count:,}" for count in group.at_risk],
            mode="text",
            textfont={"color": colour},
            yaxis="y2",
            cliponaxis=False,
            hoverinfo="skip",
            showlegend=False,
        )
    if comparison.horizon_days and comparison.horizon_days <= comparison.days[-1]:
        plot.add_trace(
            line([comparison.horizon_days / DAYS_IN_MONTH] * 2, [0, 1], "", GREY, dash="dot")
        )
    return plot.update_layout(
        xaxis={
            "tickvals": ticks,
            "ticktext": [f"{tick:.3g}" for tick in ticks],
            "range": [-0.03 * months[-1], 1.02 * months[-1]],
            "hoverformat": ".1f",
        },
        yaxis={
            "domain": [1 - _PLOT_HEIGHT / inner_height, 1],
            "range": [0, 1.02],
            "tickformat": ".0%",
        },
        yaxis2={
            "domain": [0, table_height / inner_height],
            "range": [len(groups) + 0.5, -0.5],
            "tickvals": list(range(len(groups) + 1)),
            "ticktext": ["<b>At risk</b>", *(for_plotly(group.label) for group in groups)],
            "ticklabelstandoff": 12,
            "automargin": True,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )


def _test(name: str, p: float) -> str:
    if math.isnan(p):
        return ""
    shown = show_p(p)
    return f"{name} p < {shown[1:]}." if shown.startswith("<") else f"{name} p = {shown}."
