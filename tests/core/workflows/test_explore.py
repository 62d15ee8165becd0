import pytest

from core.errors import InputError, NotAllowedError
from core.evaluation.characteristics import SITE, Filter
from core.workflows import audit, cohorts, explore
from tests.people import CLINICIAN, MODELLER, OWNER, VIEWER
from tests.samples import lung_cohort, lung_table

TABLE = lung_table()
OLDER_IN_THE_SOUTH = [Filter(SITE, (1,)), Filter("age", low=68)]
THEY = TABLE[(TABLE.site == "South") & (TABLE.age >= 68)]


@pytest.fixture(autouse=True)
def _stored(home):
    cohorts.store_cohort(OWNER, "lung", lung_cohort())


def test_filters_drive_the_columns_the_outcomes_and_the_flow():
    selection = explore.select(VIEWER, "lung", OLDER_IN_THE_SOUTH)
    assert selection.column("gtv").values.tolist() == THEY.gtv.tolist()
    assert selection.outcome("death").follow_up.days.tolist() == THEY.survival_days.tolist()
    assert explore.selection_report(VIEWER, selection).set_aside == {
        "outside the filters": 150 - len(THEY)
    }


def test_a_viewer_gets_no_rows_nor_summaries_of_a_few():
    oldest = [Filter("age", low=TABLE.age.nlargest(4).min())]
    assert len(explore.select(CLINICIAN, "lung", oldest)) == 4
    with pytest.raises(InputError, match="Fewer than 5"):
        explore.select(VIEWER, "lung", oldest)
    with pytest.raises(NotAllowedError):
        explore.list_patients(VIEWER, "lung", [], ["age"])

    few = explore.select(VIEWER, "lung", [Filter("age", low=TABLE.age.nlargest(8).min())])
    assert len(few.column("t_stage").groups()) > 1
    assert all(rows.sum() >= 5 for rows in few.groups("t_stage").values())


def test_rare_levels_are_pooled_and_no_one_is_lost(monkeypatch):
    monkeypatch.setattr(explore, "MOST_GROUPS", 3)
    groups = explore.select(OWNER, "lung").groups("t_stage")
    assert list(groups)[2:] == ["2 others"]
    assert sum(groups.values()).tolist() == [1] * 150


def test_sorted_pages_keep_each_id_with_its_values_and_are_logged():
    listed = explore.list_patients(
        CLINICIAN, "lung", [], ["gtv", "sex"], order_by="gtv", descending=True, page=9
    )
    expected = TABLE.sort_values("gtv", ascending=False)[100:]

    assert (listed.first, listed.matching, listed.pages) == (100, 150, 2)
    assert listed.frame.to_numpy().tolist() == [
        [row.id, row.gtv, row.sex.title()] for row in expected.itertuples()
    ]
    assert audit.read_log(OWNER, action="listed patients").entries[0].subject == "lung@1"


def test_ids_are_searched_within_the_filters():
    south = explore.list_patients(OWNER, "lung", [Filter(SITE, (1,))], [], search=" pt-0000")
    assert south.frame["Id"].tolist() == ["PT-00003", "PT-00007"]
    assert explore.list_patients(OWNER, "lung", [Filter("age", high=0)], [], search="x").pages == 0


def test_a_filtered_set_is_saved_with_its_own_ids_and_sites():
    record = explore.save_selection(MODELLER, "lung", OLDER_IN_THE_SOUTH, "south")
    built = cohorts.load_built(OWNER, record.label)

    assert record.sites == {"South": len(THEY)}
    assert built.ids == THEY.id.tolist()
    assert built.cohort.column("age").tolist() == THEY.age.tolist()
    assert built.report.set_aside == {"outside the filters on lung@1": 150 - len(THEY)}


@pytest.mark.parametrize(
    ("person", "filters", "name", "message"),
    [
        (CLINICIAN, OLDER_IN_THE_SOUTH, "south", "role"),
        (OWNER, OLDER_IN_THE_SOUTH, " lung ", "already a cohort"),
        (OWNER, [Filter("age", high=0)], "none", "No patient passes"),
        (OWNER, [Filter("height", low=0)], "tall", 'no column "height"'),
    ],
)
def test_a_refused_save_stores_nothing(person, filters, name, message):
    with pytest.raises(InputError, match=message):
        explore.save_selection(person, "lung", filters, name)
    assert len(cohorts.list_cohorts(OWNER, all_versions=True)) == 1
