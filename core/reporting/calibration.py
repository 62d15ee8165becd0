"""Calibration plots and decision curves."""

import numpy as np
import plotly.graph_objects as go

from core.evaluation.calibration import CalibrationResults
from core.evaluation.evaluate import Evaluation
from core.reporting.roc import square_figure
from core.reporting.style import BLUE, GREY, VERMILION, band, colour, error_bars, figure, line


def calibration_figure(calibration: CalibrationResults) -> go.Figure:
    """The smoothed curve with its band, and a point for each band of predicted risk."""
    curve, bands = calibration.curve, calibration.bands
    reach = [0.2, *(max(b.predicted, b.observed.high) for b in bands)]
    reach += [curve.predicted[-1], curve.observed.max()] if curve else []
    plot = square_figure("Predicted risk", "Observed risk", top=min(1, 1.1 * np.nanmax(reach)))
    if curve:
        plot.add_trace(band(curve.predicted, curve.low, curve.high, BLUE))
        plot.add_trace(line(curve.predicted, curve.observed, "Smoothed", BLUE))
    return plot.add_scatter(
        x=[b.predicted for b in bands],
        y=[b.observed.value for b in bands],
        error_y=error_bars([b.observed for b in bands]),
        customdata=[b.patients for b in bands],
        name="Patients grouped by risk",
        mode="markers",
        marker={"color": VERMILION, "size": 8},
        hovertemplate="%{customdata:,} patients<br>predicted %{x}, observed %{y}<extra></extra>",
    )


def decision_figure(evaluation: Evaluation, *, action: str) -> go.Figure:
    """Net benefit by threshold, beside acting on everyone, on no one, and on each benchmark."""
    model, observed = evaluation.net_benefit, evaluation.calibration.observed.value
    thresholds = model.thresholds
    plot = figure("Risk at which one would act", "Net benefit per patient")
    plot.add_trace(band(thresholds, model.low, model.high, BLUE))
    plot.add_trace(line(thresholds, model.benefit, "This model", BLUE))
    for index, benchmark in enumerate(evaluation.benchmarks, 1):
        if benchmark.net_benefit:
            benefit = benchmark.net_benefit.benefit
            plot.add_trace(line(thresholds, benefit, benchmark.label, colour(index), dash="dash"))
    everyone = evaluation.net_benefit_of_all.benefit
    plot.add_trace(line(thresholds, everyone, f"{action} everyone", GREY))
    plot.add_trace(line(thresholds, 0 * thresholds, f"{action} no one", GREY, dash="dot"))
    in_use = thresholds[model.benefit != 0]
    last = max(2 * observed, in_use.max(initial=0) + 0.05)
    top = 1.15 * max(observed, 0.01)
    return plot.update_layout(
        xaxis={"range": [0, min(last, thresholds[-1])], "tickformat": ".0%"},
        yaxis={"range": [-0.15 * top, top], "hoverformat": ".3f"},
    )
