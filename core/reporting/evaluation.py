"""An evaluation as figures and tables, topic by topic, with sets of patients side by side."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import pandas as pd

from core.cohorts.outcome import Endpoint
from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import HIGH, Evaluation
from core.evaluation.verdict import fair_gain, selection_luck
from core.reporting.blocks import Block, Chart, Section, Table, Text, Topics, show_p
from core.reporting.calibration import calibration_figure, decision_figure
from core.reporting.roc import roc_figure
from core.reporting.style import HIGH_RISK, LOW_RISK
from core.reporting.subgroups import subgroup_figure, subgroup_table
from core.reporting.survival import survival_charts


@dataclass(frozen=True)
class Sample:
    """One set of patients on which a model was evaluated."""

    label: str
    evaluation: Evaluation
    headline: Estimate | None = None  # the corrected AUC, if the model was chosen on these patients

    def title(self, subject: str) -> str:
        return f"{subject}: {self.label.lower()}" if self.label else subject

    @property
    def luck(self) -> float:
        return selection_luck(self.headline, self.evaluation) if self.headline else 0.0


def evaluation_topics(samples: Sequence[Sample], endpoint: Endpoint) -> Topics:
    topics: Topics = {
        "Discrimination": lambda: [_discrimination(samples)],
        "Risk groups": lambda: [_risk_groups(samples, endpoint)],
        "Calibration": lambda: [_calibration(samples, endpoint)],
    }
    if any(sample.evaluation.subgroups for sample in samples):
        topics["Subgroups"] = lambda: [_subgroups(samples)]
    return topics


def _discrimination(samples: Sequence[Sample]) -> Section:
    blocks: list[Block] = [
        Text(
            sample.title("Follow-up is too short")
            + ". Nobody was followed as far as the horizon, so risks at it cannot be checked.",
            "warning",
        )
        for sample in samples
        if sample.evaluation.patients and not sample.evaluation.followed
    ]
    blocks += [_roc_chart(sample) for sample in samples if sample.evaluation.auc.known]
    chosen_here = any(sample.headline for sample in samples)
    blocks.append(
        _measures(
            "Measures of discrimination",
            samples,
            {
                "Patients": lambda s: f"{s.evaluation.patients:,}",
                "Events": lambda s: f"{s.evaluation.events:,}",
                "Died first, without the event": lambda s: _count(s.evaluation.competing),
                "Censored before the horizon": lambda s: _count(s.evaluation.censored),
                "AUC": lambda s: _show(s.headline or s.evaluation.auc, ".3f"),
                "AUC before correction": lambda s: (
                    _show(s.evaluation.auc, ".3f") if s.headline else ""
                ),
                "Harrell's C": lambda s: _show(s.evaluation.harrell_c, ".3f"),
                "Uno's C": lambda s: _show(s.evaluation.uno_c, ".3f"),
            },
            _intervals(samples)
            + " In development, only the AUC is corrected for the choices made in training."
            * chosen_here,
            half=len(samples) == 1,
        )
    )
    if any(sample.evaluation.benchmarks for sample in samples):
        blocks.append(_benchmark_table(samples))
    return Section("Discrimination", blocks)


def _roc_chart(sample: Sample) -> Chart:
    evaluation = sample.evaluation
    name = "This model, uncorrected" if sample.headline else "This model"
    curves = {f"{name}: {evaluation.auc.show()}": evaluation.roc} | {
        f"{benchmark.label}: {benchmark.auc.show()}": benchmark.roc
        for benchmark in evaluation.benchmarks
        if benchmark.auc.known
    }
    caption = "The legend gives each AUC with DeLong's 95% interval."
    if sample.headline:
        caption += f" Corrected for the choices made, this model's is {sample.headline.show()}."
    plot = roc_figure(curves, height=380 + 20 * len(curves))
    return Chart(sample.title("ROC curve"), plot, caption, half=True)


def _benchmark_table(samples: Sequence[Sample]) -> Table:
    rows = []
    for sample in samples:
        for benchmark in sample.evaluation.benchmarks:
            gain = fair_gain(benchmark, luck=sample.luck)
            rows.append(
                {
                    "Benchmark": sample.title(benchmark.label),
                    "Patients": f"{benchmark.patients:,}",
                    "Its AUC": _show(benchmark.auc, ".3f"),
                    "Its Brier score": _show(benchmark.brier, ".3f"),
                    "This model's gain in AUC": _show(gain, "+.3f"),
                    "p": show_p(gain.p),
                }
            )
    caption = "DeLong's paired test. A benchmark that ranks worse than chance counts as chance."
    if luck := max(sample.luck for sample in samples):
        caption += f" In development, {luck:.3f} has been taken off each gain for selection luck."
    return Table("Gain over simpler models", pd.DataFrame(rows), caption)


def _risk_groups(samples: Sequence[Sample], endpoint: Endpoint) -> Section:
    threshold = samples[0].evaluation.classification.threshold
    blocks: list[Block] = [Text(f"High risk means a predicted risk of {threshold:.1%} or more.")]
    charts = [
        [
            replace(chart, title=sample.title(chart.title), half=True)
            for chart in survival_charts(
                groups,
                endpoint,
                colours=[HIGH_RISK if g.label == HIGH else LOW_RISK for g in groups.groups],
            )
        ]
        for sample in samples
        if (groups := sample.evaluation.risk_groups)
    ]
    blocks += [chart for row in zip_longest(*charts) for chart in row if chart]
    chosen_here = any(sample.headline for sample in samples)
    blocks.append(
        _measures(
            "Classification at the threshold",
            samples,
            {
                "High-risk patients": lambda s: (
                    f"{s.evaluation.classification.high_risk:,} of {s.evaluation.patients:,}"
                ),
                "Sensitivity": lambda s: _show(s.evaluation.classification.sensitivity),
                "Specificity": lambda s: _show(s.evaluation.classification.specificity),
                "Positive predictive value": lambda s: _show(s.evaluation.classification.ppv),
                "Negative predictive value": lambda s: _show(s.evaluation.classification.npv),
                "Balanced accuracy": lambda s: _show(s.evaluation.classification.balanced_accuracy),
                "F1": lambda s: _show(s.evaluation.classification.f1),
            },
            _intervals(samples)
            + (
                " The threshold was chosen on the development patients, which flatters their "
                "figures and the gap between their curves."
            )
            * chosen_here,
            half=sum(map(len, charts)) % 2 == 1,
        )
    )
    return Section("Risk groups", blocks)


def _calibration(samples: Sequence[Sample], endpoint: Endpoint) -> Section:
    known = [sample for sample in samples if sample.evaluation.calibration.observed.known]
    curves = [
        Chart(
            sample.title("Calibration"),
            calibration_figure(sample.evaluation.calibration),
            "On the diagonal, risks can be taken at face value. Above it, they are too low.",
            half=True,
        )
        for sample in known
    ]
    table = _measures(
        "Measures of calibration",
        samples,
        {
            "Observed risk": lambda s: _show(s.evaluation.calibration.observed, ".1%"),
            "Mean predicted risk": lambda s: _number(s.evaluation.calibration.expected, ".1%"),
            "Observed / expected": lambda s: _show(s.evaluation.calibration.observed_expected),
            "Intercept": lambda s: _show(s.evaluation.calibration.intercept),
            "Slope": lambda s: _show(s.evaluation.calibration.slope),
            "Slope by Cox regression": lambda s: _show(s.evaluation.cox_slope),
            "Mean gap from the curve (ICI)": lambda s: (
                f"{curve.ici:.3f}" if (curve := s.evaluation.calibration.curve) else ""
            ),
            "Brier score": lambda s: _show(s.evaluation.brier, ".3f"),
        },
        "Ideal risks have a ratio and a slope of 1, and an intercept of 0. A slope below 1 means "
        "that they are too extreme."
        + " Risks were calibrated on the development patients, so only another site can test this."
        * any(sample.headline for sample in samples),
        half=len(samples) == 1,
    )
    action = "Act on" if endpoint.kind == "pneumonitis" else "Scan"
    decisions = [
        Chart(
            sample.title("Decision curve"),
            decision_figure(sample.evaluation, action=action),
            "The model helps at those thresholds where its line is the highest.",
            half=True,
        )
        for sample in known
    ]
    return Section("Calibration and net benefit", [*curves, table, *decisions])


def _subgroups(samples: Sequence[Sample]) -> Section:
    shown = [sample for sample in samples if sample.evaluation.subgroups]
    charts = [
        Chart(
            sample.title("AUC by subgroup"),
            subgroup_figure(sample.evaluation),
            "The dashed line is the AUC in all of them"
            + (". None is corrected for selection." if sample.headline else "."),
            half=True,
        )
        for sample in shown
        if any(subgroup.auc.known for subgroup in sample.evaluation.subgroups)
    ]
    tables = [subgroup_table(sample.title("Subgroups"), sample.evaluation) for sample in shown]
    advice = Text(
        "Among this many subgroups, one will often stand out by chance. Within a stage the AUC is "
        "usually lower, since stage can no longer help.",
        "note",
    )
    return Section("Subgroups", [advice, *charts, *tables])


def _measures(
    title: str,
    samples: Sequence[Sample],
    rows: Mapping[str, Callable[[Sample], str]],
    caption: str,
    *,
    half: bool,
) -> Table:
    """A column for each sample. A row that none of them has is left out."""
    cells = {name: [read(sample) for sample in samples] for name, read in rows.items()}
    frame = pd.DataFrame(
        [[name, *(cell or "–" for cell in row)] for name, row in cells.items() if any(row)],
        columns=["Measure", *(sample.label or "Value" for sample in samples)],
    )
    return Table(title, frame, caption, half)


def _intervals(samples: Sequence[Sample]) -> str:
    censored = any(sample.evaluation.censored for sample in samples)
    return "With 95% intervals, allowing for censoring." if censored else "With 95% intervals."


def _show(estimate: Estimate, form: str = ".2f") -> str:
    return estimate.show(form, unknown="")


def _number(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)


def _count(patients: int) -> str:
    return f"{patients:,}" if patients else ""
