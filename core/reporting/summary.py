"""What comes first on a page or in a report: the verdict, then the key figures."""

from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import MEAN_DOSE_ALONE, STAGE_ALONE, Evaluation
from core.evaluation.verdict import Level, Verdict, fair_gain, selection_luck
from core.reporting.blocks import Metric, Metrics, Section, Text, Tone
from core.training.results import OutcomeResults

_TONES: dict[Level, Tone] = {"useful": "good", "caution": "warning", "unreliable": "bad"}


def verdict_text(verdict: Verdict) -> Text:
    return Text(verdict.sentences[0], _TONES[verdict.level], verdict.sentences[1:])


def summary_section(outcome: OutcomeResults) -> Section:
    """The corrected AUC leads. The paper's own figure follows it, and says what it is."""
    figures = [estimate_metric("AUC, corrected", outcome.headline, "Development patients.")]
    if outcome.paper_auc:
        note = "Not corrected, so it flatters."
        figures.append(estimate_metric("AUC, the paper's way", outcome.paper_auc, note))
    if outcome.external:
        note = f"{outcome.external.patients:,} patients."
        figures.append(estimate_metric("AUC at the test site", outcome.external.auc, note))
    figures += _gains(outcome.internal, luck=selection_luck(outcome.headline, outcome.internal))
    final = Text(f"Final model: {outcome.description.rstrip('.')}.", "note")
    return Section("", [verdict_text(outcome.verdict), Metrics(figures), final])


def estimate_metric(label: str, estimate: Estimate, note: str = "", form: str = ".2f") -> Metric:
    if not estimate.known:
        return Metric(label, "–", "There are too few patients to say.")
    value, interval = estimate.show(form).rstrip(")").split(" (")
    return Metric(label, value, f"95% interval {interval}. {note}".strip())


def _gains(evaluation: Evaluation, *, luck: float) -> list[Metric]:
    return [
        estimate_metric(
            f"Gain over {benchmark.label.lower()}",
            fair_gain(benchmark, luck=luck),
            "Development patients.",
            "+.3f",
        )
        for benchmark in evaluation.benchmarks
        if benchmark.label in (STAGE_ALONE, MEAN_DOSE_ALONE)
    ]
