"""A model's report, from whatever is known of it. It holds aggregates only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Endpoint
from core.cohorts.variable import Variable
from core.models.model import Head, Model, Spread
from core.reporting.blocks import Block, Chart, Section, Table, Text, all_sections
from core.reporting.clinic.patient import period
from core.reporting.cohort import table_one_section
from core.reporting.heatmap import grid_table
from core.reporting.limits import limits_section
from core.reporting.results import methods_section, result_topics
from core.reporting.summary import summary_section
from core.reporting.tripod import tripod_section
from core.reporting.validation import validation_sections
from core.training.development import at_test_site
from core.training.results import OutcomeResults, Results
from core.training.validation import Validation

_MOST_SITES = 4


@dataclass(frozen=True)
class Dossier:
    model: Model
    retired: bool
    lineage: dict[str, str]
    results: Results | None  # for a model trained here
    cohort: Cohort | None  # that it was trained on
    validation: Validation | None  # for a recalibrated one


def report_sections(dossier: Dossier) -> list[Section]:
    model, results = dossier.model, dossier.results
    if results:
        sections = _run_sections(results, dossier.cohort)
    elif dossier.validation:
        sections = validation_sections(dossier.validation)
    else:
        sections = [_unchecked_section(model)]
    if dossier.retired:
        retired = Text("This model is retired. It must not be used for patients.", "bad")
        sections[0] = replace(sections[0], blocks=[retired, *sections[0].blocks])
    return [
        *sections,
        _model_section(model, dossier.lineage),
        limits_section(model, results),
        tripod_section(model, results, recalibrated=dossier.validation is not None),
        *(_appendix(results) if results else []),
    ]


def _run_sections(results: Results, cohort: Cohort | None) -> list[Section]:
    """Every outcome's verdict, then the patients, then each outcome in full."""
    sections = [
        replace(summary_section(outcome), title=f"Verdict: {_event(outcome.endpoint)}")
        for outcome in results.outcomes
    ]
    if cohort:
        sections.append(_patients_section(cohort, results.settings.test_site))
    for outcome in results.outcomes:
        own = [methods_section(outcome), *all_sections(result_topics(outcome))]
        sections += [_about(section, outcome, results) for section in own]
    return sections


def _patients_section(cohort: Cohort, test_site: str | None) -> Section:
    """Table 1, by development and test site, or else by as many sites as fit on a page."""
    if test_site is None:
        return table_one_section(cohort, None if len(cohort.site_names) <= _MOST_SITES else {})
    tested = at_test_site(cohort, test_site)
    return table_one_section(cohort, {"Development": ~tested, "Test site": tested})


def _appendix(results: Results) -> list[Section]:
    return [
        _about(Section("Appendix: models compared", [grid_table(outcome.grid)]), outcome, results)
        for outcome in results.outcomes
        if outcome.grid
    ]


def _about(section: Section, outcome: OutcomeResults, results: Results) -> Section:
    """Of several outcomes, name this one in each title, so a figure saved alone still says."""
    if len(results.outcomes) == 1:
        return section
    endpoint = outcome.endpoint

    def named(title: str) -> str:
        return f"{title} ({endpoint.label})"

    blocks = [
        replace(block, title=named(block.title))
        if isinstance(block, Chart | Table) and endpoint.label not in block.title
        else block
        for block in section.blocks
    ]
    return Section(named(section.title), blocks)


def _unchecked_section(model: Model) -> Section:
    source = "in its publication" if model.protocol == "published" else "where it was trained"
    blocks: list[Block] = [
        Text(f"{head.endpoint.label.capitalize()}, {source}: {head.caution}", "bad")
        for head in model.heads
        if head.caution
    ]
    advice = (
        f"This model was not trained here, so its record holds no measure of how well it works. "
        f"Look for that {source}, and check it on your own patients, on the Validate page or with "
        "radrisk validate, before you rely on it."
    )
    return Section("Verdict", [*blocks, Text(advice, "warning")])


def _model_section(model: Model, lineage: dict[str, str]) -> Section:
    spreads: Sequence[Spread | None] = model.spreads or [None] * len(model.inputs)
    inputs = pd.DataFrame(map(_input_row, model.inputs, spreads))
    caption = f"Among the {model.patients:,} patients that it learnt from." if model.spreads else ""
    record = pd.DataFrame(lineage.items(), columns=["Item", "Value"])
    return Section(
        "The model",
        [
            Table("What it predicts", pd.DataFrame(map(_head_row, model.heads))),
            Table("Its inputs", inputs, caption),
            Table("Its record", record),
        ],
    )


def _head_row(head: Head) -> dict[str, str]:
    return {
        "The risk of": _event(head.endpoint),
        "High risk from": f"{head.threshold:.1%}",
        "Average risk": "–" if head.average_risk is None else f"{head.average_risk:.1%}",
    }


def _input_row(variable: Variable, spread: Spread | None) -> dict[str, str]:
    row = {"Input": variable.label, "Column": variable.name, "Unit": variable.unit}
    if not spread:
        return row
    shown = [variable.show(value) for value in (spread.typical, spread.low, spread.high)]
    return row | {
        "Typical": shown[0],
        "Range": " to ".join(shown[1:]) if variable.kind != "category" else "",
        "Unknown": f"{spread.missing:.0%}",
    }


def _event(endpoint: Endpoint) -> str:
    days = endpoint.horizon_days
    return f"{endpoint.label} within {period(days)}" if days else endpoint.label
