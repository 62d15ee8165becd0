"""One outcome of a run, topic by topic. The Results page and the report both show these."""

import pandas as pd

from core.reporting.blocks import Block, Section, Table, Text, Topics
from core.reporting.evaluation import Sample, evaluation_topics
from core.reporting.explanation import explanation_section
from core.reporting.heatmap import best_cell, cell_block, heatmap_chart
from core.reporting.network import network_sections
from core.reporting.subgroups import sites_section
from core.training.findings import Grid
from core.training.results import OutcomeResults

HEATMAP = "Heatmap"


def result_topics(outcome: OutcomeResults) -> Topics:
    samples = [Sample("Development", outcome.internal, outcome.headline)]
    if outcome.external:
        samples.append(Sample("Test site", outcome.external))
    topics: Topics = {}
    if grid := outcome.grid:
        topics[HEATMAP] = lambda: [_grid_section(grid)]
    if network := outcome.network:
        topics["Network"] = lambda: network_sections(network)
    topics |= evaluation_topics(samples, outcome.endpoint)
    if outcome.sites_left_out:
        topics["Sites"] = lambda: [sites_section(outcome.sites_left_out, outcome.headline)]
    topics["Drivers"] = lambda: [
        explanation_section(outcome.importance, outcome.effects, outcome.oddities)
    ]
    return topics


def methods_section(outcome: OutcomeResults) -> Section:
    """What the run did, and to whom."""
    flow = pd.DataFrame(
        [(step, f"{count:,}") for step, count in outcome.flow], columns=["Step", "Patients"]
    )
    blocks: list[Block] = [
        Text(" ".join([*outcome.methods, _statistics(outcome)])),
        Text(outcome.sample_size.sentence, "plain" if outcome.sample_size.enough else "warning"),
        Table("Patient flow", flow),
    ]
    return Section("Methods and patient flow", blocks)


def _grid_section(grid: Grid) -> Section:
    return Section("Models compared", [heatmap_chart(grid), cell_block(grid, best_cell(grid))])


def _statistics(outcome: OutcomeResults) -> str:
    internal = outcome.internal
    sentences = ["Uncorrected AUCs have DeLong's 95% intervals."]
    if internal.benchmarks:
        names = "; ".join(benchmark.label.lower() for benchmark in internal.benchmarks)
        sentences.append(f"The model was compared, by DeLong's paired test, with: {names}.")
    sentences.append(
        "Calibration was assessed by the ratio of observed to expected events, the intercept, the "
        "slope and a smoothed curve, and clinical value by net benefit."
    )
    if groups := internal.risk_groups:
        sentences.append(
            "Risk groups were compared by Kaplan-Meier curves, the log-rank test and Cox regression"
            + (", and by cumulative incidence with Gray's test." if groups.competing else ".")
        )
    return " ".join(sentences)
