"""A model checked on a local cohort, and several models side by side."""

import pandas as pd

from core.reporting.blocks import (
    Block,
    Chart,
    Metrics,
    Section,
    Table,
    Text,
    Topics,
    all_sections,
    show_p,
)
from core.reporting.differences import TITLE, differences_section
from core.reporting.evaluation import Sample, evaluation_topics
from core.reporting.roc import roc_figure
from core.reporting.summary import estimate_metric, verdict_text
from core.training.comparison import SideBySide, Standing
from core.training.validation import OutcomeValidation, Validation


def validation_sections(validation: Validation) -> list[Section]:
    sections = []
    for outcome in validation.outcomes:
        summary = validation_summary(validation, outcome)
        topics = evaluation_topics([Sample("", outcome.evaluation)], outcome.endpoint)
        title = f"Validation: {outcome.endpoint.label}"
        sections += [Section(title, summary.blocks), *all_sections(topics)]
    return [*sections, differences_section(validation.differences)]


def validation_topics(validation: Validation, outcome: OutcomeValidation) -> Topics:
    topics = evaluation_topics([Sample("", outcome.evaluation)], outcome.endpoint)
    return topics | {TITLE: lambda: [differences_section(validation.differences)]}


def validation_summary(validation: Validation, outcome: OutcomeValidation) -> Section:
    evaluation, calibration = outcome.evaluation, outcome.evaluation.calibration
    figures = [
        estimate_metric("AUC", evaluation.auc),
        estimate_metric("Observed / expected", calibration.observed_expected, "1 is right."),
        estimate_metric("Calibration slope", calibration.slope, "1 is right."),
        estimate_metric("Brier score", evaluation.brier, "Lower is better.", ".3f"),
    ]
    notes = validation_notes(validation, outcome)
    return Section(
        "", [verdict_text(outcome.verdict), Metrics(figures), Text(notes[0], "note", notes[1:])]
    )


def validation_notes(validation: Validation, outcome: OutcomeValidation) -> list[str]:
    evaluation, update = outcome.evaluation, outcome.update
    unusable = validation.patients - validation.unscored - evaluation.patients
    counts = (
        f"{validation.patients:,} patients = {evaluation.patients:,} evaluated "
        f'({evaluation.events:,} events of "{outcome.cohort_outcome}") + '
        f"{validation.unscored:,} who could not be scored + {unusable:,} with no usable outcome."
    )
    if validation.recalibrated:
        advice = (
            f"Recalibration refitted {update.refit}: the logit became {update.line.intercept:.2f} "
            f"+ {update.line.slope:.2f} × the old logit. Each patient's risk in these figures "
            "comes from a recalibration on the other nine tenths."
        )
    elif update.refit == "nothing":
        advice = "Vergouwe's closed test finds no need to recalibrate."
    else:
        advice = f"Vergouwe's closed test asks for the {update.refit} to be refitted."
    return [counts, advice, *validation.remarks]


def comparison_section(comparison: SideBySide) -> Section:
    blocks: list[Block] = [
        Text(
            f"{standing.model} learnt from {standing.trained_on:,} of these patients, so its "
            "figures flatter it. Compare on a test site or on later patients.",
            "warning",
        )
        for standing in comparison.standings
        if standing.trained_on
    ]
    caption = (
        f"The same {comparison.patients:,} patients, with {comparison.events:,} events "
        f"({comparison.endpoint.label}). Brackets hold 95% intervals. Gains and moves are against "
        "the first model, and the test is DeLong's."
    )
    curves = {standing.model: standing.roc for standing in comparison.standings}
    table = Table("Side by side", comparison_frame(comparison), caption)
    return Section("", [*blocks, table, Chart("ROC curves", roc_figure(curves), half=True)])


def comparison_frame(comparison: SideBySide) -> pd.DataFrame:
    columns = {s.model: _figures(s, is_first=not k) for k, s in enumerate(comparison.standings)}
    return pd.DataFrame(columns).fillna("–").rename_axis("Measure").reset_index()


def _figures(standing: Standing, *, is_first: bool) -> dict[str, str]:
    figures = {
        "AUC": standing.auc.show(),
        "Brier score": standing.brier.show(".3f"),
        "Observed / expected": standing.observed_expected.show(),
        "Patients at high risk": f"{standing.high:,}",
    }
    against_first = {
        "Gain in AUC": standing.difference.gain.show("+.2f"),
        "p": show_p(standing.difference.p),
        "Would move to high risk": f"{standing.moved_up:,}",
        "Would move to low risk": f"{standing.moved_down:,}",
    }
    return figures if is_first else figures | against_first
