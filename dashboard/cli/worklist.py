"""`radrisk worklist`: start, update and export a worklist, by hand or from a scheduled job."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from core.errors import InputError
from core.files import File
from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, Yes, confirm, say, show, show_json, show_table, write_file

if TYPE_CHECKING:
    from core.surveillance.sheet_layout import Layout
    from core.workflows.worklist.updates import PlannedUpdate

app = Typer(name="worklist", help="Keep a list of who is due a scan.", no_args_is_help=True)


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


Sheet = Annotated[Path | None, Argument(help="A sheet with one row for each patient.")]
Cohort = Annotated[str | None, Option(metavar="NAME", help="A stored cohort, instead of a sheet.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="ROLE=HEADER", help='Such as "scans=CT date". It is remembered.'),
]
DateOrder = Annotated[Order | None, Option(help="For dates such as 03/04/2025. It is remembered.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would change, and change nothing.")]
MadeUp = Annotated[bool, Option("--made-up", help="Allow new patients under a demo policy.")]


@app.command("start")
def start(
    name: str,
    policy: Annotated[str, Option(metavar="NAME", help="An approved policy.")],
    sheet: Sheet = None,
    cohort: Cohort = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    dry_run: DryRun = False,
    made_up: MadeUp = False,
    as_json: AsJson = False,
) -> None:
    """Enrol a sheet or a cohort under a policy."""
    from core.surveillance.sheet_layout import Layout
    from core.workflows.worklist.updates import plan_worklist

    source = _source(sheet, cohort)
    if source is None:
        raise InputError("Give a sheet of patients, or --cohort.")
    layout = _layout(Layout(), columns, date_order)
    plan = plan_worklist(COMMAND_LINE, name, policy, source, layout=layout)
    _finish(plan, dry_run=dry_run, made_up=made_up, as_json=as_json)


@app.command("update")
def update(
    name: str,
    sheet: Sheet = None,
    cohort: Cohort = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="Change to this policy.")] = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    dry_run: DryRun = False,
    made_up: MadeUp = False,
    as_json: AsJson = False,
) -> None:
    """Apply this week's sheet, or another policy. The same sheet twice changes nothing."""
    from core.workflows.worklist.review import worklist_record
    from core.workflows.worklist.updates import plan_update

    source = _source(sheet, cohort)
    if source is None and policy is None:
        raise InputError("Give this week's sheet, --cohort or --policy.")
    layout = _layout(worklist_record(COMMAND_LINE, name).layout, columns, date_order)
    plan = plan_update(COMMAND_LINE, name, source, policy=policy, layout=layout)
    _finish(plan, dry_run=dry_run, made_up=made_up, as_json=as_json)


@app.command("export")
def export(
    name: str,
    out: Annotated[Path, Option(metavar="FILE", help="An .xlsx workbook, or .html to print.")],
) -> None:
    """Write the worklist as it stands today."""
    from core.workflows.worklist.exports import export_printout, export_workbook

    make = {".xlsx": export_workbook, ".html": export_printout}.get(out.suffix.lower())
    if make is None:
        raise InputError(f"Cannot write {out.name}. End the name with .xlsx or .html.")
    write_file(out, make(COMMAND_LINE, name))
    say(f"Wrote {out}.")


@app.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the worklists, with today's counts."""
    from core.workflows.worklist.review import list_worklists, review

    rows = [
        {"worklist": record.name, "policy": record.policy.label, "simulated": record.simulated}
        | vars(review(COMMAND_LINE, record.name).counts)
        for record in list_worklists(COMMAND_LINE)
    ]
    if as_json:
        show_json({"worklists": rows})
    else:
        keys = ["worklist", "policy", "patients", "overdue", "soon", "unscored", "simulated"]
        show_table([key.capitalize() for key in keys], [[row[key] for key in keys] for row in rows])


@app.command("delete")
def delete(name: str, yes: Yes = False) -> None:
    """Delete a worklist, with its patients' names, notes and history."""
    from core.workflows.worklist.review import delete_worklist, worklist_record

    confirm(f"Delete {worklist_record(COMMAND_LINE, name).name} for good?", yes=yes)
    delete_worklist(COMMAND_LINE, name)
    show(f"Deleted {name}.")


def _source(sheet: Path | None, cohort: str | None) -> File | str | None:
    if sheet and cohort:
        raise InputError("Give either a sheet or --cohort.")
    return File.read(sheet) if sheet else cohort


def _layout(remembered: "Layout", columns: list[str] | None, order: Order | None) -> "Layout":
    chosen: dict[str, list[str]] = {}
    for given in columns or ():
        role, separator, header = given.partition("=")
        if not separator:
            raise InputError(f'Write --column "{given}" as ROLE=HEADER, such as "scans=CT date".')
        chosen.setdefault(role.strip(), []).extend(filter(None, [header.strip()]))
    return remembered.corrected(chosen, order.value if order else remembered.date_order)


def _finish(plan: "PlannedUpdate", *, dry_run: bool, made_up: bool, as_json: bool) -> None:
    """Patients are named only in a dry run, since a scheduled job's output ends up in a log."""
    from core.reporting.clinic.worklist import changes_table, problems_table
    from core.workflows.worklist.updates import apply_plan

    if not dry_run:
        apply_plan(COMMAND_LINE, plan, made_up=made_up)
    found = plan.preview
    counts = {
        "new": len(found.new),
        "left_follow_up": len(found.closed),
        "changed_group": len(found.moved),
        "missing": len(found.missing),
        "problems": len(found.problems),
    }
    for note in ("Simulated: not for clinical use.",) * plan.policy.simulated + found.notes:
        say(note)
    if as_json:
        about = {"worklist": plan.name, "policy": plan.policy.label, "applied": not dry_run}
        show_json(about | {"changed": len(found.changes)} | vars(found.totals) | counts)
        return
    show(f"{plan.name}: {found.totals.sentence}.")
    listed = ", ".join(f"{name.replace('_', ' ')} {number}" for name, number in counts.items())
    show("This changes nothing." if plan.changes_nothing else f"{listed.capitalize()}.")
    if dry_run:
        for table in filter(len, [changes_table(found), problems_table(found)]):
            show("")
            show_table(list(table), table.astype("string").fillna("").to_numpy().tolist())
        say("Nothing was applied.")
    elif found.problems or found.unscored:
        say("To list the problems and those not scored, run it again with --dry-run.")
