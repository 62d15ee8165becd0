from playwright.sync_api import expect

from core.reporting.heatmap import best_cell, cell_name
from tests import samples


def test_a_click_on_a_cell_shows_its_curve_and_the_report_draws_offline(tab, browser, tmp_path):
    trained = samples.trained()
    run = samples.store_run(trained, cohort="clicked")
    grid = trained.results.outcomes[0].grid
    tab.open(f"results?run={run.id}")
    tab.sees(f"ROC curve: {cell_name(grid, grid.cells[best_cell(grid)])}")

    other = (best_cell(grid) + 9) % len(grid.cells)
    cell = tab.main.locator(".js-plotly-plot").first.locator(".scatterlayer .point").nth(other)
    cell.hover(force=True)
    expect(tab.main.locator(".hovertext")).to_have_text(cell_name(grid, grid.cells[other]))
    cell.click(force=True)
    tab.sees(f"ROC curve: {cell_name(grid, grid.cells[other])}")
    tab.sees(f"This cell: {grid.intervals[other].show()}")

    tab.open_tab("Risk groups")
    tab.sees("Kaplan-Meier curves for recurrence: test site")
    tab.sees("At risk")
    assert tab.download("CSV").decode("utf-8-sig").startswith("Measure,Development,Test site")

    report = tmp_path / "report.html"
    report.write_bytes(tab.download("Report"))
    with browser.new_context(offline=True) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())
        assert page.locator(".chart.js-plotly-plot").count() == page.locator(".chart").count() > 10
        with page.expect_download() as saved:
            page.get_by_role("button", name="SVG").first.click()
        assert saved.value.path().read_text(encoding="utf-8").startswith("<svg")
    assert (requests, complaints) == ([report.as_uri()], [])
