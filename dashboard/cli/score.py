"""`radrisk score`: risks and groups for a table of patients, or for their plans."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

from core.errors import InputError
from core.files import File
from core.workflows.access import COMMAND_LINE
from dashboard.cli.models import ModelName, Retired
from dashboard.cli.output import say, write_file

app = Typer()


@app.command("score")
def score(
    model: ModelName,
    file: Annotated[Path | None, Argument(help="A table with the id and the predictors.")] = None,
    dvh: Annotated[
        Path | None, Option(metavar="FOLDER", help="DVH exports or DICOM-RT files.")
    ] = None,
    cohort: Annotated[
        str | None, Option(metavar="NAME", help="Score a stored cohort instead of a file.")
    ] = None,
    outcome: Annotated[
        str | None, Option(metavar="NAME", help="The outcome in the columns risk and group.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write a CSV or an .xlsx file, not to stdout.")
    ] = None,
    retired: Retired = False,
) -> None:
    """Give each patient a risk and a group, as CSV."""
    from core.spreadsheets import to_csv, to_workbook
    from core.workflows.models import model_record
    from core.workflows.scoring import score_cohort, score_file

    if cohort and (file or dvh):
        raise InputError("Give either --cohort, or a file and --dvh.")
    if out and file and out.resolve() == file.resolve():
        raise InputError(f"--out would overwrite {file}. Choose another file.")
    record = model_record(COMMAND_LINE, model)
    if cohort:
        scores = score_cohort(COMMAND_LINE, record.label, cohort, outcome=outcome, retired=retired)
    else:
        table = File.read(file) if file else None
        if dvh:
            from core.dose.folder import read_folder
        plans = read_folder(dvh) if dvh else ()
        scores = score_file(
            COMMAND_LINE, record.label, table, plans, outcome=outcome, retired=retired
        )

    if out is None:
        echo(to_csv(scores).encode(), nl=False)
    elif out.suffix.lower() == ".xlsx":
        write_file(out, to_workbook({"Scores": scores}))
    else:
        write_file(out, to_csv(scores).encode())
    for note in scores.attrs.get("notes", ()):
        say(note)
    high, low, unscored = ((scores["group"] == group).sum() for group in ("high", "low", ""))
    say(f"{record.label}: {len(scores)} in = {high} high + {low} low + {unscored} not scored.")
    if record.caution:
        say(f"Caution: {record.caution}")
