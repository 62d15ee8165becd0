"""`radrisk train`, and following a run to its end."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

from core.errors import InputError
from core.training.settings import Protocol, Settings
from core.workflows.access import COMMAND_LINE
from dashboard.cli.output import AsJson, say, show, show_json

if TYPE_CHECKING:
    from core.evaluation.estimate import Estimate
    from core.training.results import OutcomeResults, Results
    from core.workflows.runs import RunRecord

Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use; all by default.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
]
Detach = Annotated[
    bool, Option("--detach", help="Return at once, and leave the run in the background.")
]

_CANCELLED_BY_KEYBOARD = 130

app = Typer()


@app.command("train")
def train(
    cohort: Annotated[str, Argument(help="A cohort's name, or one version: NAME@2.")],
    outcome: Annotated[
        str | None, Option(metavar="NAME", help="Needed where there are unrelated outcomes.")
    ] = None,
    protocol: Annotated[Protocol, Option(help="How to build the model.")] = "recommended",
    test_site: Annotated[
        str | None, Option(metavar="VALUE", help="Lock this site away, and test on it.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
    leave_sites_out: Annotated[
        bool, Option("--leave-sites-out", help="Also test on each site, trained without it.")
    ] = False,
    organ: Annotated[
        str | None, Option(metavar="NAME", help="Whose dose variables chen searches.")
    ] = None,
    shareable: Annotated[
        bool, Option("--shareable", help="Keep patients' rows out of the final model.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Train, evaluate and register a model. Ctrl-C cancels."""
    from core.workflows.runs import start_run

    settings = Settings(
        protocol=protocol,
        outcome=outcome,
        test_site=test_site,
        seed=seed,
        leave_sites_out=leave_sites_out,
        organ=organ,
        shareable=shareable,
    )
    run = start_run(COMMAND_LINE, cohort, settings, jobs=jobs, scheduler=scheduler)
    follow(run, detach=detach, as_json=as_json)


def follow(run: int, *, detach: bool, as_json: bool) -> None:
    """Show the run's progress, then its results. Ctrl-C cancels it."""
    from core.workflows import runs

    if detach:
        say(f"Run {run} goes on in the background. See it with: radrisk run show {run}")
        show_json({"run": run}) if as_json else show(str(run))
        return
    try:
        from dashboard.cli.progress import progress_bar

        with progress_bar() as draw:
            record = runs.wait_for_run(COMMAND_LINE, run, draw)
    except KeyboardInterrupt:
        runs.cancel_run(COMMAND_LINE, run)
        record = runs.wait_for_run(COMMAND_LINE, run)
        if record.state != "finished":
            say(_why_it_stopped(record))
            raise Exit(_CANCELLED_BY_KEYBOARD) from None
    if record.state != "finished":
        raise InputError(_why_it_stopped(record))
    show_results(record, as_json=as_json)


def show_results(record: "RunRecord", *, as_json: bool) -> None:
    from core.workflows.runs import load_results

    results = load_results(COMMAND_LINE, record.id)
    if as_json:
        show_json(_as_json(record, results))
        return
    show(f"Model {record.model}, from run {record.id} on {record.cohort}")
    if results.simulated:
        show("Simulated data: not for real patients.")
    if record.reproduced is not None:
        same = "the very same model as" if record.reproduced else "a different model from"
        show(f"This replay gave {same} run {record.replay_of}.")
    for outcome in results.outcomes:
        show(f"\n{outcome.endpoint.name}: {outcome.description}")
        show(f"  AUC on development patients, corrected: {outcome.headline.show()}")
        if outcome.paper_auc:
            show(f"  AUC as the paper defines it: {outcome.paper_auc.show()}")
        if outcome.external:
            show(f"  AUC at the test site: {outcome.external.auc.show()}")
        for site in outcome.sites_left_out:
            show(f"  AUC with {site.site} left out: {site.failure or site.auc.show()}")
        for sentence in outcome.verdict.sentences:
            show(f"  {sentence}")


def _why_it_stopped(record: "RunRecord") -> str:
    how = "failed" if record.state == "failed" else f"was {record.state}"
    resume = f"To go on from where it stopped: radrisk run resume {record.id}"
    parts = [f"Run {record.id} {how}.", record.error, resume if record.resumable else ""]
    return " ".join(filter(None, parts))


def _as_json(record: "RunRecord", results: "Results") -> dict[str, Any]:
    """The named event's figures are at the top level, and each outcome's under `outcomes`."""
    outcomes = {outcome.endpoint.name: _figures(outcome) for outcome in results.outcomes}
    lead = results.outcomes[0].endpoint.name
    return {
        "model": record.model,
        "run": record.id,
        "state": record.state,
        "cohort": record.cohort,
        "settings": record.settings,
        "libraries": record.libraries,
        "simulated": results.simulated,
        **({"reproduced": record.reproduced} if record.replay_of else {}),
        "outcome": lead,
        **outcomes[lead],
        "outcomes": {
            name: {key: value for key, value in figures.items() if key != "grid" or name != lead}
            for name, figures in outcomes.items()
        },
    }


def _figures(outcome: "OutcomeResults") -> dict[str, Any]:
    figures: dict[str, Any] = {"description": outcome.description, "verdict": outcome.verdict}
    for part, evaluation in [("internal", outcome.internal), ("external", outcome.external)]:
        if evaluation:
            figures[part] = {
                **_auc(outcome.headline if part == "internal" else evaluation.auc),
                "brier": evaluation.brier.value,
                "calibration_slope": evaluation.calibration.slope.value,
                "observed_expected": evaluation.calibration.observed_expected.value,
                "patients": evaluation.patients,
                "events": evaluation.events,
            }
    if outcome.paper_auc:
        figures["paper"] = _auc(outcome.paper_auc)
    if outcome.sites_left_out:
        figures["sites_left_out"] = [vars(s) | _auc(s.auc) for s in outcome.sites_left_out]
    if outcome.grid:
        figures["grid"] = outcome.grid.cells
    return figures


def _auc(estimate: "Estimate") -> dict[str, Any]:
    return {"auc": estimate.value, "auc_interval": [estimate.low, estimate.high]}
