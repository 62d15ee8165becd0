"""`radrisk backup`, `restore` and `erase`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, Yes, confirm, say, show, show_json

if TYPE_CHECKING:
    from core.workflows.erasure import Erasure

app = Typer()


@app.command("backup")
def backup(
    file: Annotated[
        Path | None, Argument(help="A new file or a folder; by default, RADRISK_HOME/backups.")
    ] = None,
    out: Annotated[Path | None, Option(hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """Copy the whole registry to one file, even while it is in use."""
    from core.workflows.backup import back_up

    path = back_up(COMMAND_LINE, file or out)
    say("The backup holds patients' data, and is not encrypted.")
    if as_json:
        show_json({"backup": str(path)})
    else:
        show(str(path))


@app.command("restore")
def restore(file: Annotated[Path, Argument(help="A file from `radrisk backup`.")]) -> None:
    """Put a backup in the registry's place, after backing that up."""
    from core.workflows import backup

    restored = backup.restore(COMMAND_LINE, file)
    show(f"Restored {file}.")
    if restored.previous:
        show(f"The registry that it replaced is in {restored.previous}.")
    if restored.erased_again:
        show(f"Patients erased since the backup was made, and so again: {restored.erased_again}.")
    if restored.was_damaged:
        show("That one was damaged. Restart the server, and repeat any erasure or revoked sign-in")
        show("since the backup was made.")


@app.command("erase")
def erase(
    patient: Annotated[str, Argument(help="The patient's id.")],
    found_in: Annotated[
        list[str] | None,
        Option("--from", metavar="NAME", help="A cohort or worklist of the patient; repeatable."),
    ] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase one patient from everything in the registry."""
    from core.workflows.erasure import erase_patient

    def ask(planned: "Erasure") -> None:
        for what, found in planned.effects.items():
            say(f"{what}: {found}")
        confirm("Erase this patient for good?", yes=yes)

    erased = erase_patient(COMMAND_LINE, patient, found_in=found_in or (), confirm=ask)
    if as_json:
        show_json(erased)
    else:
        show("The patient is erased.")
    say("Earlier backups (also in RADRISK_HOME/backups) and exported files still hold the patient.")
