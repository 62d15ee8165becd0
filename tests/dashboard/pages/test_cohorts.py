import json

import pytest

from core.cohorts.build import build_cohort
from core.cohorts.tables.table import Table
from core.workflows import cohorts
from tests.dashboard.reading import tables
from tests.people import OWNER, VIEWER
from tests.samples import lung_cohort, lung_table

TABLE = lung_table()
SUMMARIES = [
    "Distributions",
    "Table 1",
    "Survival",
    "Missing values",
    "Correlations",
    "Patient flow",
]
OLDER = {"cohorts-lung@1-filters": ["age"], "cohorts-lung@1-filter-age-low": 70.0}
OLD = int((TABLE.age >= 70).sum())


@pytest.fixture
def view(open_page):
    cohorts.store_cohort(OWNER, "lung", lung_cohort())

    def opened(tab, state=(), **options):
        return open_page("cohorts", state={"cohorts-view": tab, **dict(state)}, **options)

    return opened


def click(app, label, tab):
    app.session_state["cohorts-view"] = tab
    return next(button for button in app.button if button.label.startswith(label)).click().run()


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def test_a_filter_reaches_every_view(view):
    assert f"{OLD} of 150 patients" in view("Distributions", OLDER).markdown[0].value
    assert list(tables(view("Table 1", OLDER))[0])[1] == f"All (n = {OLD})"
    assert f"of {OLD})" in json.dumps(figures(view("Survival", OLDER)))
    assert any(f"of {OLD} patients have" in c.value for c in view("Missing values", OLDER).caption)
    assert tables(view("Patient flow", OLDER))[0].iloc[2, 1] == str(OLD)
    assert view("Patients", OLDER).dataframe[0].value["Id"].tolist() == list(
        TABLE.id[TABLE.age >= 70]
    )
    assert figures(view("Correlations", OLDER)) != figures(view("Correlations"))


def test_a_viewer_is_sent_no_id_and_offered_no_rows(view):
    for tab in [*SUMMARIES, "Patients"]:
        app = view(tab, OLDER, person=VIEWER)
        assert [tab.label for tab in app.tabs] == [*SUMMARIES, "About"]
        frames = [grid.value for grid in app.dataframe] + tables(app)
        assert "PT-0" not in str([frame.to_csv() for frame in frames] + figures(app))
        assert not any("Save" in button.label for button in app.button)


def test_filters_that_keep_no_one_say_so_and_stay_on_the_page(view):
    app = view("Table 1", OLDER | {"cohorts-lung@1-filter-age-high": 60.0})
    assert "No patient passes" in app.error[0].value
    assert len(app.number_input) == 2


def test_the_filtered_patients_are_saved_and_opened(view):
    app = click(view("Patient flow", OLDER), "Save", "Patient flow")
    assert cohorts.cohort_record(OWNER, "lung-subset").patients == OLD
    assert app.selectbox[0].value == "lung-subset@1"


def test_erasure_says_what_it_reaches_and_waits_to_be_confirmed(view):
    app = view("Manage", {"cohorts-erasures-0": "PT-00004"})
    assert "lung" in app.warning[0].value
    assert len(cohorts.cohort_ids(OWNER, "lung")) == 150

    click(app, "Erase", "Manage")

    assert set(TABLE.id) - set(cohorts.cohort_ids(OWNER, "lung")) == {"PT-00004"}


def test_deleting_the_last_cohort_leaves_the_empty_state(view):
    app = click(view("Manage"), "Yes, delete", "Manage")
    assert cohorts.list_cohorts(OWNER) == []
    assert "no cohort yet" in app.markdown[0].value


def test_a_cohort_with_no_outcome_or_site_can_be_browsed(open_page):
    rows = [[f"P{k}", str(50 + k), "ab"[k % 2]] for k in range(12)]
    cohorts.store_cohort(OWNER, "bare", build_cohort([Table.from_rows(["id", "age", "arm"], rows)]))
    shown = {tab: open_page("cohorts", state={"cohorts-view": tab}) for tab in SUMMARIES}

    assert not any(app.error for app in shown.values())
    assert list(tables(shown["Table 1"])[0]) == ["Characteristic", "All (n = 12)"]
    assert "times or dates" in shown["Survival"].info[0].value
    assert "trained on" in shown["Patient flow"].warning[0].value


def test_table_one_by_outcome_does_not_test_those_whose_outcome_is_unknown(view):
    app = view("Table 1", {"cohorts-lung@1-table-by": ":outcome:death"})
    label = lung_cohort().cohort.outcomes["death"].follow_up.label
    no, yes = (label == 0).sum(), (label == 1).sum()

    assert list(tables(app)[0])[2:] == [f"No (n = {no})", f"Yes (n = {yes})", "p"]
    assert any(f"Left out: {150 - no - yes} patients" in caption.value for caption in app.caption)
