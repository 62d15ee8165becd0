"""What a worker does: wait for its turn, train, and store everything in one transaction."""

import os
import platform
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from importlib import metadata
from typing import TYPE_CHECKING

from core import archive
from core.errors import InputError
from core.training.settings import Settings
from core.workflows import labels, lifecycle, processes
from core.workflows.access import Person, Role
from core.workflows.cohorts import unpack_cohort
from core.workflows.journal import BEAT_SECONDS, ReleasedError, RunJournal, own_run
from core.workflows.registry import Session, home, reading, writing
from db import models, runs
from db.tables.base import now
from db.tables.runs import Run

if TYPE_CHECKING:
    from core.training.results import Trained

_LIBRARIES = ("radrisk", "numpy", "scipy", "scikit-learn", "xgboost", "xgboost-cpu", "numba")


def carry_out(token: str, *, on_release: Callable[[], None]) -> bool:
    """Do the run that names this worker. False if it met a fault, which is then on stderr."""
    try:
        while not _take_turn(token):
            time.sleep(BEAT_SECONDS)
        store_trained(token, _train(token, on_release))
    except ReleasedError:
        pass
    except InputError as error:
        _fail(token, str(error))
    except MemoryError:
        _fail(token, "The machine ran out of memory. Resume the run with fewer jobs.")
    except BrokenExecutor:
        reason = "One of its processes was stopped, as by a lack of memory. Fewer jobs need less."
        _fail(token, reason, state="interrupted")
    except Exception as error:
        traceback.print_exc()
        log = processes.log_file(home(), token)
        _fail(token, f"RadRisk met a fault ({type(error).__name__}). The details are in {log}.")
        return False
    return True


def store_trained(token: str, trained: "Trained") -> None:
    """The run, its results, its held-out predictions and its model: all of them or none."""
    packed = lifecycle.pack(trained.model, trained.results.outcomes[0].headline, trained.held_out)
    results = archive.dump(trained.results)
    with writing() as session:
        run = own_run(session, token)
        person = Person(run.created_by, Role.OWNER if run.demo else Role.MODELLER)
        protocol = trained.model.protocol
        name = labels.name_from(
            run.cohort.name,
            trained.model.lead.endpoint.name,
            *([] if protocol == Settings().protocol else [protocol]),
        )
        run.reproduced = _reproduced(session, run, packed.content)
        model = lifecycle.add_version(session, person, name, packed, "trained")
        model.run_id, model.cohort = run.id, run.cohort
        run.state, run.stage, run.progress, run.ended_at = "finished", "", 1.0, now()
        run.results = results
        runs.discard_checkpoints(session, run.id)
        if run.demo:
            from core.workflows.demo import finish_demo

            finish_demo(person, run.id, model.label)


def _take_turn(token: str) -> bool:
    """Start if the runs ahead of this one leave it enough cores."""
    with writing() as session:
        run = own_run(session, token)
        run.heartbeat_at = now()
        queue = runs.active(session)
        ahead = [
            other
            for place, other in enumerate(queue)
            if (other.state == "running" or place < queue.index(run))
            and processes.is_alive(home(), other.worker)
        ]
        if ahead and sum(map(_cores, [*ahead, run])) > _all_cores():
            run.stage = f"Waiting for run {ahead[-1].id}"
            return False
        run.state, run.stage, run.started_at = "running", "Starting", now()
        libraries = _library_versions()
        if run.libraries != libraries:  # tasks done by other versions would not give one result
            runs.discard_checkpoints(session, run.id)
            run.libraries, run.progress = libraries, 0.0
        return True


def _train(token: str, on_release: Callable[[], None]) -> "Trained":
    with reading() as session:
        run = own_run(session, token)
        cohort = unpack_cohort(run.cohort)
        journal = RunJournal(token, runs.kept(session, run.id), done_before=run.progress)
    with journal.beating(on_release):
        from core.training.executor import executing
        from core.training.train import train

        with executing(jobs=run.jobs, scheduler=run.scheduler, journal=journal) as executor:
            return train(cohort, Settings(**run.settings), executor)


def _fail(token: str, reason: str, *, state: str = "failed") -> None:
    with writing() as session:
        if run := runs.held_by(session, token):
            run.state, run.error, run.ended_at = state, reason, now()


def _reproduced(session: Session, run: Run, content: bytes) -> bool | None:
    original = models.of_run(session, run.replay_of) if run.replay_of else None
    return original.content == content if original else None


def _cores(run: Run) -> int:
    return 1 if run.scheduler else run.jobs or _all_cores()


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _library_versions() -> dict[str, str]:
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in _LIBRARIES}
    versions = {name: found.version for name, found in installed.items() if found}
    return {"python": platform.python_version(), **versions}
