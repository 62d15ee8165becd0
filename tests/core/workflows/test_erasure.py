import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from benchmarks.kills import check_integrity, start_worklist
from core import archive
from core.errors import InputError
from core.models.scoring import predict
from core.workflows import audit, cohorts, lifecycle, models, registry, runs
from core.workflows.erasure import erase_patient
from core.workflows.journal import ReleasedError
from core.workflows.scoring import list_scorings, score_cohort
from core.workflows.training import store_trained
from db.connection import Database
from db.errors import RegistryError
from db.runs import keep, kept
from db.tables.runs import Run
from tests import samples
from tests.people import OWNER

PATIENT, ROW, AT_TEST_SITE = "PT-00041", 41, "PT-00003"


def on_disk(home):
    """Read by another process, since closing the file here would drop SQLite's locks on it."""
    files = [path for path in home.iterdir() if path.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


def test_erasure_reaches_every_table_and_the_files_free_space(run, home):
    table = samples.lung_table()
    cohorts.store_cohort(OWNER, "lung", samples.build(table[::-1]))
    score_cohort(OWNER, run.model, "lung@1")
    start_worklist(run.model)
    cohorts.find_patient(OWNER, PATIENT)
    traces = [PATIENT.encode(), b"Surname00041"]
    with registry.reading() as session:
        traces.append(models.model_row(session, run.model).held_out[-400:-380])
    assert all(trace in on_disk(home) for trace in traces)

    erased = erase_patient(OWNER, PATIENT)

    assert erased.cohorts == ["lung@2", "lung@1"]
    assert (erased.scores, len(erased.worklists), erased.spared) == (1, 1, [])
    assert not any(trace in on_disk(home) for trace in traces)
    assert b"Surname00042" in on_disk(home)
    check_integrity()
    rest = table.drop(index=ROW)
    for label, expected in [("lung@1", rest), ("lung@2", rest[::-1])]:
        patients = cohorts.load_patients(OWNER, label)
        assert patients.ids == list(expected["id"])
        assert list(patients.cohort.column("gtv")) == list(expected["gtv"])
        assert (patients.record.patients, patients.record.erased) == (149, 1)
        assert cohorts.load_report(OWNER, label).set_aside == {"erased on request": 1}
    assert list_scorings(OWNER, run.model)[0].scored == 149
    (later,) = cohorts.find_patient(OWNER, "PT-00010")
    assert later.alone.column("gtv") == [table["gtv"][10]]
    assert [e.patient for e in audit.read_log(OWNER).entries[1:3]] == ["(erased)"] * 2


def test_held_out_predictions_still_follow_the_rows(run):
    erase_patient(OWNER, PATIENT)
    before = samples.trained().held_out["recurrence"]
    after = models.load_held_out(OWNER, run.model)["recurrence"]
    for name, array in vars(before).items():
        np.testing.assert_array_equal(getattr(after, name), np.delete(array, ROW, axis=-1))
    assert models.model_record(OWNER, run.model).status == "candidate"
    with pytest.raises(InputError, match="cannot be repeated"):
        runs.replay_run(OWNER, run.id)


def test_a_model_that_holds_the_row_is_retired_and_emptied_with_its_descendants():
    run = samples.store_run(samples.trained(holds_rows=True))
    model = models.load_model(OWNER, run.model)
    cohorts.store_cohort(OWNER, "other", samples.build(samples.lung_table(30)))
    child = lifecycle.register_model(OWNER, model, parent=run.model, cohort="other").label
    lifecycle.approve_model(OWNER, child)
    assert erase_patient(OWNER, AT_TEST_SITE, found_in=["lung"]).models == []

    assert erase_patient(OWNER, PATIENT).models == [run.model, child]

    for label in (run.model, child):
        emptied = models.load_model(OWNER, label)
        assert models.model_record(OWNER, label).status == "retired"
        assert not emptied.holds_patient_rows
        assert np.isnan(predict(emptied, np.ones((2, len(model.inputs))))["recurrence"]).all()
        with pytest.raises(InputError, match="has been erased"):
            score_cohort(OWNER, label, "lung", retired=True)
        with pytest.raises(InputError, match="has been erased"):
            lifecycle.approve_model(OWNER, label)


def test_a_run_under_way_loses_its_checkpoints_and_cannot_finish(run):
    with registry.writing() as session:
        row = session.get_one(Run, run.id)
        row.state, token = "running", row.worker
        keep(session, run.id, {"fold": archive.dump(samples.lung_cohort().cohort)})
    erase_patient(OWNER, PATIENT)
    with registry.reading() as session:
        assert kept(session, run.id) == {}
    with pytest.raises(ReleasedError):
        store_trained(token, samples.trained())
    assert not runs.run_status(OWNER, run.id).resumable


def test_another_process_sees_an_erasure_at_once(run):
    assert len(cohorts.load_patients(OWNER, "lung").ids) == 150
    assert len(models.load_held_out(OWNER, run.model)["recurrence"].risk) == 150
    command = [sys.executable, "-c", "from dashboard.cli.main import main; main()"]
    subprocess.run([*command, "erase", PATIENT, "--yes"], check=True, capture_output=True)
    patients = cohorts.load_patients(OWNER, "lung")
    assert len(patients.ids) == len(patients.cohort) == 149
    assert len(models.load_held_out(OWNER, run.model)["recurrence"].risk) == 149


def test_an_erasure_that_was_cut_short_is_finished_by_the_next(run, home, monkeypatch):
    def fail(self):
        raise RegistryError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="again to finish"):
        patch.setattr(Database, "scrub", fail)
        erase_patient(OWNER, PATIENT)
    assert PATIENT.encode() in on_disk(home)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="nothing more was erased"):
        patch.setattr(Database, "scrub", fail)
        erase_patient(OWNER, AT_TEST_SITE)
    with pytest.raises(InputError, match=r"now finished.*no patient with that id"):
        erase_patient(OWNER, PATIENT)
    assert PATIENT.encode() not in on_disk(home)
    with closing(sqlite3.connect(registry.database().path)) as connection:
        assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)
