"""The Dose and Plan pages."""

import json

import numpy as np
import pytest

from core.cohorts.build import build_cohort
from core.cohorts.dose.variables import dose_variable
from core.cohorts.outcome import Endpoint
from core.cohorts.tables.table import Table
from core.cohorts.variable import Variable
from core.dose.metric import DoseMetric
from core.files import File
from core.links import expit
from core.models.file import export_model
from core.models.model import Discriminant, Head, Model, Spread
from core.models.predictor import Calibration, Pipeline
from core.models.shapes import Linear
from core.training.preparation import fit_preparation
from core.workflows.aliases import list_aliases
from core.workflows.audit import read_log
from core.workflows.cohorts import load_cohort, store_cohort
from core.workflows.dose import attach_dvhs
from core.workflows.lifecycle import approve_model
from core.workflows.sharing import import_model
from tests.dashboard.reading import press, shown
from tests.dvh_files import eclipse, zipped
from tests.people import CLINICIAN, OWNER, VIEWER

PLANS = [eclipse(f"P{i}", {"Lungs": 10 + 4 * i}) for i in range(12)]


def store_patients(files=()):
    rows = [[f"P{i}", str(50 + i % 5), "10", str(int(i >= 6))] for i in range(12)]
    built = build_cohort([Table.from_rows(["id", "age", "fractions", "pneumonitis"], rows)])
    store_cohort(OWNER, "lung", attach_dvhs(OWNER, built, files).built)


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def upload(page, file, place=0):
    page.file_uploader[place].set_value([(file.name, file.data, "text/plain")]).run()


def traces(page):
    return [t.get("name", "") for t in json.loads(page.get("plotly_chart")[0].proto.spec)["data"]]


def test_doubts_are_settled_and_the_curves_become_a_new_version(open_page):
    store_patients()
    both = [eclipse(f"P{i}", {"Lungs": 80, "Lungs-GTV": 60}) for i in (10, 11)]
    page = open_page("dose")
    upload(page, zipped(*PLANS[:10], *both, eclipse("X"), File("notes.txt", b"hello")))
    assert [metric.value for metric in page.metric] == ["10", "2", "1", "1"]
    first = page.dataframe[0].value.set_index("Patient").loc["P0"]
    assert (first["Lung mean (Gy)"], first["Lung stated (Gy)"]) == (5, 5)

    labelled(page.multiselect, "Lung").set_value(["Lungs-GTV"]).run()
    press(page, "Use this plan")
    assert [metric.value for metric in page.metric] == ["12", "0", "1", "1"]
    assert [str(alias.region) for alias in list_aliases(OWNER)] == ["Lungs-GTV"]

    labelled(page.checkbox, "Convert").check().run()
    press(page, "Add 12 DVHs as a new version")
    assert load_cohort(OWNER, "lung@1").curves == {}
    means = load_cohort(OWNER, "lung@2").column("lung_mean_eqd2_gy")
    assert means[10:] == pytest.approx([42, 42], abs=1e-3)

    press(page, "Forget")
    assert list_aliases(OWNER) == ()


def test_a_patient_is_drawn_against_the_medians_but_not_for_a_viewer(open_page):
    store_patients(PLANS)
    page = open_page("dose", person=CLINICIAN)
    page.text_input[0].set_value("P5").run()
    assert {"With pneumonitis (6)", "Without (6)", "This patient"} < set(traces(page))
    assert "mean dose 15.0 Gy, V20 33%" in shown(page)
    assert [entry.patient for entry in read_log(OWNER, action="looked up DVH").entries] == ["P5"]
    viewers = open_page("dose", person=VIEWER)
    assert len(traces(viewers)) == len(traces(page)) - 2
    assert not viewers.text_input


def local_model(dose):
    """Its output is expit((mean dose - 20) / 10 + (age - 60) / 10), and its risk is lower."""
    inputs = (dose, Variable("Age", "Age", "number", "age", "years"))
    preparation = fit_preparation(inputs, np.array([[10.0, 50], [30, 70]]), style="mean")
    head = Head(
        Endpoint("pneumonitis", "pneumonitis", "pneumonitis", None),
        Pipeline(preparation, Linear(preparation.scale / 10, 0.0)),
        threshold=0.3,
        calibration=Calibration(-1.0),
        discriminant=Discriminant(0.6, 200, np.linspace(0, 1, 101)),
    )
    spreads = (Spread(20, 0, 40, 20, 10, 0, (20,)), Spread(60, 40, 90, 60, 10, 0, (60,)))
    data = export_model(Model("chen", inputs, (head,), "id", spreads, 200), "local")
    return import_model(OWNER, File("local.radrisk", data)).label


@pytest.mark.parametrize(
    "dose",
    [
        dose_variable(DoseMetric("lung", "mean")),
        Variable("MLD", "MLD", "number", "organ_dose", "Gy"),
    ],
    ids=["trained on curves", "trained on a column"],
)
def test_two_plans_side_by_side(open_page, dose):
    model = local_model(dose)
    assert "No approved model" in shown(open_page("plan", person=CLINICIAN))
    approve_model(OWNER, model)
    page = open_page("plan", person=CLINICIAN)
    upload(page, eclipse("P1", {"Lungs": 40}))
    upload(page, eclipse("P1", {"Lungs": 20}, name="replan.txt"), 1)
    labelled(page.number_input, "Age").set_value(70)
    labelled(page.number_input, "Fractions").set_value(30).run()
    risks = [f"{100 * expit(np.array(score)):.0f} in 100" for score in (0, -1)]
    assert [metric.value for metric in page.metric] == risks
    for text in [
        "Discriminant +0.13",
        "54 of 200 training patients score higher",
        "Discriminant -0.10",
        "QUANTEC: **21 in 100**",
        "Appelt: **18 in 100**",
        "Lyman-Kutcher-Burman: **9 in 100**",
        "Lyman-Kutcher-Burman: **Not scored**",
    ]:
        assert text in shown(page)

    upload(page, eclipse("P2", {"Lungs": 40}))
    assert labelled(page.number_input, "Age").value is None
    assert "different patient ids" in shown(page)


def test_a_plan_waits_for_its_structure_and_a_stereotactic_one_is_refused(open_page):
    page = open_page("plan")
    upload(page, eclipse("P1", {"Lungs": 40, "Lungs-GTV": 20}))
    assert "could be Lungs or Lungs-GTV" in shown(page)
    assert "QUANTEC:" not in shown(page)
    page.multiselect[0].set_value(["Lungs"]).run()
    assert "QUANTEC: **21 in 100**" in shown(page)
    labelled(page.number_input, "Fractions").set_value(10).run()
    assert "QUANTEC: **Not scored**" in shown(page)
    assert "stereotactic" in shown(page)
