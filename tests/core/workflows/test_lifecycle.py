from dataclasses import replace

import numpy as np
import pytest

from benchmarks.kills import start_worklist
from core.errors import InputError
from core.evaluation.estimate import Estimate
from core.models.predictor import Calibration
from core.workflows import lifecycle, models
from core.workflows.cohorts import delete_cohort
from core.workflows.runs import list_runs
from core.workflows.scoring import score_cohort
from tests import samples
from tests.people import CLINICIAN, MODELLER, OWNER


def recalibrate(run, **extras):
    model = models.load_model(OWNER, run.model)
    shifted = replace(model, heads=(replace(model.lead, calibration=Calibration(1, 1)),))
    return lifecycle.register_model(MODELLER, shifted, parent=run.model, cohort="lung", **extras)


def in_clinic(*, simulated=False):
    return [record.label for record in models.clinical_models(CLINICIAN, simulated=simulated)]


def test_a_version_keeps_its_lineage_and_history(run):
    lifecycle.approve_model(OWNER, run.model, reason="Agreed at the team meeting")
    lifecycle.approve_model(OWNER, run.model)
    record = lifecycle.retire_model(OWNER, "lung-recurrence")
    assert (record.label, record.cohort, record.run) == ("lung-recurrence@1", "lung@1", run.id)
    assert [(c.status, c.reason) for c in models.model_history(OWNER, run.model)] == [
        ("candidate", "Trained"),
        ("approved", "Agreed at the team meeting"),
        ("retired", ""),
    ]
    stored = models.load_held_out(OWNER, run.model)["recurrence"]
    fitted = samples.trained().held_out["recurrence"]
    np.testing.assert_array_equal(stored.cell_risks, fitted.cell_risks)


def test_the_clinic_gets_approved_models_with_the_latest_approval_first(run):
    second = samples.add_run(samples.trained(), "lung").model
    assert in_clinic() == []
    lifecycle.approve_model(OWNER, second)
    lifecycle.approve_model(OWNER, run.model)
    assert in_clinic() == [run.model, second]
    lifecycle.retire_model(OWNER, run.model)
    assert in_clinic() == [second]


def test_a_demo_model_needs_no_approval_and_never_reaches_real_patients(run):
    demo = samples.store_run(samples.trained(), cohort="demo", simulated=True).model
    assert in_clinic(simulated=True) == [demo]
    assert score_cohort(CLINICIAN, demo, "demo")["note"].str.contains("Simulated model").all()
    lifecycle.approve_model(OWNER, demo)
    assert in_clinic() == []
    with pytest.raises(InputError, match="cannot be used on real ones"):
        score_cohort(OWNER, demo, "lung")
    assert score_cohort(OWNER, run.model, "demo")["note"].str.contains("Simulated patient").all()


def test_recalibrating_adds_a_candidate_and_leaves_its_parent(run):
    lifecycle.approve_model(OWNER, run.model)
    before = score_cohort(OWNER, run.model, "lung")
    figures = Estimate(0.7, 0.6, 0.8)
    record = recalibrate(run, auc=figures, evaluation=figures)
    assert (record.label, record.status) == ("lung-recurrence@2", "candidate")
    assert (record.parent, record.run, record.auc) == (run.model, None, figures)
    assert models.load_evaluation(OWNER, record.label, Estimate) == figures
    assert score_cohort(OWNER, run.model, "lung").equals(before)
    assert not score_cohort(OWNER, record.label, "lung")["risk"].equals(before["risk"])


def test_a_recalibrated_formula_gets_a_name_of_its_own(run):
    formula = models.load_model(OWNER, "quantec")
    record = lifecycle.register_model(OWNER, formula, parent="quantec", cohort="lung")
    assert models.model_record(OWNER, "quantec-local") == record
    assert record.parent == "quantec"
    with pytest.raises(InputError, match="published formula"):
        lifecycle.retire_model(OWNER, "quantec")


def test_a_model_that_storage_would_change_is_not_saved(run, monkeypatch):
    model = models.load_model(OWNER, run.model)
    monkeypatch.setattr(lifecycle.archive, "load", lambda kind, data: model)
    with pytest.raises(ValueError, match="differ from the fitted"):
        recalibrate(run)
    assert len(models.list_models(OWNER, published=False)) == 1


def test_a_model_that_something_depends_on_is_not_deleted(run):
    child = recalibrate(run).label
    with pytest.raises(InputError, match=r"models \(1\)"):
        lifecycle.delete_model(OWNER, run.model)
    start_worklist(child)
    lifecycle.retire_model(OWNER, child)
    with pytest.raises(InputError, match=r"policies \(1\)"):
        lifecycle.delete_model(OWNER, child)


@pytest.mark.parametrize(
    "use", [lifecycle.approve_model, lambda person, model: score_cohort(person, model, "lung")]
)
def test_a_model_that_has_been_in_use_is_retired_before_it_is_deleted(run, use):
    use(OWNER, run.model)
    with pytest.raises(InputError, match="must be retired"):
        lifecycle.delete_model(OWNER, run.model)
    lifecycle.retire_model(OWNER, run.model)
    lifecycle.delete_model(OWNER, run.model)
    assert list_runs(OWNER) == []
    assert delete_cohort(OWNER, "lung").label == "lung@1"


def test_a_name_alone_is_the_version_in_use(run, radrisk):
    name = "lung-recurrence"
    second, third = (samples.add_run(samples.trained(), "lung").model for _ in range(2))
    lifecycle.retire_model(OWNER, third)
    assert models.model_record(OWNER, name).label == second
    lifecycle.approve_model(OWNER, run.model)
    scored = radrisk("score", name, "--cohort", "lung")
    assert scored.out.splitlines()[1].endswith(run.model)
    assert f"{name} is {run.model} (approved)" in scored.err
    latest = samples.add_run(samples.trained(), "lung").model
    assert lifecycle.approve_model(OWNER, name).label == latest
    assert models.model_record(OWNER, name).label == latest
