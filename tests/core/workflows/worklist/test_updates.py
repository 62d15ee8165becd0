from dataclasses import replace

import pandas as pd
import pytest

from core.errors import InputError, NotAllowedError
from core.surveillance.entry import Edit, Status
from core.surveillance.recall import Need
from core.workflows import audit
from core.workflows.erasure import erase_patient
from core.workflows.lifecycle import retire_model
from core.workflows.monitoring import monitor
from core.workflows.scoring import score_file
from core.workflows.worklist.edits import ConflictError, save_edit
from core.workflows.worklist.review import delete_worklist, list_worklists, review
from core.workflows.worklist.updates import apply_plan, plan_update, plan_worklist
from tests.clinic import (
    INPUTS,
    approved_model,
    approved_policy,
    days_ago,
    edit,
    record,
    rows,
    start,
    update,
    weekly_sheet,
)
from tests.people import CLINICIAN, MODELLER, OWNER, VIEWER
from tests.samples import as_file, lung_table

MODEL = "lung-recurrence@1"


@pytest.fixture
def sheet():
    """The first week's sheet, which is already on the worklist."""
    first = weekly_sheet()
    start(approved_policy(approved_model()), first)
    return first.set_index("id", drop=False)


def test_the_worklist_gives_each_patient_the_risk_that_the_file_gets(sheet):
    scores = score_file(OWNER, MODEL, as_file(sheet)).set_index("id")
    assert rows()["risk"].to_dict() == scores["risk"].to_dict()
    assert (rows()["group"] == "high").equals(rows()["risk"] >= 0.4)


def test_totals_reconcile_and_the_unscored_get_the_fuller_schedule():
    sheet = weekly_sheet()
    sheet.loc[0, INPUTS[1:]] = ""
    sheet.loc[1, "id"] = ""
    sheet = pd.concat([sheet, sheet.loc[[2]], sheet.loc[[3]].assign(age=41)])
    plan = start(approved_policy(approved_model()), sheet)
    expected = "14 in = 9 scored + 2 not scored + 2 repeating an id + 1 set aside"
    assert plan.preview.totals.sentence == expected
    assert "inputs are unknown" in rows().loc["00100", "score_note"]
    assert "disagree" in rows().loc["00103", "score_note"]
    assert rows().loc["00100", ["group", "days_overdue"]].tolist() == [None, 200 - 91]
    counts = review(CLINICIAN, "clinic").counts
    assert (counts.patients, counts.high + counts.low, counts.unscored) == (11, 9, 2)
    assert update(sheet).changes_nothing


def test_the_same_sheet_twice_changes_nothing_and_undoes_no_edit(sheet):
    sheet.loc["00100", ["Status", "Last CT"]] = "booked", days_ago(60)
    update(sheet)
    edit(
        "00100", status=Status.DID_NOT_ATTEND, note="Ring", override="low", override_reason="Frail"
    )
    before = rows()
    assert update(sheet.iloc[::-1]).changes_nothing
    pd.testing.assert_frame_equal(rows(), before)
    assert len(review(CLINICIAN, "clinic").updates) == 2


def test_a_second_week(sheet):
    edit("00101", note="Needs transport", override="high", override_reason="Close margin")
    lowest = rows()["risk"].idxmin()
    sheet.loc[lowest, ["gtv", "t_stage"]] = 400, "T4"
    sheet.loc["00101", "Last CT"] = days_ago(2)
    second = pd.concat([sheet.drop("00102"), sheet.loc[["00103"]].assign(id="00999")])
    plan = plan_update(CLINICIAN, "clinic", as_file(second))
    assert len(rows()) == 12
    apply_plan(CLINICIAN, plan)
    now = rows()
    flagged = {flag: now.index[now[flag]].tolist() for flag in ("new", "moved", "missing")}
    assert flagged == {"new": ["00999"], "moved": [lowest], "missing": ["00102"]}
    assert now.loc["00102", "need"] == Need.OVERDUE
    assert now.loc["00101", ["note", "group", "need"]].tolist() == [
        "Needs transport",
        "high",
        Need.LATER,
    ]
    assert [(c.person, c.source, c.what) for c in record("00101").history[:2]] == [
        ("clinician", "sheet", "Scan"),
        ("clinician", "by hand", "Note"),
    ]
    update(sheet)
    assert not rows().loc["00102", "missing"]


@pytest.mark.parametrize("status", ["Died", "Recurred", "Transferred", "Discharged"])
def test_no_later_sheet_brings_a_closed_patient_back(sheet, status):
    update(sheet.assign(Status=[status] + [""] * 11))
    edit("00101", status=Status(status))
    for later in (sheet, sheet.drop(["00100", "00101"]), sheet.assign(Status="Booked")):
        plan = update(later)
        assert rows().loc[["00100", "00101"], "need"].tolist() == [Need.CLOSED] * 2
    assert [problem.patient_id for problem in plan.preview.problems] == ["00100", "00101"]


def test_lost_leading_zeros_never_make_a_second_patient(sheet):
    edit("00100", status=Status.DIED)
    stripped = sheet.assign(id=sheet["id"].str.lstrip("0"))
    assert update(stripped).changes_nothing
    plan = update(stripped.drop(columns=["DOB", "RT end"]))
    assert plan.preview.totals.set_aside == len(rows()) == 12


def test_a_sheet_of_scans_alone_keeps_the_scores(sheet):
    before = rows()["risk"].to_dict()
    update(sheet[["id"]].assign(**{"Scan date": days_ago(1)}))
    assert rows()["risk"].to_dict() == before
    assert review(CLINICIAN, "clinic").counts.overdue == 0


def test_a_death_reaches_the_same_patient_on_another_list_but_not_a_namesake(sheet):
    edit("00100", status=Status.DIED, status_on=days_ago(3))
    sheet.loc["00101", "RT end"] = days_ago(40)  # a second course
    sheet.loc["00102", "DOB"] = "1961-01-20"
    start("lung", sheet, name="other")
    for patient in ("00101", "00102"):
        edit(patient, status=Status.DIED)
    statuses = rows("other").loc[["00100", "00101", "00102"], "status"]
    assert statuses.tolist() == [Status.DIED, Status.DIED, Status.FOLLOW_UP]


def test_two_people_cannot_overwrite_each_other_unawares(sheet):
    seen = record("00100")
    edit("00100", by=OWNER, note="Theirs")
    with pytest.raises(ConflictError, match=r'owner, at .*Note is now "Theirs"'):
        save_edit(CLINICIAN, seen, replace(Edit.of(seen.entry), note="Mine"))
    assert record("00100").entry.note == "Theirs"


def test_a_preview_cannot_be_applied_over_a_later_edit(sheet):
    plan = plan_update(CLINICIAN, "clinic", as_file(sheet.assign(Status="booked")))
    edit("00100", status=Status.DIED)
    with pytest.raises(InputError, match="changed after this preview"):
        apply_plan(CLINICIAN, plan)
    assert set(rows()["status"]) == {Status.DIED, Status.FOLLOW_UP}


def test_a_new_policy_shows_who_would_move_before_they_do(sheet):
    risk = rows()["risk"]
    plan = plan_update(CLINICIAN, "clinic", policy=approved_policy(MODEL, threshold=0.1))
    moving = sorted(after.patient_id for _, after in plan.preview.moved)
    assert moving == sorted(risk.index[risk.between(0.1, 0.4)]) != []
    assert not rows()["moved"].any()
    apply_plan(CLINICIAN, plan)
    assert sorted(rows().query("moved").index) == moving
    assert list_worklists(VIEWER)[0].policy.label == "lung@2"


def test_a_retired_model_scores_nobody_new_but_deaths_still_arrive(sheet):
    before = rows()["risk"].to_dict()
    retire_model(OWNER, MODEL)
    sheet.loc["00100", "Date of death"] = days_ago(1)
    update(pd.concat([sheet, sheet.loc[["00103"]].assign(id="00999")]))
    assert rows()["risk"].dropna().to_dict() == before
    assert "retired" in rows().loc["00999", "score_note"]
    assert rows().loc["00100", "status"] == Status.DIED


def test_a_cohorts_recurrences_and_deaths_are_not_recalled():
    policy = approved_policy(approved_model())
    apply_plan(CLINICIAN, plan_worklist(CLINICIAN, "clinic", policy, "lung"))
    table = lung_table().set_index("id")
    ended = table.index[(table["died"] == 1) | (table["recurred"] == 1)]
    assert sorted(rows().query("~active").index) == list(ended)
    assert set(rows().query("active")["need"]) == {Need.NO_DATE}


def test_a_demo_policy_takes_only_made_up_patients():
    approved_model()
    policy = approved_policy(approved_model(cohort="demo", simulated=True))
    with pytest.raises(InputError, match="simulated"):
        plan_worklist(CLINICIAN, "clinic", policy, "lung")
    with pytest.raises(InputError, match="made up"):
        start(policy, weekly_sheet())
    assert list_worklists(VIEWER) == []


def test_names_stay_out_of_the_log_and_go_with_an_erasure(sheet, home):
    edit("00107", note="SecretNote", override="low", override_reason="SecretReason")
    log = audit.read_log(OWNER).entries
    assert (log[0].action, log[0].patient) == ("overrode risk group", "00107")
    assert not any(word in entry.subject for entry in log for word in ("Name", "Secret", "001"))
    erase_patient(OWNER, "00107")
    stored = b"".join(path.read_bytes() for path in home.iterdir() if path.is_file())
    assert b"Name6" in stored
    assert not any(text in stored for text in (b"Name7", b"Secret"))
    assert len(rows()) == 11


def test_roles(sheet):
    for person in (VIEWER, MODELLER):
        with pytest.raises(NotAllowedError):
            review(person, "clinic")
        with pytest.raises(NotAllowedError):
            plan_update(person, "clinic", as_file(sheet))
        with pytest.raises(NotAllowedError):
            edit("00100", by=person, note="x")
    with pytest.raises(NotAllowedError):
        delete_worklist(CLINICIAN, "clinic")
    assert monitor(VIEWER, "clinic").watch.groups[-1].patients == 12
