"""`radrisk cohort`: the versions in the registry."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Typer

from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, Yes, confirm, show, show_json, show_table

if TYPE_CHECKING:
    from core.workflows.cohort_records import CohortRecord

CohortName = Annotated[str, Argument(help="One version, as NAME@2; NAME alone is the latest.")]

app = Typer(name="cohort", help="List, describe and delete cohorts.", no_args_is_help=True)


@app.command("list")
def list_cohorts(as_json: AsJson = False) -> None:
    """List every version, newest first."""
    from core.workflows import cohorts

    records = cohorts.list_cohorts(COMMAND_LINE, all_versions=True)
    if as_json:
        show_json({"cohorts": [_as_json(record) for record in records]})
    else:
        _show_records(records)


@app.command("show")
def show_cohort(cohort: CohortName, as_json: AsJson = False) -> None:
    """Show a version's outcomes and the statistics of its columns."""
    from core.workflows.cohorts import cohort_record, cohort_statistics

    record = cohort_record(COMMAND_LINE, cohort)
    variables = cohort_statistics(COMMAND_LINE, record.label)
    if as_json:
        show_json(_as_json(record) | {"variables": variables})
        return
    _show_records([record])
    show("")
    show_table(
        ["column", "known", "mean", "SD", "levels, or why it is left out"],
        [(v.name, v.known, v.mean, v.sd, v.left_out or _levels(v.counts)) for v in variables],
    )


@app.command("delete")
def delete(cohort: CohortName, yes: Yes = False) -> None:
    """Delete a version that no run or model depends on."""
    from core.workflows.cohorts import cohort_record, delete_cohort

    record = cohort_record(COMMAND_LINE, cohort)
    confirm(f"Delete {record.label} and its {record.patients} patients for good?", yes=yes)
    delete_cohort(COMMAND_LINE, record.label)
    show(f"Deleted {record.label}.")


def _show_records(records: "list[CohortRecord]") -> None:
    show_table(
        ["cohort", "patients", "predictors", "events", "sites", "imported"],
        [
            (
                record.label + " (simulated)" * record.simulated,
                record.patients,
                len(record.predictors),
                {outcome.name: outcome.events for outcome in record.outcomes},
                record.sites,
                record.created_at,
            )
            for record in records
        ],
    )


def _levels(counts: dict[str, int]) -> list[str]:
    return [f"{label} ({count})" for label, count in counts.items()]


def _as_json(record: "CohortRecord") -> dict[str, Any]:
    internal = ("key", "label", "stamp")
    return {"cohort": record.label} | {k: v for k, v in vars(record).items() if k not in internal}
