import html
import re
from dataclasses import replace

import pytest

from core.files import File
from core.training.validation import Validation
from core.workflows.audit import read_log
from core.workflows.cohorts import store_cohort
from core.workflows.lifecycle import retire_model
from core.workflows.models import load_evaluation
from core.workflows.report import model_report
from core.workflows.runs import load_results
from core.workflows.sharing import export_model, import_model
from core.workflows.validation import LocalData, recalibrate_model
from tests import samples
from tests.people import OWNER, VIEWER


def words(page):
    """What a reader sees, apart from the charts."""
    shown = re.sub(r"<(script|style).*?</\1>", "", page, flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]*>", " ", shown))


def test_the_command_writes_the_whole_report_with_the_verdict_first(run, radrisk, tmp_path):
    assert radrisk("report", run.model, "--out", tmp_path / "report.html").code == 0
    text = words((tmp_path / "report.html").read_text(encoding="utf-8"))
    outcome = load_results(OWNER, run.id).outcomes[0]
    in_order = [
        outcome.verdict.sentences[0],
        "Table 1",
        outcome.methods[0],
        "Patient flow",
        "Learners by feature reductions",
        outcome.external.auc.show(".3f"),
        "Kaplan-Meier curves for",
        "Decision curve",
        "Keep these in mind",
        "not a claim of compliance",
    ]
    places = [text.index(part) for part in in_order]
    assert places == sorted(places)
    assert "Simulated" not in text


def test_it_names_no_patient_and_nothing_outside_itself(run):
    page = model_report(VIEWER, run.model)
    assert "PT-0" not in page
    largest = samples.lung_table().gtv.nlargest(5)
    assert not any(f"{value}" in words(page) for value in largest)
    markup = re.sub(r"<script>.*?</script>", "", page, flags=re.DOTALL)
    assert all(a.startswith(("#", "data:")) for a in re.findall(r'(?:href|src)="(.*?)"', markup))
    assert read_log(OWNER, action="exported report").entries[0].person == VIEWER.name


def test_a_simulated_or_retired_model_says_so_at_the_top():
    run = samples.store_run(samples.trained(), simulated=True)
    retire_model(OWNER, run.model)
    top = words(model_report(OWNER, run.model)).partition("AUC")[0]
    assert "Simulated data: not for clinical use" in top
    assert "This model is retired" in top


def test_a_recalibrated_model_shows_its_own_calibration_and_not_the_old(run):
    table = samples.lung_table(400, seed=2)
    late = table.assign(id="Z" + table.id, gtv=table.gtv * 6)
    store_cohort(OWNER, "elsewhere", samples.build(late))
    label = recalibrate_model(OWNER, run.model, LocalData("elsewhere")).record.label
    text = words(model_report(OWNER, label))
    new = load_evaluation(OWNER, label, Validation).outcomes[0].evaluation
    old = load_results(OWNER, run.id).outcomes[0].internal
    assert f"Recalibrated from {run.model} on elsewhere@1" in text
    assert new.calibration.slope.show() in text
    assert old.calibration.slope.show() not in text


def test_an_imported_model_has_no_figures_but_keeps_its_warning():
    trained = samples.trained()
    heads = (replace(trained.model.lead, caution="Do not rely on this model: it is poor."),)
    run = samples.store_run(replace(trained, model=replace(trained.model, heads=heads)))
    record = import_model(OWNER, File("model.radrisk", export_model(OWNER, run.model)))
    text = words(model_report(OWNER, record.label))
    assert "Do not rely on this model: it is poor." in text
    assert "check it on your own patients" in text
    assert "AUC" not in text


@pytest.mark.parametrize("formula", ["quantec", "appelt", "lkb"])
def test_a_published_formula_lists_its_inputs_and_limits(formula):
    text = words(model_report(VIEWER, formula))
    assert "lung_mean_gy" in text
    assert "conventional fractionation" in text


def test_an_unknown_model_writes_nothing(radrisk, tmp_path):
    finished = radrisk("report", "missing", "--out", tmp_path / "report.html")
    assert finished.code != 0
    assert "missing" in finished.err
    assert not (tmp_path / "report.html").exists()
