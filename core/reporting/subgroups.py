"""How a model does within subgroups, and at sites that it was trained without."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import (
    LEAST_EVENTS_IN_SUBGROUP,
    LEAST_IN_SUBGROUP,
    Evaluation,
    Subgroup,
)
from core.reporting.blocks import Block, Chart, Section, Table
from core.reporting.style import BLUE, GREY, error_bars, figure, line, row_labels
from core.training.results import SiteResult


def subgroup_figure(evaluation: Evaluation) -> go.Figure:
    known = [group for group in evaluation.subgroups if group.auc.known]
    labels = list(map(_name, known))
    return _forest(labels, [group.auc for group in known], overall=evaluation.auc.value)


def subgroup_table(title: str, evaluation: Evaluation) -> Table:
    rows = [
        {
            "Subgroup": _name(group),
            "Patients": f"{group.patients:,}",
            "Events": "–" if group.events is None else f"{group.events:,}",
            "AUC": group.auc.show(unknown="–"),
            "Observed / expected": group.observed_expected.show(unknown="–"),
        }
        for group in evaluation.subgroups
    ]
    caption = (
        f"Figures are withheld for fewer than {LEAST_IN_SUBGROUP} patients. An AUC needs "
        f"{LEAST_EVENTS_IN_SUBGROUP} with the event and {LEAST_EVENTS_IN_SUBGROUP} without."
    )
    return Table(title, pd.DataFrame(rows), caption)


def sites_section(sites: Sequence[SiteResult], headline: Estimate) -> Section:
    rows = [
        {
            "Site left out": site.site,
            "Patients": f"{site.patients:,}",
            "Events": f"{site.events:,}",
            "AUC": site.failure or site.auc.show(),
            "Observed / expected": f"{site.observed_expected:.2f}".replace("nan", "–"),
        }
        for site in sites
    ]
    caption = "The whole protocol was run again without each site, and tested on that site."
    blocks: list[Block] = [Table("Each site left out in turn", pd.DataFrame(rows), caption)]
    if known := [site for site in sites if site.auc.known]:
        plot = _forest([s.site for s in known], [s.auc for s in known], overall=headline.value)
        blocks.append(Chart("AUC at each site left out", plot, "The dashed line is the headline."))
    return Section("Sites", blocks)


def _name(group: Subgroup) -> str:
    return group.level if group.level.startswith(group.title) else f"{group.title}: {group.level}"


def _forest(labels: Sequence[str], aucs: Sequence[Estimate], *, overall: float) -> go.Figure:
    plot = figure("AUC, with its 95% interval", height=100 + 26 * len(labels))
    ends = [-0.6, len(labels) - 0.4]
    plot.add_trace(line([0.5, 0.5], ends, "", GREY, dash="dot"))
    plot.add_trace(line([overall, overall], ends, "", BLUE, dash="dash"))
    plot.add_scatter(
        x=[auc.value for auc in aucs],
        y=list(range(len(labels))),
        error_x=error_bars(aucs),
        text=[auc.show() for auc in aucs],
        mode="markers",
        marker={"color": BLUE, "size": 9, "symbol": "square"},
        hoverinfo="text",
        showlegend=False,
    )
    least = min(0.4, *(auc.low for auc in aucs))
    return plot.update_layout(xaxis={"range": [least - 0.02, 1.01]}, yaxis=row_labels(labels))
