"""The main job, from a spreadsheet to scored patients, with nothing done behind the pages."""

import io

import pandas as pd
from playwright.sync_api import expect

from core.workflows.models import model_record
from core.workflows.runs import list_runs, load_results
from core.workflows.scoring import score_file
from tests.people import OWNER
from tests.samples import as_file, lung_table

SPEC = """\
id = "id"
site = "site"

[outcomes.recurrence]
event = "recurred"
time = "recurrence_days"
unit = "days"
horizon_days = 730
"""


def test_import_train_heatmap_roc_kaplan_meier_and_score(tab, tmp_path):
    table = lung_table(160, seed=5).drop(columns=["died", "survival_days", "bmi"])
    table["id"] = [f"00{number}" for number in range(len(table))]
    table.to_csv(tmp_path / "journey.csv", index=False)
    (tmp_path / "journey.toml").write_text(SPEC)

    tab.open("import")
    tab.upload(tmp_path / "journey.toml", nth=1)
    tab.upload(tmp_path / "journey.csv")
    tab.sees("160 patients")
    tab.click("Import cohort")
    tab.follow("Train a model")

    tab.select("Test site", "South")
    tab.sees("Riley's criteria")
    tab.click("Start training")
    tab.sees("Recommended on journey@1")
    tab.follow("See the results")

    run = next(run for run in list_runs(OWNER) if run.cohort == "journey@1")
    outcome = load_results(OWNER, run.id).outcomes[0]
    assert outcome.headline.value > 0.65
    assert f"run={run.id}" in tab.page.url
    tab.sees(f"{outcome.headline.value:.2f}")
    click_the_worst_cell(tab, outcome.grid)
    for topic, figure in [("Discrimination", "ROC curve"), ("Risk groups", "Kaplan-Meier")]:
        tab.open_tab(topic)
        tab.sees(figure)
        expect(tab.main.locator(".js-plotly-plot .js-line:visible").first).to_be_attached()

    tab.follow("Open the model")
    assert b"Kaplan-Meier" in tab.download("Report")
    tab.click("Approve")
    tab.click("Yes, approve")
    tab.sees("Approved")
    assert model_record(OWNER, run.model).status == "approved"

    new = table.drop(columns=["site", "recurred", "recurrence_days"]).head(25)
    new.to_csv(tmp_path / "new.csv", index=False)
    tab.menu("Surveillance")
    tab.main.get_by_text("A file", exact=True).click()
    tab.upload(tmp_path / "new.csv")
    tab.sees("High risk starts at")
    scores = pd.read_csv(io.BytesIO(tab.download("CSV")), dtype={"id": str})
    assert scores["id"].tolist() == new["id"].tolist()
    assert set(scores["group"]) == {"high", "low"}
    assert (scores["risk"] - score_file(OWNER, run.model, as_file(new))["risk"]).abs().max() < 1e-4


def click_the_worst_cell(tab, grid):
    index, cell = min(
        ((i, cell) for i, cell in enumerate(grid.cells) if cell.auc >= 0), key=lambda c: c[1].auc
    )
    point = tab.main.locator(".js-plotly-plot").first.locator(".point").nth(index)
    roc = f"ROC curve: {grid.learners[cell.learner]} × {grid.reductions[cell.reduction]}"
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    expect(tab.main.locator(".hovertext")).to_be_visible()
    point.click(force=True)
    tab.sees(roc)
    tab.sees(f"This cell: {grid.intervals[index].show()}")
