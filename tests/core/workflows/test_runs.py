"""Runs with real worker processes."""

import os
import random
from dataclasses import replace

import psutil
import pytest
from filelock import FileLock
from joblib.externals.loky.process_executor import TerminatedWorkerError

from benchmarks import kills
from core import archive
from core.errors import InputError
from core.training.settings import Settings
from core.workflows import audit, processes, registry, runs, training
from core.workflows.cohorts import store_cohort
from core.workflows.models import list_models, load_model
from db.runs import kept
from db.tables.runs import Run
from tests import samples
from tests.people import MODELLER, OWNER
from tests.servers import wait_for

SETTINGS = Settings(outcome="recurrence", seed=3)


@pytest.fixture
def small():
    table = samples.lung_table(70).drop(columns=["bmi", "sex"])
    yield store_cohort(OWNER, "small", samples.recurrence_alone(samples.build(table))).label
    for record in runs.list_runs(OWNER):
        runs.cancel_run(OWNER, record.id)
        runs.wait_for_run(OWNER, record.id)


def checkpoints(run):
    with registry.reading() as session:
        return kept(session, run)


def test_a_killed_run_resumes_to_the_model_that_its_replay_gives(
    small, home, monkeypatch, tmp_path
):
    (tmp_path / "core.py").write_text("raise SystemExit('a file of the user was imported')")
    monkeypatch.chdir(tmp_path)
    run = runs.start_run(MODELLER, small, SETTINGS, jobs=2)
    wait_for(lambda: runs.run_status(OWNER, run).progress > 0.3)
    (worker,) = (p for p in psutil.Process().children() if "core.workflows.worker" in p.cmdline())
    assert os.getsid(worker.pid) == worker.pid
    assert worker.nice() > psutil.Process().nice() or worker.nice() == 19

    killed = kills.kill_worker(run)

    assert (killed.record.state, killed.record.model) == ("interrupted", None)
    assert killed.children >= 3
    assert checkpoints(run)
    runs.resume_run(MODELLER, run, jobs=1)
    with pytest.raises(InputError, match="nothing to resume"):
        runs.resume_run(MODELLER, run)
    seen = []
    resumed = runs.wait_for_run(OWNER, run, lambda record: seen.append(record.progress))
    assert (resumed.state, resumed.model) == ("finished", "small-recurrence@1")
    assert seen == sorted(seen) and seen[0] >= killed.record.progress
    assert {"python", "radrisk", "scikit-learn"} <= set(resumed.libraries)
    assert checkpoints(run) == {}

    replay = runs.wait_for_run(OWNER, runs.replay_run(MODELLER, run, jobs=1))
    assert (replay.reproduced, replay.settings) == (True, SETTINGS)
    first, second = (archive.dump(load_model(OWNER, r.model)) for r in (resumed, replay))
    assert first == second
    assert not list((home / "workers").iterdir())


def test_a_run_waits_for_a_live_one_but_not_for_a_dead_one(run, small, home):
    with registry.writing() as session:
        ahead = session.get_one(Run, run.id)
        ahead.state = "running"
    lock = processes.log_file(home, ahead.worker).with_suffix(".lock")
    with FileLock(lock):
        waiting = runs.start_run(OWNER, small, SETTINGS, jobs=1)
        wait_for(lambda: runs.run_status(OWNER, waiting).stage == f"Waiting for run {run.id}")
        assert runs.run_status(OWNER, waiting).state == "queued"
        with pytest.raises(InputError, match="Cancel it first"):
            runs.delete_run(OWNER, waiting)
    wait_for(lambda: runs.run_status(OWNER, waiting).state == "running")
    assert runs.cancel_run(OWNER, waiting).state == "cancelled"
    runs.wait_for_run(OWNER, waiting)
    assert kills.kill_worker(waiting) is None
    runs.delete_run(OWNER, waiting)
    assert [record.state for record in runs.list_runs(OWNER)] == ["interrupted"]


@pytest.mark.parametrize(
    ("settings", "jobs", "message"),
    [
        (replace(SETTINGS, test_site="East"), None, "East"),
        (replace(SETTINGS, outcome="toxicity"), None, "toxicity"),
        (replace(SETTINGS, seed=-1), None, "seed"),
        (SETTINGS, 0, "Jobs must be"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(small, home, settings, jobs, message):
    before = audit.read_log(OWNER)
    with pytest.raises(InputError, match=message):
        runs.start_run(OWNER, small, settings, jobs=jobs)
    assert runs.list_runs(OWNER) == []
    assert audit.read_log(OWNER) == before
    assert not (home / "workers").exists()


def queue_here(run, **columns):
    """A copy of a run's request, for this process to carry out."""
    with registry.writing() as session:
        source = session.get_one(Run, run.id)
        shared = ("cohort_id", "settings", "expected_seconds", "created_by")
        row = Run(state="queued", worker="here", jobs=1, **columns)
        for name in shared:
            setattr(row, name, getattr(source, name))
        session.add(row)
    return row.id


@pytest.mark.parametrize(
    ("error", "state", "shown"),
    [
        (InputError("No scheduler answered."), "failed", "No scheduler answered."),
        (MemoryError(), "failed", "fewer jobs"),
        (KeyError("PT-00001"), "failed", "a fault (KeyError)"),
        (TerminatedWorkerError(), "interrupted", "One of its processes was stopped"),
    ],
)
def test_a_stopped_run_says_why_and_keeps_its_tasks(run, monkeypatch, error, state, shown):
    def train(cohort, settings, executor):
        executor.journal.keep("fold 1", b"result")
        raise error

    monkeypatch.setattr("core.training.train.train", train)
    failing = queue_here(run)
    training.carry_out("here", on_release=pytest.fail)
    record = runs.run_status(OWNER, failing)
    assert (record.state, record.resumable) == (state, True)
    assert shown in record.error and "PT-" not in record.error
    assert checkpoints(failing) == {"fold 1": b"result"}


def test_tasks_are_recalled_only_under_the_same_libraries(run, monkeypatch):
    recalled = []

    def train(cohort, settings, executor):
        recalled.append(executor.journal.recall("fold 1"))
        executor.journal.keep("fold 1", b"result")
        raise InputError("Stopped.")

    monkeypatch.setattr("core.training.train.train", train)
    stopped = queue_here(run)
    for upgraded in ({}, {}, {"numpy": "1.0"}):
        with registry.writing() as session:
            row = session.get_one(Run, stopped)
            row.state, row.libraries = "queued", row.libraries | upgraded
        training.carry_out("here", on_release=pytest.fail)
    assert recalled == [None, b"result", None]


def test_a_run_is_stored_whole_or_not_at_all(run, monkeypatch):
    def finish_demo(person, run, model):
        assert load_model(person, model).patients
        raise InputError(f"Stopped after storing {model}.")

    monkeypatch.setattr("core.training.train.train", lambda *_: samples.trained())
    monkeypatch.setattr("core.workflows.demo.finish_demo", finish_demo)
    demo = queue_here(run, demo=True)
    training.carry_out("here", on_release=pytest.fail)
    assert runs.run_status(OWNER, demo).error == "Stopped after storing lung-recurrence@2."
    assert [record.label for record in list_models(OWNER, published=False)] == [run.model]
    with pytest.raises(InputError, match="has not finished"):
        runs.load_results(OWNER, demo)


def test_killing_imports_and_worklist_edits_loses_nothing_acknowledged(run):
    chance = random.Random(0)
    assert kills.kill_imports(1, chance) >= 1
    assert kills.kill_edits(1, chance, run.model) >= 1
