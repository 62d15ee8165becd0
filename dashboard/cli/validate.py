"""`radrisk validate`, `recalibrate` and `compare`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from core.errors import InputError
from core.workflows.access import COMMAND_LINE
from dashboard.cli.models import ModelName, exact_version
from dashboard.cli.output import AsJson, show, show_json, show_table

if TYPE_CHECKING:
    from core.training.validation import OutcomeValidation, Validation
    from core.workflows.validation import LocalData

CohortName = Annotated[str, Argument(help="The local cohort.")]
Site = Annotated[str | None, Option(metavar="VALUE", help="Use this site's patients alone.")]
OutcomeName = Annotated[
    str | None, Option(metavar="NAME", help="The cohort's outcome that the model predicts.")
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="INPUT=COLUMN", help="The cohort's name for an input; repeatable."),
]

app = Typer()


@app.command("validate")
def validate(
    model: ModelName,
    cohort: CohortName,
    site: Site = None,
    outcome: OutcomeName = None,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Check a model on a local cohort."""
    from core.workflows.validation import validate_model

    found = validate_model(COMMAND_LINE, model, _data(cohort, site, outcome, columns))
    show_json({"model": model, **_as_json(found)}) if as_json else _show(found)


@app.command("recalibrate")
def recalibrate(
    model: ModelName,
    cohort: CohortName,
    site: Site = None,
    outcome: OutcomeName = None,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Make a new version of a model, with its risks set right for a local cohort."""
    from core.workflows.validation import recalibrate_model

    made = recalibrate_model(COMMAND_LINE, model, _data(cohort, site, outcome, columns))
    if as_json:
        show_json({"model": made.record.label, **_as_json(made.validation)})
    else:
        show(f"Made {made.record.label}, a candidate.")
        _show(made.validation)


@app.command("compare")
def compare(
    models: Annotated[list[str], Argument(help="Two or more models; the first is the baseline.")],
    cohort: Annotated[str, Option(metavar="NAME", help="The patients to compare them on.")],
    site: Site = None,
    outcome: OutcomeName = None,
    as_json: AsJson = False,
) -> None:
    """Compare models side by side on the same patients."""
    from core.reporting.blocks import Table, Text
    from core.reporting.validation import comparison_section
    from core.workflows.validation import compare_models

    labels = list(map(exact_version, models))
    comparison = compare_models(COMMAND_LINE, labels, _data(cohort, site, outcome, None))
    if as_json:
        show_json(comparison)
        return
    if comparison.simulated:
        show("Simulated data: not for real patients.")
    for block in comparison_section(comparison).blocks:
        if isinstance(block, Text):
            show(block.text)
        elif isinstance(block, Table):
            show_table(list(block.frame), block.frame.to_numpy().tolist())
            show(block.caption)


def _data(
    cohort: str, site: str | None, outcome: str | None, pairs: list[str] | None
) -> "LocalData":
    from core.workflows.validation import LocalData

    columns = {}
    for pair in pairs or []:
        name, equals, column = pair.partition("=")
        if not equals:
            raise InputError(f'"{pair}" is not INPUT=COLUMN. For example: --column gtv=GTV_cc')
        columns[name.strip()] = column.strip() or None
    return LocalData(cohort, site, outcome, columns)


def _show(validation: "Validation") -> None:
    from core.reporting.validation import validation_notes

    if validation.simulated:
        show("Simulated data: not for real patients.")
    for outcome in validation.outcomes:
        show(f"\n{outcome.endpoint.name}: {' '.join(outcome.verdict.sentences)}")
        show_table(None, [(f"  {name}", e.show(".3f")) for name, e in _estimates(outcome).items()])
        for note in validation_notes(validation, outcome):
            show(f"  {note}")
    if notable := [difference.label for difference in validation.differences if difference.notable]:
        show(f"\nThese patients differ from those that it learnt from in: {', '.join(notable)}.")


def _as_json(validation: "Validation") -> dict[str, Any]:
    """The named event's figures are at the top level, and each outcome's under `outcomes`."""
    outcomes = {outcome.endpoint.name: _figures(outcome) for outcome in validation.outcomes}
    return {
        **outcomes[validation.outcomes[0].endpoint.name],
        **{name: value for name, value in vars(validation).items() if name != "patients"},
        "outcomes": outcomes,
    }


def _figures(outcome: "OutcomeValidation") -> dict[str, Any]:
    estimates = _estimates(outcome)
    return {
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [e.low, e.high] for name, e in estimates.items()},
        "patients": outcome.evaluation.patients,
        "events": outcome.evaluation.events,
        "verdict": outcome.verdict,
        "update": outcome.update,
    }


def _estimates(outcome: "OutcomeValidation") -> dict[str, Any]:
    evaluation = outcome.evaluation
    return {
        "auc": evaluation.auc,
        "c_index": evaluation.harrell_c,
        "brier": evaluation.brier,
        "calibration_slope": evaluation.calibration.slope,
        "calibration_intercept": evaluation.calibration.intercept,
        "observed_expected": evaluation.calibration.observed_expected,
    }
