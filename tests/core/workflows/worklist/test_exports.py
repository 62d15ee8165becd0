import io

import openpyxl

from core.files import File
from core.surveillance.entry import Status
from core.workflows import audit
from core.workflows.worklist.exports import export_printout, export_workbook
from core.workflows.worklist.updates import plan_update
from tests.clinic import approved_model, approved_policy, days_ago, edit, start, weekly_sheet
from tests.people import CLINICIAN, OWNER

NOTE = '=HYPERLINK("x") <b>bold</b>'


def test_exports_keep_text_as_text_and_leave_the_dead_out_of_recall():
    start(approved_policy(approved_model()), weekly_sheet().assign(age=[19] + [70] * 11))
    edit("00100", note=NOTE)
    edit("00101", status=Status.DIED, status_on=days_ago(4))
    data = export_workbook(CLINICIAN, "clinic")
    book = openpyxl.load_workbook(io.BytesIO(data))
    ids = {name: [cell.value for cell in book[name]["A"][1:]] for name in book.sheetnames}
    assert sorted(ids["All patients"]) == list(weekly_sheet()["id"])
    assert set(ids["All patients"]) - set(ids["To recall"]) == {"00101"}
    flags = {row[0]: row[9] for row in book["All patients"].values}
    assert (flags["00100"], flags["00103"]) == ("New, Unusual patient", "New")
    cells = [cell for row in book["To recall"] for cell in row]
    assert [cell.data_type for cell in cells if cell.value == NOTE] == ["s"]

    printed = export_printout(CLINICIAN, "clinic").decode()
    assert "Overdue (11)" in printed
    assert "Name0" in printed
    assert "00101" not in printed
    assert "<b>bold" not in printed
    assert len(audit.read_log(OWNER, action="exported worklist").entries) == 2

    read_back = plan_update(CLINICIAN, "clinic", File("list.xlsx", data)).preview
    assert not any(read_back.changes.values())
    assert (read_back.totals.scored, read_back.problems) == (12, ())
