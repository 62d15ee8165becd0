"""`radrisk model`: the versions in the registry, and their files."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from core.files import File
from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, Yes, confirm, say, show, show_json, show_table, write_file

if TYPE_CHECKING:
    from core.workflows.model_records import ModelRecord


def exact_version(name: str) -> str:
    """The version that a name stands for. It says so if a later one is passed over."""
    from core.workflows.models import latest_label, model_record

    record = model_record(COMMAND_LINE, name)
    if (latest := latest_label(COMMAND_LINE, name)) != record.label:
        say(f"{name} is {record.label} ({record.status}). For the latest version, name {latest}.")
    return record.label


ModelName = Annotated[
    str,
    Argument(
        callback=exact_version,
        help="One version, as NAME@2. NAME alone is the latest approved, if any is.",
    ),
]
Retired = Annotated[bool, Option("--retired", help="Use the model although it is retired.")]
Reason = Annotated[str, Option(metavar="TEXT", help="Why, for the model's history.")]

app = Typer(name="model", help="List, approve, retire and share models.", no_args_is_help=True)


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """List every version, newest first, and the published formulae."""
    from core.workflows import models

    records = models.list_models(COMMAND_LINE)
    if as_json:
        show_json({"models": [_as_json(record) for record in records]})
        return
    show_table(
        ["model", "status", "origin", "outcomes", "AUC", "cohort", "made"],
        [
            (
                record.label + " (simulated)" * record.simulated,
                record.status,
                record.origin,
                ", ".join(endpoint.name for endpoint in record.endpoints),
                record.auc and record.auc.show(),
                record.cohort,
                record.created_at,
            )
            for record in records
        ],
    )


@app.command("show")
def show_model(model: ModelName, as_json: AsJson = False) -> None:
    """Show a version's inputs, lineage, history and use."""
    from core.workflows.models import load_model, model_history, model_record
    from core.workflows.runs import run_status
    from core.workflows.scoring import list_scorings

    record = model_record(COMMAND_LINE, model)
    run = run_status(COMMAND_LINE, record.run) if record.run else None
    facts = _as_json(record) | {
        "inputs": [variable.name for variable in load_model(COMMAND_LINE, record.label).inputs],
        "settings": run and vars(run.settings),
        "libraries": run and run.libraries,
    }
    history = model_history(COMMAND_LINE, record.label)
    scorings = list_scorings(COMMAND_LINE, record.label)
    if as_json:
        show_json(facts | {"history": history, "scorings": scorings})
        return
    show_table(None, [(name, value) for name, value in facts.items() if value not in (None, "")])
    if history:
        show("")
        show_table(["when", "who", "status", "reason"], map(astuple, history))
    if scorings:
        show("")
        show_table(["when", "who", "outcome", "scored", "high risk"], map(astuple, scorings))


@app.command("approve")
def approve(
    model: Annotated[str, Argument(help="One version, as NAME@2. NAME alone is the latest.")],
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Let the clinic's pages use a version."""
    from core.workflows.lifecycle import approve_model

    record = approve_model(COMMAND_LINE, model, reason=reason)
    if record.caution:
        say(f"Caution: {record.caution}")
    only = ", for simulated patients only" if record.simulated else ""
    _report(record, f"Approved {record.label}{only}.", as_json=as_json)


@app.command("retire")
def retire(model: ModelName, reason: Reason = "", as_json: AsJson = False) -> None:
    """Take a version out of use. Its record stays."""
    from core.workflows.lifecycle import retire_model

    record = retire_model(COMMAND_LINE, model, reason=reason)
    _report(record, f"Retired {record.label}.", as_json=as_json)


@app.command("export")
def export(
    model: ModelName,
    out: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    retired: Retired = False,
    as_json: AsJson = False,
) -> None:
    """Write a model file, with no patient in it, for another hospital."""
    from core.workflows.models import model_record
    from core.workflows.sharing import export_model

    record = model_record(COMMAND_LINE, model)
    write_file(out, export_model(COMMAND_LINE, record.label, retired=retired))
    _report(record, f"Wrote {record.label} to {out}.", as_json=as_json)


@app.command("import")
def import_file(
    file: Annotated[Path, Argument(help="A file from `radrisk model export`.")],
    name: Annotated[str | None, Option(help="Its name here; by default, its own.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take in a model file, as a candidate."""
    from core.workflows.sharing import import_model

    record = import_model(COMMAND_LINE, File.read(file), name=name)
    advice = f"Check it on your own patients with: radrisk validate {record.label} COHORT"
    _report(record, f"Imported {record.label}. {advice}", as_json=as_json)


@app.command("delete")
def delete(model: ModelName, yes: Yes = False, as_json: AsJson = False) -> None:
    """Delete a version that nothing depends on, with its run and scores."""
    from core.workflows.lifecycle import delete_model

    confirm(f"Delete {model} for good, with its run, results and scores?", yes=yes)
    _report(delete_model(COMMAND_LINE, model), f"Deleted {model}.", as_json=as_json)


def _report(record: "ModelRecord", sentence: str, *, as_json: bool) -> None:
    if as_json:
        show_json(_as_json(record))
    else:
        show(sentence)


def _as_json(record: "ModelRecord") -> dict[str, Any]:
    return {
        "model": record.label,
        "status": record.status,
        "origin": record.origin,
        "protocol": record.protocol,
        "outcomes": [endpoint.name for endpoint in record.endpoints],
        "auc": record.auc and record.auc.value,
        "auc_interval": record.auc and [record.auc.low, record.auc.high],
        "caution": record.caution,
        "simulated": record.simulated,
        "shareable": record.shareable,
        "patients": record.patients,
        "cohort": record.cohort,
        "run": record.run,
        "parent": record.parent,
        "created_at": record.created_at,
        "created_by": record.created_by,
    }
