import csv
import io

import pytest

from core.errors import NotAllowedError
from core.surveillance.outlook import outlook
from core.workflows import audit
from core.workflows.lifecycle import approve_model
from core.workflows.patient import awaiting_approval, form_case, form_models, look_up
from core.workflows.worklist.updates import apply_plan, plan_worklist
from tests.clinic import INPUTS, approved_model, approved_policy
from tests.people import CLINICIAN, MODELLER, OWNER
from tests.samples import add_run, lung_table, trained


def risk(case):
    return outlook(case.model, case.inputs).main.risk


def test_a_patient_has_one_risk_on_the_form_in_a_cohort_on_a_list_and_in_a_file(radrisk, tmp_path):
    model, table = approved_model(), lung_table().head(8)
    table.to_csv(tmp_path / "patients.csv", index=False)
    printed = radrisk("score", model, tmp_path / "patients.csv").out
    expected = [float(row["risk"]) for row in csv.DictReader(io.StringIO(printed))]
    answers = table[INPUTS].astype(object).where(table.notna(), None).to_dict("records")
    on_form = [risk(form_case(CLINICIAN, model, answer)) for answer in answers]
    in_cohort = [risk(look_up(CLINICIAN, name).cases[0]) for name in table["id"]]
    apply_plan(CLINICIAN, plan_worklist(CLINICIAN, "clinic", approved_policy(model), "lung"))
    on_list = [look_up(CLINICIAN, name).cases[0] for name in table["id"]]
    assert all(case.policy for case in on_list)
    for found in (on_form, in_cohort, list(map(risk, on_list))):
        assert found == pytest.approx(expected, abs=1e-9)


def test_a_candidate_is_named_but_not_used(run):
    assert (form_models(CLINICIAN), look_up(CLINICIAN, "PT-00001").cases) == ([], ())
    assert [record.label for record in awaiting_approval(CLINICIAN)] == [run.model]


def test_among_many_approved_models_the_worklists_then_the_latest_is_used():
    first = approved_model()
    latest = [approve_model(OWNER, add_run(trained(), "lung").model).label for _ in range(3)][-1]
    assert [record.label for record in form_models(CLINICIAN)] == [latest]
    assert [case.record.label for case in look_up(CLINICIAN, "PT-00001").cases] == [latest]
    for name in ("clinic", "another"):
        apply_plan(CLINICIAN, plan_worklist(CLINICIAN, name, approved_policy(first), "lung"))
    assert [case.record.label for case in look_up(CLINICIAN, "PT-00001").cases] == [first]


def test_the_demos_model_is_not_used_for_a_real_cohort(run):
    approved_model(cohort="demo", simulated=True)
    assert [case.source for case in look_up(CLINICIAN, "PT-00001").cases] == ["the cohort demo@1"]


def test_a_look_up_is_for_clinicians_and_is_logged(run):
    with pytest.raises(NotAllowedError):
        look_up(MODELLER, "PT-00001")
    assert look_up(CLINICIAN, "nobody").identifier is None
    assert look_up(CLINICIAN, " pt-00001 ").identifier == "PT-00001"
    logged = audit.read_log(OWNER, action="looked up patient").entries
    assert [(entry.person, entry.patient) for entry in logged] == [("clinician", "PT-00001")]
