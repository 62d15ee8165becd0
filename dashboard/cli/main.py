"""The `radrisk` command. A command imports its workflow when it runs, so `--help` is quick."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from core.collector import collect_rarely
from core.errors import InputError
from dashboard.cli import (
    cohorts,
    dvh,
    importing,
    models,
    policy,
    report,
    runs,
    score,
    serve,
    train,
    upkeep,
    users,
    validate,
    worklist,
)
from dashboard.cli.output import say

_THE_WORK = (serve, importing, train, score, validate, report, dvh, policy, worklist)
_THE_REGISTRY = (cohorts, runs, models, users, upkeep)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for _commands in (*_THE_WORK, *_THE_REGISTRY):
    app.add_typer(_commands.app)


def main(arguments: Sequence[str] | None = None) -> None:
    """Always ends in SystemExit. RADRISK_DEBUG=1 shows the traceback of a fault."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
        given.insert(0, "serve")
    # The matrices are small, and BLAS threads spin for one another while a run has the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments is None and given[0] != "serve":
        collect_rarely()
    try:
        app(given, prog_name="radrisk", help_option_names=["-h", "--help"])
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
    except Exception as error:
        if os.environ.get("RADRISK_DEBUG"):
            raise
        say(f"Error: RadRisk met a fault of its own ({type(error).__name__}: {error}).")
        say("Run the command again with RADRISK_DEBUG=1 for the details to report.")
        sys.exit(1)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"radrisk {version('radrisk')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Train, check and use a radiotherapy centre's own risk models.

    With no command, start the dashboard. The registry is in the folder RADRISK_HOME.
    """
