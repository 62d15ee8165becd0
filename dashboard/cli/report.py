"""`radrisk report`: a model's report as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.models import ModelName
from dashboard.cli.output import say, write_file

app = typer.Typer()


@app.command("report")
def report(
    model: ModelName, out: Annotated[Path, typer.Option(help="The HTML file to write.")]
) -> None:
    """Write a model's report: one HTML file that prints well and holds no patient's data."""
    from core.workflows.access import COMMAND_LINE
    from core.workflows.report import model_report

    write_file(out, model_report(COMMAND_LINE, model).encode())
    say(f"Wrote {out}.")
