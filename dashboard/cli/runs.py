"""`radrisk run`: training runs."""

from typing import Annotated

from typer import Argument, Typer

from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, Yes, confirm, show, show_json, show_table
from dashboard.cli.train import Detach, Jobs, Scheduler, follow, show_results

Run = Annotated[int, Argument(min=1, max=2**31, help="The run's number.")]

app = Typer(name="run", help="List, cancel, resume and replay runs.", no_args_is_help=True)


@app.command("list")
def list_runs(as_json: AsJson = False) -> None:
    """List the runs, newest first."""
    from core.workflows import runs

    records = runs.list_runs(COMMAND_LINE)
    if as_json:
        show_json({"runs": records})
        return
    show_table(
        ["run", "cohort", "protocol", "state", "done", "model", "started"],
        [
            (
                run.id,
                run.cohort + " (simulated)" * run.simulated,
                run.settings.protocol,
                run.state,
                f"{run.progress:.0%}",
                run.model,
                run.created_at,
            )
            for run in records
        ],
    )


@app.command("show")
def show_run(run: Run, as_json: AsJson = False) -> None:
    """Show how far a run has got, or its results."""
    from core.workflows.runs import run_status

    record = run_status(COMMAND_LINE, run)
    if record.state == "finished":
        show_results(record, as_json=as_json)
    elif as_json:
        show_json({"run": run} | vars(record))
    else:
        detail = record.stage if record.active else record.error
        show(f"Run {run}: {record.state}, {record.progress:.0%} done. {detail}".strip())


@app.command("cancel")
def cancel(run: Run) -> None:
    """Stop a run. It can be resumed."""
    from core.workflows.runs import cancel_run

    record = cancel_run(COMMAND_LINE, run)
    show(f"Run {run} is {record.state}." if record.resumable else f"Run {run} had already ended.")


@app.command("resume")
def resume(
    run: Run,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Go on from where a run stopped, to the same result."""
    from core.workflows.runs import resume_run

    resume_run(COMMAND_LINE, run, jobs=jobs, scheduler=scheduler)
    follow(run, detach=detach, as_json=as_json)


@app.command("replay")
def replay(
    run: Run,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Repeat a run from its record, and say if the model is the same."""
    from core.workflows.runs import replay_run

    new_run = replay_run(COMMAND_LINE, run, jobs=jobs, scheduler=scheduler)
    follow(new_run, detach=detach, as_json=as_json)


@app.command("delete")
def delete(run: Run, yes: Yes = False) -> None:
    """Delete a run that did not finish."""
    from core.workflows.runs import delete_run

    confirm(f"Delete run {run}, and the work that it has done?", yes=yes)
    delete_run(COMMAND_LINE, run)
    show(f"Deleted run {run}.")
