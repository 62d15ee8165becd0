from pathlib import Path

import pytest

from core.errors import NotAllowedError
from core.files import File
from core.training.settings import Settings
from core.workflows import audit, backup, cohorts, lifecycle, models, remembered, runs, sharing
from core.workflows.erasure import erase_patient
from core.workflows.scoring import score_cohort, score_file
from tests import samples
from tests.people import CLINICIAN, MODELLER, OWNER, VIEWER

MODEL = "lung-recurrence@1"
NOT_OWNER, NOT_MODELLER = (VIEWER, CLINICIAN, MODELLER), (VIEWER, CLINICIAN)
REFUSED = [
    (NOT_OWNER, lifecycle.approve_model, MODEL),
    (NOT_OWNER, lifecycle.retire_model, MODEL),
    (NOT_OWNER, erase_patient, "PT-00001"),
    (NOT_OWNER, backup.back_up),
    (NOT_OWNER, backup.restore, Path("backup.sqlite")),
    (NOT_OWNER, audit.read_log),
    (NOT_MODELLER, cohorts.store_cohort, "other", None),
    (NOT_MODELLER, cohorts.delete_cohort, "lung"),
    (NOT_MODELLER, cohorts.load_built, "lung"),
    (NOT_MODELLER, runs.start_run, "lung", Settings()),
    (NOT_MODELLER, runs.cancel_run, 1),
    (NOT_MODELLER, runs.resume_run, 1),
    (NOT_MODELLER, runs.replay_run, 1),
    (NOT_MODELLER, runs.delete_run, 1),
    (NOT_MODELLER, lifecycle.delete_model, MODEL),
    (NOT_MODELLER, sharing.export_model, MODEL),
    (NOT_MODELLER, sharing.import_model, File("model", b"")),
    (NOT_MODELLER, remembered.put, "key", "value"),
    (NOT_MODELLER, score_cohort, MODEL, "lung"),  # since it is not approved
    ((VIEWER, MODELLER), cohorts.find_patient, "PT-00001"),
    ((VIEWER,), cohorts.cohort_ids, "lung"),
    ((VIEWER,), cohorts.load_patients, "lung"),
    ((VIEWER,), score_file, "quantec", None),
]


def test_each_workflow_refuses_too_low_a_role_and_writes_nothing(run):
    before = audit.read_log(OWNER)
    for people, workflow, *arguments in REFUSED:
        for person in people:
            with pytest.raises(NotAllowedError):
                workflow(person, *arguments)
    assert audit.read_log(OWNER) == before


def test_a_viewer_reads_summaries_and_results(run):
    assert cohorts.list_cohorts(VIEWER)[0].patients == 150
    assert runs.load_results(VIEWER, run.id).outcomes[0].headline == run.auc
    assert models.model_record(VIEWER, MODEL).auc == run.auc


def test_the_log_says_who_did_what_and_holds_no_id(run):
    lifecycle.approve_model(OWNER, MODEL)
    cohorts.find_patient(CLINICIAN, "PT-00007")
    score_file(CLINICIAN, MODEL, samples.as_file(samples.lung_table(3), "PT-00001.csv"))
    sharing.export_model(MODELLER, MODEL)
    log = audit.read_log(OWNER)
    assert [(e.person, e.action, e.patient) for e in reversed(log.entries)] == [
        ("owner", "imported cohort", ""),
        ("owner", "trained model", ""),
        ("owner", "approved model", ""),
        ("clinician", "looked up patient", "PT-00007"),
        ("clinician", "scored patients", ""),
        ("modeller", "exported model", ""),
    ]
    assert not any("PT-" in entry.subject for entry in log.entries)
    assert len(audit.read_log(OWNER, who="clinician").entries) == 2
    assert len(audit.read_log(OWNER, action="approved model").entries) == 1
