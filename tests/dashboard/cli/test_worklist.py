import json

import openpyxl

from tests.clinic import approved_model, days_ago, weekly_sheet


def test_a_scheduled_job_updates_and_exports_without_naming_a_patient(radrisk, tmp_path):
    path, sheet = tmp_path / "week.csv", weekly_sheet()
    sheet.to_csv(path, index=False)
    saved = radrisk("policy", "save", "lung", approved_model(), "--threshold", 0.4, "--json")
    assert json.loads(saved.out)["policy"] == "lung@1"
    assert radrisk("policy", "approve", "lung").code == 0
    assert "approved" in radrisk("policy", "list").out
    started = radrisk("worklist", "start", "clinic", path, "--policy", "lung")
    assert "12 in = 12 scored + 0 not scored" in started.out

    sheet = sheet.assign(Thorax=[days_ago(1)] + [""] * 11, Status=["", "dead", "?!x"] + [""] * 9)
    sheet.drop(index=5).to_csv(path, index=False)
    options = ["worklist", "update", "clinic", path, "--column", "scans=Thorax"]
    assert "Name1 " in radrisk(*options, "--dry-run").out
    applied = radrisk(*options, "--json")
    counts = json.loads(applied.out)
    assert [counts[key] for key in ("rows", "changed", "left_follow_up", "missing")] == [
        11,
        4,
        1,
        1,
    ]
    assert not any(text in applied.out + applied.err for text in ("Name", "001"))
    assert "changes nothing" in radrisk("worklist", "update", "clinic", path).out
    assert json.loads(radrisk("worklist", "list", "--json").out)["worklists"][0]["overdue"] == 9

    assert radrisk("worklist", "export", "clinic", "--out", tmp_path / "list.xlsx").code == 0
    assert openpyxl.load_workbook(tmp_path / "list.xlsx")["To recall"].max_row == 1 + 9


def test_bad_input_gets_a_remedy(radrisk, run, tmp_path):
    for arguments, remedy in [
        (["worklist", "update", "nope", "--policy", "x"], "Start one first"),
        (["worklist", "start", "a", "--policy", "x"], "Give a sheet"),
        (["worklist", "export", "a", "--out", tmp_path / "a.pdf"], ".xlsx or .html"),
        (["policy", "save", "a", run.model, "--threshold", 40], "between 0 and 1"),
    ]:
        finished = radrisk(*arguments)
        assert (finished.code, remedy in finished.err) == (1, True)
