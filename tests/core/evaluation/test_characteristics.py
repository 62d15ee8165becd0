import numpy as np
import pytest

from core.cohorts.demos.pneumonitis import dose_demo
from core.cohorts.variable import Level, Variable
from core.evaluation.characteristics import Characteristic, Filter, characteristics, main_keys


def sizes(values, *, kind="number", levels=(), bands=2):
    one = Characteristic(Variable("x", "X", kind, levels=levels), np.array(values, float))
    return {label: rows.sum() for label, rows in one.groups(bands=bands, unknown=True).items()}


def test_a_number_is_cut_where_its_labels_say():
    assert sizes([*range(1, 10), np.nan], bands=3) == {
        "Up to 3": 3,
        "Over 3, to 6": 3,
        "Over 6": 3,
        "Unknown": 1,
    }
    assert sizes([1, 2, 3, 4.00004, 5, 6, 7]) == {"Up to 4": 3, "Over 4": 4}


def test_a_number_with_few_values_keeps_them():
    assert sizes([55, 60, 60, 66]) == {"55": 1, "60": 2, "66": 1}
    assert sizes([1.00001, 1.00002]) == {"1.00001": 1, "1.00002": 1}


def test_a_level_named_unknown_stays_apart_from_the_missing():
    found = sizes([0, 0, np.nan], kind="category", levels=(Level(0, "Unknown"),))
    assert found == {"Unknown": 2, "Unknown (blank)": 1}


@pytest.mark.parametrize(
    ("one", "kept"),
    [
        (Filter("x", low=2), [2, 3]),
        (Filter("x", low=1, high=2, unknown=True), [1, 2, 4]),
        (Filter("x", (1, 3)), [1, 3]),
        (Filter("x", (), unknown=True), [4]),
    ],
)
def test_filters_include_their_ends_and_keep_the_unknown_only_if_asked(one, kept):
    assert np.flatnonzero(one.keeps(np.array([0, 1, 2, 3, np.nan]))).tolist() == kept


def test_two_variables_stand_for_a_dvh():
    keys = main_keys(characteristics(dose_demo(patients=40).cohort))
    assert [key for key in keys if key.startswith("lung")] == ["lung_V20", "lung_mean_gy"]
    assert "Fractions" not in keys
