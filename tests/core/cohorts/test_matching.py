import numpy as np
import pytest

from core.cohorts.cohort import Cohort
from core.cohorts.matching import cohort_inputs
from core.cohorts.variable import Level, Variable
from core.errors import InputError


def category(name, *labels, meaning=None):
    levels = tuple(Level(code, label) for code, label in enumerate(labels))
    return Variable(name, name, "category", meaning, levels=levels)


def cohort(variables, values):
    return Cohort(tuple(variables), np.array(values, float), {}, None, (), np.full(len(values), -1))


def test_levels_are_matched_by_label_and_an_unseen_one_is_noted():
    local = cohort(
        [category("Type", "carcinoid", "Squamous"), category("s", "0", "1")], [[1, 1], [0, 0]]
    )
    wanted = [category("type", "adeno", "other", "squamous"), category("s", "Yes", "No")]
    inputs = cohort_inputs(local, ["a", "b"], wanted)
    np.testing.assert_array_equal(inputs.values, [[2, 0], [np.nan, 1]])
    assert inputs.notes == {1: ['Type: the model has not seen "carcinoid"']}


def test_another_unit_never_stands_in():
    local = cohort([Variable("fev1", "FEV1", "number", "fev1", "L")], [[2.1]])
    wanted = [Variable("fev1", "FEV1", "number", "fev1", "%")]
    assert np.isnan(cohort_inputs(local, ["a"], wanted).values).all()
    with pytest.raises(InputError, match="one is in L and the other in %"):
        cohort_inputs(local, ["a"], wanted, {"fev1": "fev1"})


def test_a_meaning_that_two_columns_share_is_not_guessed():
    ages = [Variable(name, name, "number", "age") for name in ("age_dx", "age_rt")]
    inputs = cohort_inputs(cohort(ages, [[60, 61]]), ["a"], [Variable("age", "", "number", "age")])
    assert np.isnan(inputs.values).all()
