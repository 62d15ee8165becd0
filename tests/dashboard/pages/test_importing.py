from datetime import date

import pytest

from core.cohorts.demos.sample import sample_workbook
from core.cohorts.spec import Spec
from core.workflows.cohorts import load_cohort
from dashboard.panels.importing.columns import apply_edits
from dashboard.panels.importing.draft import Draft
from tests.core.cohorts.files import (
    DAYS,
    DIED,
    N,
    as_csv,
    by_outcome,
    drawn,
    shown,
    spread,
    table,
    with_ids,
    with_outcome,
)
from tests.people import OWNER


@pytest.fixture
def upload(open_page):
    def opened(text):
        page = open_page("importing")
        return page.file_uploader[0].upload("lung.csv", text.encode()).run()

    return opened


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_question_is_answered_once_and_remembered_for_the_next_file(upload):
    text = as_csv(with_ids({"age": spread(40, 90), "status": by_outcome(2, 1), "time": DAYS // 7}))
    page = upload(text)
    assert "not clear which means" in page.warning[0].value
    labelled(page.multiselect, "Labels that mean the event").select("2").run()
    labelled(page.selectbox, "Its unit").select("weeks").run()
    labelled(page.button, "Apply").click().run()
    labelled(page.button, "Import cohort").click().run()
    assert not page.warning
    follow_up = load_cohort(OWNER, "lung").outcomes["event"].follow_up
    assert (follow_up.status == DIED).all()
    assert (follow_up.days == DAYS // 7 * 7).all()

    again = upload(text)
    assert not again.warning
    assert any("last file like this one" in caption.value for caption in again.caption)


def test_the_sample_workbook_imports_as_it_is_and_stays_simulated(open_page):
    page = open_page("importing")
    page.file_uploader[0].upload("sample.xlsx", sample_workbook(today=date(2026, 5, 4))).run()
    assert not page.warning
    assert any(
        "simulated patient" in text.value and "Left out" in text.value for text in page.markdown
    )
    labelled(page.button, "Import cohort").click().run()
    cohort = load_cohort(OWNER, "sample")
    assert (len(cohort), len(cohort.outcomes), cohort.simulated) == (600, 3, True)


def test_the_date_order_is_asked_for(upload):
    page = upload(
        "id,age,RT start,Date of death,Last seen\na1,70,01/02/2019,01/04/2019,01/04/2019\n"
    )
    page.radio[0].set_value("day-first").run()
    labelled(page.button, "Import cohort").click().run()
    assert load_cohort(OWNER, "lung").outcomes["death"].follow_up.days == [59]


def test_edits_to_the_table_change_the_preview_and_a_bad_one_is_undone():
    columns = {"sex": drawn(1, 2), "response": drawn("a", "b"), "marker": spread(0, 900)}
    draft = Draft.start(OWNER, table(with_outcome(columns)), Spec())
    apply_edits(draft, list(columns), {0: {"Codes": "1=male, 2=female"}, 1: {"Use": "Predictor"}})
    assert shown(draft.built, "sex") == drawn("Male", "Female")
    assert len(draft.built.cohort.predictors) == 3

    apply_edits(draft, list(columns), {2: {"Type": "Category"}})
    assert "too many for categories" in draft.refusal
    assert (len(draft.built.cohort), list(draft.choices.columns)) == (N, ["sex", "response"])
