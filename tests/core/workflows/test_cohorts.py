from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import event

from core.errors import InputError
from core.workflows import cohorts, registry
from core.workflows.erasure import erase_patient
from core.workflows.models import list_models
from core.workflows.runs import list_runs
from tests import samples
from tests.people import OWNER


def test_importing_again_makes_a_version_and_leaves_the_first():
    first, second = samples.lung_cohort(), samples.build(samples.lung_table(60, seed=5))
    assert cohorts.store_cohort(OWNER, "lung", first).label == "lung@1"
    assert cohorts.store_cohort(OWNER, " lung ", second).label == "lung@2"
    assert [record.label for record in cohorts.list_cohorts(OWNER)] == ["lung@2"]
    assert len(cohorts.load_cohort(OWNER, "lung")) == 60
    stored = cohorts.load_built(OWNER, "lung@\u20601")
    np.testing.assert_array_equal(stored.cohort.values, first.cohort.values)
    assert (stored.ids, stored.spec) == (first.ids, first.spec)


def test_the_statistics_are_the_files():
    table = samples.lung_table()
    record = cohorts.store_cohort(OWNER, "lung", samples.lung_cohort())
    statistics = {v.name: v for v in cohorts.cohort_statistics(OWNER, "lung")}
    assert record.sites == table["site"].value_counts().to_dict()
    events = next(outcome.events for outcome in record.outcomes if outcome.name == "death")
    assert events == ((table["died"] == 1) & (table["survival_days"] <= 730)).sum()
    bmi = statistics["bmi"]
    assert (bmi.known, bmi.mean, bmi.sd) == pytest.approx(
        table["bmi"].agg(["count", "mean", "std"])
    )
    assert statistics["sex"].counts["Male"] == (table["sex"] == "male").sum()


def test_a_patient_is_found_in_the_latest_version_only():
    table = samples.lung_table()
    cohorts.store_cohort(OWNER, "lung", samples.lung_cohort())
    cohorts.store_cohort(OWNER, "lung", samples.build(table[::-1][:100]))
    (found,) = cohorts.find_patient(OWNER, " PT-00140 ")
    assert (found.cohort.label, found.row) == ("lung@2", 9)
    assert found.alone.column("gtv") == [table["gtv"][140]]
    assert cohorts.find_patient(OWNER, "PT-00001") == cohorts.find_patient(OWNER, "nobody") == []


def test_row_numbers_are_not_taken_for_ids():
    built = samples.lung_cohort()
    numbers = [str(row + 1) for row in range(150)]
    cohorts.store_cohort(OWNER, "named", replace(built, ids=[*numbers[:-1], "row 151"]))
    unnamed = replace(built, cohort=replace(built.cohort, id_column=None), ids=numbers)
    cohorts.store_cohort(OWNER, "unnamed", unnamed)
    assert erase_patient(OWNER, "17").cohorts == ["named@1"]
    assert cohorts.cohort_ids(OWNER, "unnamed")[16] == "unnamed@1 row 17"
    assert cohorts.cohort_ids(OWNER, "named")[-1] == "named@1 row 151"


@pytest.mark.parametrize("name", ["", "  ", "a@2", "-x", "two\nlines", "x" * 81])
def test_a_name_that_cannot_be_typed_back_is_refused(name):
    with pytest.raises(InputError, match="cannot be a name"):
        cohorts.store_cohort(OWNER, name, samples.lung_cohort())


def test_an_unknown_cohort_names_those_there_are():
    with pytest.raises(InputError, match="Import one first"):
        cohorts.load_cohort(OWNER, "lung")
    cohorts.store_cohort(OWNER, "lung", samples.lung_cohort())
    with pytest.raises(InputError, match=r'no cohort "lung@7"\. Choose one of: lung@1'):
        cohorts.load_cohort(OWNER, "lung@7")


def test_a_cohort_with_a_model_cannot_be_deleted(run):
    with pytest.raises(InputError, match=r"lung@1 cannot be deleted.*runs \(1\)"):
        cohorts.delete_cohort(OWNER, "lung")
    assert cohorts.cohort_record(OWNER, "lung").patients == 150


def test_deleting_forgets_only_its_own_ids_and_never_reuses_the_label():
    cohorts.store_cohort(OWNER, "few", samples.build(samples.lung_table(60)))
    cohorts.store_cohort(OWNER, "lung", samples.lung_cohort())
    cohorts.delete_cohort(OWNER, "lung@1")
    assert len(cohorts.cohort_ids(OWNER, "few")) == 60
    with pytest.raises(InputError, match="no patient with that id"):
        erase_patient(OWNER, "PT-00100")
    assert cohorts.store_cohort(OWNER, "lung", samples.lung_cohort()).label == "lung@2"


def test_lists_read_no_large_column(run):
    statements = []
    with registry.reading() as session:
        engine = session.get_bind()
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    lists = [cohorts.list_cohorts(OWNER), list_runs(OWNER), list_models(OWNER, published=False)]
    assert [len(records) for records in lists] == [1, 1, 1]
    read = " ".join(statements)
    assert "models.summary" in read
    for column in ("content", "report", "results", "held_out", "evaluation", "statistics"):
        assert f".{column}" not in read
