"""The clinical pages, without a browser."""

import re
from dataclasses import replace

import pytest

from core.files import File
from core.models.file import export_model
from core.surveillance.outlook import in_100
from core.surveillance.policy import Policy
from core.workflows.lifecycle import approve_model
from core.workflows.policies import policy_record, save_policy
from core.workflows.scoring import score_cohort, score_file
from core.workflows.sharing import import_model
from tests import clinic, samples
from tests.core.training.quick import single
from tests.dashboard.reading import press, shown, tables
from tests.people import CLINICIAN, OWNER, VIEWER
from tests.samples import as_file


def field(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


@pytest.mark.parametrize("page", ["patient", "surveillance", "policy"])
def test_a_model_that_awaits_approval_is_named_and_not_used(open_page, run, page):
    assert f"{run.model} is trained and awaits approval" in shown(open_page(page, person=CLINICIAN))


def test_the_form_starts_blank_gives_the_files_risk_and_forgets_the_patient(open_page):
    model, sheet = clinic.approved_model(), clinic.weekly_sheet(1)
    sheet.loc[0, clinic.INPUTS] = [71, "", "T3", 1.234, ""]
    app = open_page("patient", person=CLINICIAN)
    app.segmented_control(key="patient-way").set_value("Blank form").run()

    def is_blank():
        return {w.value for w in (*app.number_input, *app.selectbox)} == {None, "Unknown"}

    assert is_blank()
    assert "No risk and no group" in shown(press(app, "Show the risk"))
    press(app, "Change the answers")
    field(app.number_input, "Age").set_value(71)
    field(app.number_input, "GTV").set_value(1.234)
    field(app.selectbox, "T stage").set_value("T3")
    risk = in_100(score_file(OWNER, model, as_file(sheet))["risk"][0])
    assert f"About {risk} in 100 patients like this one" in shown(press(app, "Show the risk"))
    field(app.number_input, "For the risk from today").set_value(30).run()
    assert "no longer applies" in shown(app)
    press(app, "Next patient")
    assert is_blank()


def test_surveillance_sorts_a_cohort_into_groups(open_page):
    groups = score_cohort(OWNER, clinic.approved_model(), "lung")["group"].value_counts()
    app = press(open_page("surveillance", person=CLINICIAN), "Score this cohort")
    counts = [150, groups["high"], groups["low"], 0]
    assert list(metrics(app).values()) == list(map(str, counts))
    assert app.dataframe[0].value["Risk in 100"].is_monotonic_decreasing


def test_a_file_is_scored_by_the_model_that_fits_it_and_notes_use_the_forms_words(open_page):
    model = clinic.approved_model()
    other = import_model(OWNER, File("theirs", export_model(single()[1].model, "theirs")))
    approve_model(OWNER, other.label)
    sheet = samples.lung_table(3)[["id", *clinic.INPUTS]].assign(t_stage="", bmi=24)
    app = open_page("surveillance", person=CLINICIAN)
    app.segmented_control(key="surveillance-way").set_value("A file").run()
    app.file_uploader[0].upload("new.csv", as_file(sheet).data).run()
    assert field(app.selectbox, "Model").options == [model, other.label]
    assert app.dataframe[0].value["Note"].str.contains("imputed: T stage").all()


def test_the_owner_sees_a_models_verdict_before_approving_its_policy(open_page):
    trained = samples.trained()
    head = replace(trained.model.lead, caution="Do not rely on this model")
    run = samples.store_run(replace(trained, model=replace(trained.model, heads=(head,))))
    model = approve_model(OWNER, run.model).label
    save_policy(CLINICIAN, "lung", Policy(model, "recurrence", 0.4))
    app = open_page("policy", state={"policy-tab": "Saved policies"})
    assert [warning.value for warning in app.warning] == [head.caution]


def test_a_policy_is_chosen_in_scans_saved_and_approved(open_page):
    clinic.approved_model()
    app = open_page("policy")
    app.segmented_control(key="policy-way").set_value("Scans a year").run()
    budget = app.slider[0].value
    assert 0.95 * budget < int(metrics(app)["CT scans a year"]) <= budget
    assert set(tables(app)[0]["Scans a year"][:3]) == {metrics(app)["CT scans a year"]}
    scans = tables(app)[0]["Scans a year"].astype(int).tolist()
    assert f"{scans[0] - scans[-1]} more than with everyone" in shown(app)
    threshold = int(re.search(r"High risk starts at (\d+)", shown(app))[1]) / 100
    field(app.text_input, "Name of the policy").set_value("lung")
    press(app, "Save the policy")
    assert policy_record(OWNER, "lung").policy.threshold == pytest.approx(threshold, abs=0.005)
    app.session_state["policy-tab"] = "Saved policies"
    press(app, "Approve")
    assert policy_record(OWNER, "lung").usable
    clinic.approved_policy(policy_record(OWNER, "lung").policy.model, name="later")
    app.session_state["policy-tab"] = "Saved policies"
    app.run()
    app.session_state["policy-tab"] = "Saved policies"
    app.button(f"enrol-{policy_record(OWNER, 'lung').key}").click().run()
    assert field(app.selectbox, "Policy").value == "lung@1"


def test_a_cohort_is_enrolled_from_the_page(open_page):
    clinic.approved_policy(clinic.approved_model())
    app = open_page("worklist", person=CLINICIAN)
    field(app.text_input, "Name of the worklist").set_value("clinic")
    app.segmented_control[0].set_value("A cohort").run()
    field(app.selectbox, "Cohort").set_value("lung@1").run()
    assert "150 in = 150 scored + 0 not scored" in shown(app)
    assert "150 patients =" in shown(press(app, "Start the worklist"))


def test_who_would_move_the_demand_and_the_monitor(open_page):
    model = clinic.approved_model()
    clinic.start(clinic.approved_policy(model), clinic.weekly_sheet())
    clinic.approved_policy(model, threshold=0.1)
    moving = int(clinic.rows()["risk"].between(0.1, 0.4).sum())
    app = open_page("worklist", person=CLINICIAN, state={"worklist-tab": "Change policy"})
    assert f"{moving} would move to high risk, and 0 to low" in shown(app)
    assert len(app.dataframe[0].value) == moving
    app = open_page("worklist", person=CLINICIAN, state={"worklist-tab": "CT demand"})
    assert tables(app)[0]["Overdue now"].tolist() == ["12"] + ["0"] * 11
    text = shown(open_page("monitor", person=VIEWER))
    assert "0 of 12 patients" in text
    assert "too early" in text
