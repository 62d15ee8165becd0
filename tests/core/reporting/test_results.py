from dataclasses import replace

import numpy as np

from core.evaluation.estimate import UNKNOWN, Estimate
from core.reporting.blocks import Chart, Table, all_sections
from core.reporting.explanation import explanation_section
from core.reporting.results import result_topics
from core.reporting.summary import summary_section
from core.training.findings import Effect
from core.training.results import SiteResult
from tests import samples


def lucky_outcome():
    """Its held-out AUC stands 0.1 above the corrected one."""
    outcome = samples.trained().results.outcomes[0]
    headline = outcome.internal.auc.map(lambda auc: auc - 0.1)
    return replace(outcome, headline=headline, paper_auc=outcome.internal.auc)


def titled(outcome):
    blocks = [block for section in all_sections(result_topics(outcome)) for block in section.blocks]
    return {block.title: block for block in blocks if isinstance(block, Chart | Table)}


def test_the_verdict_comes_first_then_the_corrected_auc_then_the_papers():
    outcome = lucky_outcome()
    verdict, figures, _ = summary_section(outcome).blocks
    assert verdict.text == outcome.verdict.sentences[0]
    corrected, papers, tested, gain = figures.items
    assert (corrected.label, corrected.value) == ("AUC, corrected", f"{outcome.headline.value:.2f}")
    assert papers.value == f"{outcome.paper_auc.value:.2f}"
    assert "Not corrected" in papers.note
    assert tested.value == f"{outcome.external.auc.value:.2f}"
    expected = outcome.internal.benchmarks[0].gain.value - 0.1
    assert gain.value == f"{expected:+.3f}".replace("-", "−")


def test_the_uncorrected_auc_is_never_shown_without_saying_so():
    outcome = lucky_outcome()
    blocks = titled(outcome)
    measures = blocks["Measures of discrimination"].frame.set_index("Measure")["Development"]
    assert measures["AUC"] == outcome.headline.show(".3f")
    assert measures["AUC before correction"] == outcome.internal.auc.show(".3f")
    legend = [trace.name for trace in blocks["ROC curve: development"].figure.data]
    assert f"This model, uncorrected: {outcome.internal.auc.show()}" in legend
    assert "0.100 has been taken off" in blocks["Gain over simpler models"].caption


def test_sites_left_out_are_listed_with_the_reason_for_a_failure():
    sites = (
        SiteResult("North", 90, 30, Estimate(0.7, 0.6, 0.8), 1.1),
        SiteResult("South", 9, 1, UNKNOWN, np.nan, "too few events"),
    )
    table = titled(replace(lucky_outcome(), sites_left_out=sites))["Each site left out in turn"]
    assert table.frame.to_numpy().tolist() == [
        ["North", "90", "30", "0.70 (0.60 to 0.80)", "1.10"],
        ["South", "9", "1", "too few events", "–"],
    ]


def test_effects_are_ranked_by_how_far_they_move_the_risk():
    age = Effect("Age", "years", np.array([50.0, 80.0]), (), np.array([0.3, 0.35]))
    nodes = Effect("N stage", "", np.array([0.0, 2.0]), ("N0", "N2"), np.array([0.5, 0.2]))
    warning, chart, table = explanation_section((), [age, nodes], ["N2 is below N0"]).blocks
    assert warning.points == ["N2 is below N0"]
    assert table.frame.to_numpy().tolist() == [
        ["N stage", "20% at N2", "50% at N0"],
        ["Age", "30% at 50 years", "35% at 80 years"],
    ]
    assert chart.figure.layout.yaxis.range == chart.figure.layout.yaxis2.range
