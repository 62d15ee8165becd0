"""Kill real processes at random moments, and check that nothing acknowledged is lost.

    python -m benchmarks.kills [KILLS]

The kills (50 by default) are shared between imports, worklist edits and training. Each is a
SIGKILL, and is followed by SQLite's integrity check. The data is made up, in a temporary registry.
"""

import itertools
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from core import archive
from core.cohorts.spec import parse_spec
from core.surveillance.entry import Edit
from core.surveillance.policy import Policy
from core.training.settings import Settings
from core.workflows import cohorts, registry, runs
from core.workflows.importing import import_cohort
from core.workflows.lifecycle import approve_model
from core.workflows.models import load_model
from core.workflows.policies import approve_policy, save_policy
from core.workflows.worklist.edits import entry_record, save_edit
from core.workflows.worklist.updates import apply_plan, plan_worklist
from tests import samples
from tests.people import OWNER
from tests.servers import wait_for

NOTICE_SECONDS = 5
_IMPORTED_PATIENTS = 2000
_WORKLIST, _ENTRY = "follow-up", 1


@dataclass(frozen=True)
class KilledRun:
    record: runs.RunRecord  # as it was seen afterwards
    children: int
    seconds: float  # until it showed as interrupted and its children had gone


def kill_imports(kills: int, chance: random.Random) -> int:
    """The number of imports that were acknowledged."""
    acknowledged = []
    for _ in range(kills):
        acknowledged += _kill_writer("import", chance)
        stored = cohorts.list_cohorts(OWNER, all_versions=True)
        assert set(acknowledged) <= {record.label for record in stored}, "an import was lost"
        for record in stored:
            patients = cohorts.load_patients(OWNER, record.label)
            assert len(patients.cohort) == len(patients.ids) == record.patients, "half an import"
    return len(acknowledged)


def kill_edits(kills: int, chance: random.Random, model: str) -> int:
    """The number of edits that were acknowledged."""
    start_worklist(model)
    acknowledged = []
    for _ in range(kills):
        acknowledged += _kill_writer("edit", chance)
        record = entry_record(OWNER, _WORKLIST, _ENTRY)
        notes = [change.after for change in record.history if change.source == "by hand"]
        assert set(acknowledged) <= set(notes), "an edit was lost"
        assert record.entry.note == notes[0], "the entry and its history disagree"
    return len(acknowledged)


def kill_training(kills: int, chance: random.Random) -> list[KilledRun]:
    """Each run is killed, resumed and killed again until it ends, and must give one model."""
    built, settings = samples.recurrence_alone(samples.lung_cohort()), Settings()
    cohort = cohorts.store_cohort(OWNER, "trained", built).label
    started = time.monotonic()
    undisturbed = runs.wait_for_run(OWNER, runs.start_run(OWNER, cohort, settings, jobs=1))
    seconds = time.monotonic() - started
    expected = archive.dump(load_model(OWNER, undisturbed.model))
    killed: list[KilledRun] = []
    while len(killed) < kills:
        run = runs.start_run(OWNER, cohort, settings, jobs=2)
        while len(killed) < kills:
            time.sleep(chance.uniform(0, 0.7 * seconds))
            outcome = kill_worker(run)
            if outcome is None or outcome.record.state == "finished":
                break
            killed.append(outcome)
            runs.resume_run(OWNER, run, jobs=chance.choice([1, 2]))
        record = runs.wait_for_run(OWNER, run)
        assert record.state == "finished", record.error
        assert archive.dump(load_model(OWNER, record.model)) == expected, "another model"
    return killed


def kill_worker(run: int) -> KilledRun | None:
    """Kill the worker that this process started, and it alone. None if it had already ended."""
    try:
        (worker,) = [p for p in psutil.Process().children() if _is_worker(p)]
        children = worker.children(recursive=True)
        worker.kill()
    except (ValueError, psutil.NoSuchProcess):
        return None
    started = time.monotonic()
    wait_for(lambda: not runs.run_status(OWNER, run).active, seconds=NOTICE_SECONDS)
    wait_for(lambda: not any(map(_is_running, children)), seconds=4 * NOTICE_SECONDS)
    seconds = time.monotonic() - started
    check_integrity()
    return KilledRun(runs.run_status(OWNER, run), len(children), seconds)


def start_worklist(model: str) -> None:
    """The sample cohort's patients, on follow-up under this model."""
    approve_model(OWNER, model)
    policy = save_policy(OWNER, "usual", Policy(model, "recurrence", 0.4))
    approve_policy(OWNER, policy.label)
    sheet = samples.lung_table().assign(last_fraction_date="2026-03-20")
    sheet = sheet.drop(columns=["recurred", "recurrence_days", "died", "survival_days"])
    sheet["name"] = [f"Surname{number:05}" for number in range(len(sheet))]
    apply_plan(OWNER, plan_worklist(OWNER, _WORKLIST, policy.label, samples.as_file(sheet)))


def check_integrity() -> None:
    with closing(sqlite3.connect(registry.database().path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def write_for_ever(kind: str) -> None:
    """Print each write's name once it has been acknowledged."""
    file, spec = samples.as_file(samples.lung_table(_IMPORTED_PATIENTS)), parse_spec(samples.SPEC)
    for number in itertools.count():
        if kind == "import":
            done = import_cohort(OWNER, [file], "imported", spec=spec).record.label
        else:
            seen, done = entry_record(OWNER, _WORKLIST, _ENTRY), f"note {os.getpid()} {number}"
            save_edit(OWNER, seen, replace(Edit.of(seen.entry), note=done))
        print(done, flush=True)


def main(kills: int) -> None:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RADRISK_HOME"] = folder
        run = samples.store_run(samples.trained())
        third = kills // 3
        imports = kill_imports(third, chance)
        print(f"import: {third} kills, {imports} acknowledged, none lost")
        edits = kill_edits(third, chance, run.model)
        print(f"worklist: {third} kills, {edits} acknowledged, none lost")
        killed = kill_training(kills - 2 * third, chance)
        shares = [outcome.record.progress for outcome in killed]
        print(
            f"training: {len(killed)} kills from {min(shares):.0%} to {max(shares):.0%} done, all "
            f"resumed to the same model; noticed, with no process left, within "
            f"{max(outcome.seconds for outcome in killed):.2f} s"
        )


def _kill_writer(kind: str, chance: random.Random) -> list[str]:
    code = f"from benchmarks.kills import write_for_ever; write_for_ever({kind!r})"
    root = Path(__file__).parent.parent
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, cwd=root
    ) as writer:
        first = writer.stdout.readline()
        time.sleep(chance.uniform(0, 0.5))
        assert first and writer.poll() is None, "the writer stopped by itself"
        writer.kill()
        printed = first + writer.stdout.read()
    check_integrity()
    return printed.split("\n")[:-1]


def _is_worker(process: psutil.Process) -> bool:
    return _is_running(process) and "core.workflows.worker" in process.cmdline()


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
