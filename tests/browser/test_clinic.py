"""A look-up in clinic, and two weeks of review."""

import io

import openpyxl
import pandas as pd
from playwright.sync_api import expect

from core.surveillance.entry import Status
from core.surveillance.outlook import in_100
from core.workflows.access import Role
from core.workflows.scoring import score_file
from core.workflows.users import add_user
from dashboard.server.links import sign_in_link
from tests import clinic
from tests.people import OWNER
from tests.samples import as_file
from tests.servers import wait_for

_ROW_PIXELS = 33


def test_a_look_up_in_clinic(tab, server):
    model = clinic.approved_model(cohort="look-up", family=True)
    sheet = clinic.weekly_sheet(2).assign(
        id=["LOOK-1", "LOOK-2"], **{"RT end": clinic.days_ago(430)}
    )
    clinic.start(clinic.approved_policy(model, name="look-up"), sheet, name="look-up")
    risks = [in_100(risk) for risk in score_file(OWNER, model, as_file(sheet))["risk"]]

    tab.open("patient")
    find(tab, "LOOK-1")
    tab.sees(f"About {risks[0]} in 100 patients like this one have a recurrence within 2 years")
    tab.sees("clear at 14 months")
    assert not any(word in tab.main.inner_text().lower() for word in (" die", "death"))
    tab.main.get_by_text("Show survival").click()
    tab.sees("have a recurrence or die")
    printout = tab.context.new_page()
    printout.set_content(tab.download("Printout").decode())
    assert "Name0" in printout.inner_text("body")
    assert b"/Count 1\n" in printout.pdf(prefer_css_page_size=True)
    printout.close()

    find(tab, "LOOK-2")
    tab.sees(f"About {risks[1]} in 100 patients like this one have a recurrence")
    assert not any(text in tab.main.inner_text() for text in ("Name0", "or die"))
    assert "LOOK" not in tab.page.url + server.log.read_text()


def test_two_weeks_of_review(tab, new_tab, server, tmp_path):
    policy = clinic.approved_policy(clinic.approved_model(cohort="review"), name="review")
    first = clinic.weekly_sheet(8)
    first.loc[7, clinic.INPUTS] = ""
    clinic.start(policy, first, name="review")
    tab.open("worklist?worklist=review")
    tab.sees("1 not scored + 0 no longer on follow-up")

    listed = clinic.rows("review")
    assert listed.index[6] != "00106"
    click_grid(tab, x=85, row=-1)  # sorts by name
    expect(tab.main.get_by_test_id("glide-cell-1-0")).to_have_text("Name0")
    dialog = open_row(tab, 6)
    expect(dialog).to_contain_text("00106 · Name6")

    colleague = new_tab(sign_in_link(server.url, add_user(OWNER, "nurse", Role.CLINICIAN)))
    colleague.open("worklist?worklist=review")
    theirs = open_row(colleague, listed.index.get_loc("00106"))
    theirs.get_by_label("Note").fill("Needs transport")
    theirs.get_by_label("Note").blur()
    colleague.click("Save")
    expect(theirs).to_be_hidden()

    dialog.get_by_role("combobox", name="Status").click()
    tab.page.get_by_role("option", name="Died").click()
    expect(dialog).to_contain_text("Died on")
    tab.click("Save")
    expect(dialog).to_contain_text("Not saved yet")
    expect(dialog.get_by_label("Note")).to_have_value("Needs transport")
    assert clinic.record("00106", name="review").entry.status == Status.FOLLOW_UP
    tab.click("Save")
    expect(dialog).to_be_hidden()

    tab.open("worklist?worklist=review")
    tab.sees("1 not scored + 1 no longer on follow-up")
    entry = clinic.record("00106", name="review").entry
    assert (entry.status, entry.note) == (Status.DIED, "Needs transport")

    second = pd.concat([first.drop(index=2), first.loc[[3]].assign(id="00999")])
    second.loc[0, "Last CT"] = clinic.days_ago(1)
    second.loc[6, "Status"] = "Booked"
    second.to_excel(tmp_path / "week 2.xlsx", index=False)
    tab.open_tab("This week's sheet")
    tab.upload(tmp_path / "week 2.xlsx")
    tab.sees("8 in = 7 scored + 1 not scored")
    assert len(clinic.rows("review")) == 8
    tab.click("Apply these changes")
    tab.sees("9 patients =")
    for count in ("7 Overdue", "1 New", "1 Missing from sheet"):
        expect(tab.main.get_by_role("button", name=count)).to_be_visible()
    recalled = openpyxl.load_workbook(io.BytesIO(tab.download("Workbook")))["To recall"]["A"][1:]
    assert {cell.value for cell in recalled} == {*first["id"], "00999"} - {"00100", "00106"}

    tab.open_tab("This week's sheet")
    tab.upload(tmp_path / "week 2.xlsx")
    tab.sees("This changes nothing")

    tab.open_tab("Review")
    tab.click("1 Missing from sheet")
    tab.sees("1 shown")
    expect(open_row(tab, 0)).to_contain_text("00102")
    tab.click("See their risk")
    tab.sees("patients like this one")
    tab.sees("00102 · Name2")
    assert "00102" not in tab.page.url + server.log.read_text()
    tab.menu("Worklist")
    tab.sees("1 shown")


def find(tab, identifier):
    box = tab.main.get_by_label("Patient id")
    box.fill(identifier)
    box.press("Enter")
    tab.sees(f"{identifier} · ")
    tab.settle()


def click_grid(tab, *, x, row):
    """The grid is a canvas. Its header is row -1. It takes a click once it has seen the pointer."""
    grid = tab.main.get_by_test_id("stDataFrame")
    expect(grid.locator("td").first).to_be_attached()
    box = grid.bounding_box()
    place = box["x"] + x, box["y"] + _ROW_PIXELS * (row + 1.5)

    def is_pointing():
        tab.page.mouse.move(place[0] - 2, place[1])
        tab.page.mouse.move(*place)
        return (
            grid.locator(".dvn-scroller").evaluate("e => getComputedStyle(e).cursor") == "pointer"
        )

    wait_for(is_pointing)
    tab.settle()
    tab.page.mouse.click(*place)


def open_row(tab, row):
    click_grid(tab, x=35, row=row)
    dialog = tab.page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Save")).to_be_visible()
    tab.settle()
    return dialog
