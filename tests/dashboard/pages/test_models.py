import pytest

from core.workflows.models import list_models, model_history, model_record
from core.workflows.sharing import export_model
from tests.dashboard.reading import press, shown
from tests.people import CLINICIAN, MODELLER, OWNER, VIEWER
from tests.samples import store_run, trained


def offered(app):
    return {button.label for button in [*app.button, *app.get("download_button")]}


def test_a_models_link_shows_that_version_with_its_lineage(open_page, run):
    newer = store_run(trained())
    assert open_page("models").query_params["model"] in (newer.model, [newer.model])
    app = open_page("models", model=run.model)
    assert app.metric[0].value == run.auc.show()
    lineage = app.table[0].value.to_string().replace("\\", "").replace("\u2060", "")
    assert "lung@1" in lineage
    assert "South" in lineage


def test_a_version_is_approved_with_a_reason_and_must_be_retired_to_be_deleted(open_page, run):
    app = open_page("models")
    app.text_input(key=f"why-Approve-{run.model}").input("Agreed at the meeting")
    press(app, "Yes, approve")
    change = model_history(OWNER, run.model)[-1]
    assert (change.status, change.reason) == ("approved", "Agreed at the meeting")
    assert "must be retired" in shown(press(app, "Yes, delete"))
    press(app, "Yes, retire")
    assert model_record(OWNER, run.model).status == "retired"
    assert not press(app, "Yes, delete").error
    assert list_models(OWNER, published=False) == []


@pytest.mark.parametrize(
    ("person", "actions"),
    [
        (VIEWER, {"Report"}),
        (CLINICIAN, {"Report"}),
        (MODELLER, {"Report", "Export", "Replay", "Yes, delete"}),
    ],
)
def test_each_role_is_offered_only_what_it_may_do(open_page, run, person, actions):
    assert offered(open_page("models", person=person)) == actions


def test_a_model_that_holds_rows_says_why_it_cannot_be_exported(open_page):
    store_run(trained(holds_rows=True))
    assert "holds patients' rows" in shown(press(open_page("models"), "Export"))


def test_an_imported_file_becomes_a_candidate_and_a_damaged_one_is_refused(open_page, run):
    data = export_model(OWNER, run.model)
    app = open_page("models")
    app.file_uploader[0].upload("broken.radrisk", data[:200]).run()
    assert press(app, "Import as a candidate").error
    app.file_uploader[0].upload("sent.radrisk", data).run()
    press(app, "Import as a candidate")
    imported = list_models(OWNER)[0]
    assert (imported.origin, imported.status) == ("imported", "candidate")
    assert app.selectbox(key="picker-model").value == imported.label


def test_a_simulated_model_says_so(open_page):
    store_run(trained(), simulated=True)
    assert "Simulated data" in shown(open_page("models"))
