"""Chen's tables and figures, for the user's own data."""

import pandas as pd

from core.reporting.blocks import Block, Chart, Metrics, Section, Table, Text, show_p
from core.reporting.network_figures import choices_figure, diagram, growth_figure, history_figure
from core.reporting.roc import roc_figure
from core.reporting.summary import estimate_metric
from core.training.network.results import (
    CrossValidation,
    Exclusions,
    Fills,
    NetworkResults,
    Performance,
)


def network_sections(results: NetworkResults) -> list[Section]:
    return [
        Section("How well the search predicts (Algorithm A)", _cross_validation(results)),
        Section("The stored network (Algorithm B)", _stored_network(results)),
        Section(
            "What each input adds",
            [*_exclusions(results.exclusions), _fills(results.fills)],
        ),
    ]


def _cross_validation(results: NetworkResults) -> list[Block]:
    only_dose = results.dose_features == results.features
    variants = {"Dose alone" if only_dose else "All variables": results.all_variables}
    gain = []
    if results.dose_alone:
        variants["Dose alone"] = results.dose_alone.cross_validation
        difference = results.dose_alone.gain
        note = f"DeLong's paired test, p: {show_p(difference.p)}."
        gain = [estimate_metric("Gain over the dose-only network", difference.gain, note, "+.2f")]
    areas = [estimate_metric(f"AUC, {name.lower()}", one.auc) for name, one in variants.items()]
    curves = [
        Chart(
            f"ROC curves, {name.lower()} (Chen's Figure {number})",
            roc_figure({f"{part} ({p.auc:.2f})": p.roc for part, p in _parts(variant).items()}),
            half=True,
        )
        for (name, variant), number in zip(variants.items(), (2, 4), strict=False)
    ]
    return [
        Metrics([*areas, *gain]),
        _performance_table(variants),
        *curves,
        Chart(
            "Early stopping of one network (Chen's Figure 3)",
            history_figure(results.history),
            "The first network of the first fold. The weights at the dot were kept.",
            half=True,
        ),
        Chart(
            "How often each input was chosen",
            choices_figure(results.all_variables.choices, results.inputs, results.folds),
            "Each fold searches afresh. Closely correlated dose variables stand in for each other, "
            "so an input that few folds chose is not a finding.",
            half=True,
        ),
    ]


def _parts(variant: CrossValidation) -> dict[str, Performance]:
    return {
        "Cross-validation": variant.held_out,
        "Training: construction": variant.construction,
        "Training: validation": variant.validation,
    }


def _performance_table(variants: dict[str, CrossValidation]) -> Table:
    rows = [
        (name, part, *(f"{figure:.2f}" for figure in (p.auc, p.sensitivity, p.specificity)))
        for name, variant in variants.items()
        for part, p in _parts(variant).items()
    ]
    return Table(
        "Performance (Chen's Table I)",
        pd.DataFrame(rows, columns=["Inputs", "Patients", "AUC", "Sensitivity", "Specificity"]),
        "Only cross-validation tests patients whom the search never saw. Sensitivity and "
        "specificity are at each curve's own Youden point, which flatters them a little.",
    )


def _stored_network(results: NetworkResults) -> list[Block]:
    steps = [
        (
            number,
            change.move.capitalize(),
            " for ".join((*change.added, *change.removed)),
            f"{change.error:.4f}",
        )
        for number, change in enumerate(results.growth, 1)
    ]
    blank = [""] * (len(results.inputs) - 1)
    architecture = {
        "Input": results.inputs,
        "Hidden nodes": [str(results.growth[-1].hidden), *blank],
        "Output nodes": ["1", *blank],
    }
    return [
        Chart(
            "The network",
            diagram(results.example, results.inputs),
            f"One of the {results.folds} networks that are averaged. A line's width is its weight "
            "on standardised inputs; where there is no line, the weight is 0.",
            half=True,
        ),
        Table("Architecture (Chen's Table II)", pd.DataFrame(architecture), half=True),
        Chart(
            "Growth of the network (Chen's Figure 5)",
            growth_figure(results.growth),
            "The error is the construction plus the validation mean squared error.",
            half=True,
        ),
        Table(
            "Steps taken",
            pd.DataFrame(steps, columns=["Step", "Move", "Input", "Error"]),
            half=True,
        ),
    ]


def _exclusions(exclusions: Exclusions) -> list[Block]:
    rows = [
        (row.label, f"{row.auc:.2f}", row.loss.gain.show(), show_p(row.loss.p))
        for row in exclusions.inputs
    ]
    frame = pd.DataFrame(
        [("None", f"{exclusions.auc:.2f}", "", ""), *rows],
        columns=["Input left out", "AUC", "Loss of AUC (95% interval)", "p"],
    )
    return [
        Text(
            "These figures reuse inputs that were chosen on all patients, so the AUCs are too high "
            "and the p-values too small. Use them to rank the inputs, and quote Algorithm A's AUC.",
            "warning",
        ),
        Table(
            "Each input left out in turn (Chen's Table III)",
            frame,
            "The stored architecture, retrained in each fold. The test is DeLong's paired test; "
            "the paper used ROCKIT's binormal test.",
        ),
    ]


def _fills(fills: Fills | None) -> Text:
    if fills is None:
        return Text("Missing values: no patient lacked an input that their fold's networks use.")
    return Text(
        f"Missing values: {fills.patients:,} patients lacked an input that their fold's networks "
        f"use. Over {fills.count:,} random fills within the observed range, the cross-validated "
        f"AUC was {fills.mean:.3f} (SD {fills.sd:.3f}), from {fills.low:.3f} to {fills.high:.3f}."
    )
