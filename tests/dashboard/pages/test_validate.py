import json

import pytest

from benchmarks.simulation import SPEC
from core.cohorts.spec import parse_spec
from core.errors import NotAllowedError
from core.files import File
from core.models.file import export_model
from core.workflows.importing import import_cohort
from core.workflows.sharing import import_model
from core.workflows.validation import LocalData, validate_model
from tests.core.training.quick import single, task_table
from tests.people import CLINICIAN, OWNER


@pytest.fixture
def model():
    """Another hospital's model, and a local cohort with far fewer events."""
    table = task_table(0, 500, event_rate=0.15).rename(columns={"gtv": "Vol"})
    file = File("local.csv", table.to_csv(index=False).encode())
    import_cohort(OWNER, [file], "local", spec=parse_spec(SPEC))
    return import_model(OWNER, File("theirs", export_model(single()[1].model, "theirs"))).label


def test_the_commands_validate_recalibrate_and_compare(radrisk, model, tmp_path):
    before = json.loads(radrisk("validate", model, "local", "--column", "gtv=Vol", "--json").out)
    assert before["auc"] > 0.6 and before["observed_expected"] < 0.6
    assert {"brier", "calibration_slope"} <= set(before)
    assert (before["columns"]["gtv"], before["trained_on"]) == ("Vol", 0)

    made = json.loads(radrisk("recalibrate", model, "local", "--json").out)
    assert made["model"] == "theirs@2"
    assert made["observed_expected"] == pytest.approx(1, abs=0.05)
    assert json.loads(radrisk("validate", "theirs@2", "local", "--json").out)["trained_on"] == 500
    assert "learnt from all" in radrisk("recalibrate", "theirs@2", "local").err
    assert (
        "Would move to high risk" in radrisk("compare", model, "theirs@2", "--cohort", "local").out
    )

    radrisk("report", "theirs@2", "--out", tmp_path / "report.html")
    assert "Recalibration refitted intercept" in (tmp_path / "report.html").read_text()


def test_the_page_names_a_column_whose_codes_the_model_does_not_know(open_page, model):
    table = task_table(0, 200)
    table["sex"] = table["sex"].factorize()[0] + 1
    file = File("coded.csv", table.to_csv(index=False).encode())
    import_cohort(OWNER, [file], "coded", spec=parse_spec(SPEC))
    assert "holds none of the values" in open_page("validate", model=model).warning[0].value
    assert not open_page("validate", model=model, cohort="local").warning


def test_a_clinician_may_not_validate(model):
    with pytest.raises(NotAllowedError):
        validate_model(CLINICIAN, model, LocalData("local"))


def test_the_page_drops_an_answer_when_the_question_changes(open_page, model):
    page = open_page("validate", model=model)
    next(button for button in page.button if button.label == "Validate").click().run()
    assert "far too high" in page.error[0].value
    assert any(button.label == "Recalibrate" for button in page.button)
    next(box for box in page.selectbox if box.label == "Site").select("test").run()
    assert not page.error
