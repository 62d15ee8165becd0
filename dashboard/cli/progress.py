"""A run's progress bar, on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.workflows.run_records import RunRecord
from dashboard.cli.output import say
from dashboard.formats import rough_duration

_STEPS = 20


@contextmanager
def progress_bar() -> Iterator[Callable[[RunRecord], None]]:
    """A terminal gets one bar that moves, and a log gets a line for each step."""
    if not sys.stderr.isatty():
        yield _line_printer()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (BarColumn(25), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda run: bar.update(task, completed=run.progress, description=_describe(run))


def _line_printer() -> Callable[[RunRecord], None]:
    shown = set()

    def draw(run: RunRecord) -> None:
        steps = int(run.progress * _STEPS)
        if (mark := (steps, run.stage if run.state == "queued" else "")) not in shown:
            shown.add(mark)
            say(f"[{'#' * steps:<{_STEPS}}] {run.progress:4.0%} {_describe(run)}")

    return draw


def _describe(run: RunRecord) -> str:
    left = f", {rough_duration(run.seconds_left)} left" if run.seconds_left else ""
    return f"Run {run.id}: {' '.join(run.stage.split())}{left}"
