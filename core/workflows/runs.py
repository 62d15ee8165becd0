"""Starting, watching, cancelling, resuming and replaying runs."""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from core import archive
from core.errors import InputError
from core.training.settings import Settings
from core.workflows import audit, processes
from core.workflows.access import Person, require
from core.workflows.cache import StampCache
from core.workflows.cohorts import cohort_record, cohort_row, load_cohort
from core.workflows.registry import Session, home, reading, writing
from core.workflows.run_records import RunRecord as RunRecord
from db import runs
from db.tables.base import now
from db.tables.runs import Run

if TYPE_CHECKING:
    from core.training.results import Results

MOST_WAITING = 20  # each is a small process
MOST_JOBS = 512

_results: "StampCache[Results]" = StampCache(12)


def start_run(
    person: Person,
    cohort: str,
    settings: Settings,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    demo: bool = False,
    replay_of: int | None = None,
) -> int:
    """Queue a run, and give its number. Settings that cannot work are refused here."""
    from core.training.outlook import check_trainable

    require(person, "own" if demo else "model")
    _check_jobs(jobs)
    label = cohort_record(person, cohort).label
    outlook = check_trainable(load_cohort(person, label), settings)
    with processes.new_worker(home()) as token, writing() as session:
        run = Run(
            cohort=cohort_row(session, label),
            settings=asdict(settings),
            demo=demo,
            replay_of=replay_of,
            expected_seconds=outlook.seconds,
            created_by=person.name,
        )
        _queue(session, run, token, jobs, scheduler)
        session.add(run)
        session.flush()
        audit.record(session, person, "started run", f"run {run.id} on {label}")
        return run.id


def run_status(person: Person, run: int) -> RunRecord:
    require(person, "view")
    if found := _records(run):
        return found[0]
    raise _unknown(run)


def list_runs(person: Person) -> list[RunRecord]:
    """Newest first."""
    require(person, "view")
    return _records(None)


def wait_for_run(
    person: Person, run: int, on_progress: Callable[[RunRecord], None] | None = None
) -> RunRecord:
    """Return when the run has ended, in any way, and its process has gone."""
    while (record := run_status(person, run)).active:
        if on_progress:
            on_progress(record)
        time.sleep(0.1)
    with reading() as session:
        token = _run_row(session, run).worker
    processes.wait_for_exit(token, seconds=10)
    return record


def cancel_run(person: Person, run: int) -> RunRecord:
    """The worker stops at its next heartbeat. Its finished tasks are kept, to resume from."""
    require(person, "model")
    with writing() as session:
        row = _run_row(session, run)
        if row.state in runs.ACTIVE:
            row.state, row.ended_at = "cancelled", now()
            audit.record(session, person, "cancelled run", f"run {run}")
    return run_status(person, run)


def resume_run(
    person: Person, run: int, *, jobs: int | None = None, scheduler: str | None = None
) -> int:
    """Go on from the finished tasks. With neither option, it runs where it ran before."""
    require(person, "model")
    _check_jobs(jobs)
    with processes.new_worker(home()) as token, writing() as session:
        record = run_status(person, run)
        _refuse_after_erasure(record)
        if not record.resumable:
            raise InputError(f"Run {run} is {record.state}, so there is nothing to resume.")
        if jobs is None and scheduler is None:
            jobs, scheduler = record.jobs, record.scheduler
        row = _run_row(session, run)
        processes.remove_files(home(), row.worker)
        _queue(session, row, token, jobs, scheduler)
        audit.record(session, person, "resumed run", f"run {run}")
    return run


def replay_run(
    person: Person, run: int, *, jobs: int | None = None, scheduler: str | None = None
) -> int:
    """Start a new run from this one's record. It notes whether it gave the same model."""
    require(person, "model")
    record = run_status(person, run)
    _refuse_after_erasure(record)
    return start_run(
        person, record.cohort, record.settings, jobs=jobs, scheduler=scheduler, replay_of=run
    )


def delete_run(person: Person, run: int) -> None:
    """Delete a run that stopped short. A finished one goes when its model is deleted."""
    require(person, "model")
    with writing() as session:
        record = run_status(person, run)
        if record.model:
            raise InputError(f"Run {run} made {record.model}. Delete that, and the run goes too.")
        if record.active:
            raise InputError(f"Run {run} is {record.state}. Cancel it first.")
        row = _run_row(session, run)
        processes.remove_files(home(), row.worker)
        session.delete(row)
        audit.record(session, person, "deleted run", f"run {run}")


def load_results(person: Person, run: int) -> "Results":
    from core.training.results import Results

    require(person, "view")
    with reading() as session:
        row = _run_row(session, run)
        if row.state != "finished":
            raise InputError(f"Run {run} has not finished, so it has no results.")
        return _results.get(row.worker, lambda: archive.load(Results, row.results or b""))


def _records(run: int | None) -> list[RunRecord]:
    """The runs are read after the locks are tried, so one that has just finished shows so."""
    with reading() as session:
        workers = [row.worker for row in runs.active(session)]
    dead = {token for token in workers if not processes.is_alive(home(), token)}
    with reading() as session:
        return [
            RunRecord.of(row, model, worker_died=row.worker in dead)
            for row, model in runs.with_models(session, run)
        ]


def _queue(session: Session, run: Run, token: str, jobs: int | None, scheduler: str | None) -> None:
    if sum(processes.is_alive(home(), row.worker) for row in runs.active(session)) >= MOST_WAITING:
        raise InputError(f"{MOST_WAITING} runs are already waiting. Try again when one has ended.")
    run.state, run.worker, run.jobs, run.scheduler = "queued", token, jobs, scheduler or None
    run.stage, run.error, run.queued_at = "Starting", "", now()
    run.heartbeat_at = run.ended_at = run.seconds_left = None


def _run_row(session: Session, run: int) -> Run:
    if row := session.get(Run, run):
        return row
    raise _unknown(run)


def _unknown(run: int) -> InputError:
    return InputError(f"There is no run {run}. See those there are with: radrisk run list")


def _check_jobs(jobs: int | None) -> None:
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"Jobs must be from 1 to {MOST_JOBS}. Leave it out to use every core.")


def _refuse_after_erasure(record: RunRecord) -> None:
    if not record.replayable:
        raise InputError(
            f"A patient has been erased from {record.cohort} since run {record.id} began, so it "
            "cannot be repeated. Start a new run on the patients who remain."
        )
