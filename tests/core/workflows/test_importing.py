import pytest

from core.cohorts.spec import parse_spec
from core.errors import NotAllowedError
from core.files import File
from core.workflows.importing import import_cohort, preview, remembered_choices, store_previewed
from tests.core.cohorts.files import as_csv, drawn, table, with_outcome
from tests.people import CLINICIAN, MODELLER

COLUMNS = with_outcome({name: drawn(1, 2) for name in ["sex", "a", "b", "c", "d"]})


def test_a_clinician_may_not_import():
    with pytest.raises(NotAllowedError):
        import_cohort(CLINICIAN, [File("a.csv", as_csv(COLUMNS).encode())], "lung")


def test_choices_are_remembered_for_files_with_much_the_same_columns():
    choices, first = parse_spec('columns.sex.labels = { 1 = "Male", 2 = "Female" }'), table(COLUMNS)
    store_previewed(MODELLER, "lung", preview(MODELLER, first, choices).built, first, choices)
    assert remembered_choices(MODELLER, first) == choices
    wider = table({name.upper(): values for name, values in COLUMNS.items()} | {"e": drawn(1, 2)})
    assert remembered_choices(MODELLER, wider).columns == {"SEX": choices.columns["sex"]}
    assert remembered_choices(MODELLER, table(with_outcome({"sex": drawn(1, 2)}))) is None
