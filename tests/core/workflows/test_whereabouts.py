"""Two unrelated cohorts that number their patients alike."""

import pytest

from core.errors import InputError
from core.workflows import audit, cohorts
from core.workflows.backup import back_up, restore
from core.workflows.erasure import erase_patient
from core.workflows.patient import look_up
from core.workflows.worklist.updates import apply_plan, plan_update, plan_worklist
from tests import clinic, samples
from tests.dashboard.conftest import open_page as open_page
from tests.dashboard.reading import shown
from tests.people import CLINICIAN, OWNER

ID, OURS, THEIRS = "PT-00007", samples.lung_table(), samples.lung_table(30, seed=2)


@pytest.fixture(autouse=True)
def _two_cohorts_and_a_worklist():
    policy = clinic.approved_policy(clinic.approved_model())
    apply_plan(CLINICIAN, plan_worklist(CLINICIAN, "clinic", policy, "lung"))
    cohorts.store_cohort(OWNER, "other", samples.build(THEIRS))


def held():
    in_cohorts = [name for name in ("lung", "other") if ID in cohorts.cohort_ids(OWNER, name)]
    return in_cohorts + ["clinic"] * (ID in clinic.rows().index)


def test_an_erasure_asks_who_is_meant_and_spares_the_other_person_after_a_restore_too(radrisk):
    before = back_up(OWNER)
    refused = radrisk("erase", ID, "--yes")
    assert "(1) cohort other@1; (2) cohort lung@1, worklist clinic" in refused.err
    assert "not in lnug" in radrisk("erase", ID, "--from", "lnug", "--yes").err
    assert held() == ["lung", "other", "clinic"]

    assert "other@1" in radrisk("erase", ID, "--from", "clinic", "--yes").err
    assert held() == ["other"]
    assert list(cohorts.load_cohort(OWNER, "other").column("gtv")) == list(THEIRS["gtv"])
    assert list(cohorts.load_cohort(OWNER, "lung").column("gtv")) == list(OURS["gtv"].drop(7))
    for backup, again in [(back_up(OWNER), 0), (before, 1)]:
        assert (restore(OWNER, backup).erased_again, held()) == (again, ["other"])

    erase_patient(OWNER, ID)
    assert (restore(OWNER, before).erased_again, held()) == (1, [])


def test_records_with_little_in_common_are_erased_together_when_both_are_named():
    assert erase_patient(OWNER, ID, found_in=["lung@1", "other"]).spared == []
    assert held() == []
    assert audit.read_log(OWNER).entries[0].patient == "(erased)"


def test_a_look_up_shows_nobody_until_one_person_is_chosen(open_page):
    found = look_up(CLINICIAN, ID)
    assert (found.cases, len(found.people)) == ((), 2)
    for chosen, table in zip(found.people, (THEIRS, OURS), strict=True):
        (case,) = look_up(CLINICIAN, ID, chosen=chosen).cases
        assert table["gtv"][7] in case.inputs.values
    opened = open_page("patient", person=CLINICIAN, state={"patient-wanted": (ID, "clinic")})
    assert not opened.radio and "From the worklist clinic" in shown(opened)

    app = open_page("patient", person=CLINICIAN)
    app.text_input(key="patient-id").set_value(ID).run()
    assert "in 100" not in shown(app)
    app.radio[0].set_value(found.people[0]).run()
    assert "in 100" in shown(app)


def test_a_worklist_takes_no_news_of_other_people():
    with pytest.raises(InputError, match="shares 30 ids"):
        plan_update(CLINICIAN, "clinic", "other")
    sheet = OURS[["id", *clinic.INPUTS]].assign(Status="")
    sheet.loc[7] = [ID, 91.5, "male", "T1", 1.5, 40.5, "Died"]
    sheet.loc[8, ["gtv", "Status"]] = [900, "Died"]
    assert clinic.update(sheet).preview.totals.set_aside == 1
    assert clinic.record(ID).entry.inputs["gtv"] == str(OURS["gtv"][7])
    rows = clinic.rows()
    assert (rows.loc[ID, "missing"], rows.loc["PT-00008", "status"]) == (True, "Died")
    assert list(rows.loc[[ID, "PT-00008"], "unusual"]) == [False, True]


def test_one_pair_of_strangers_who_happen_to_agree_are_still_two_people():
    lookalike = samples.lung_table(30, seed=3)
    lookalike.loc[7] = OURS.loc[7]
    cohorts.store_cohort(OWNER, "third", samples.build(lookalike))
    assert erase_patient(OWNER, ID, found_in=["lung"]).spared == ["third@1", "other@1"]
