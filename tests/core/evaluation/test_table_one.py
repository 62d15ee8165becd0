import numpy as np
import pytest

from core.cohorts.variable import Variable
from core.evaluation.characteristics import Characteristic
from core.evaluation.table_one import table_one
from tests.core.evaluation.patients import TABLE, R


def entry(kind, values, group):
    group = np.array(list(group))
    one = Characteristic(Variable("x", "X", kind), np.array(values, float))
    groups = {str(label): group == label for label in np.unique(group)}
    return table_one([one], groups, patients=len(group)).entries[0]


def test_the_tests_equal_rs():
    age = entry("number", TABLE.age, TABLE.site)
    stage = entry("ordinal", TABLE.stage, TABLE.site)

    assert (age.test, age.p) == ("Wilcoxon", pytest.approx(R["wilcoxon_age_by_site_p"]))
    assert (stage.test, stage.p) == ("Fisher", pytest.approx(R["fisher_stage_by_site_p"]))


def test_small_groups_with_no_ties_get_wilcoxons_exact_test():
    assert entry("number", [1, 2, 3, 4, 5, 6], "aaabbb").p == pytest.approx(2 / 20)


def test_three_groups_get_the_kruskal_wallis_test():
    found = entry("number", range(9), "aaabbbccc")
    assert (found.test, found.p) == ("Kruskal-Wallis", pytest.approx(np.exp(-7.2 / 2)))


def test_unknown_values_are_counted_and_left_out_of_the_summaries():
    number = entry("number", [1, 2, 3, 4, np.nan, np.nan], "aaaabb")
    assert number.quartiles[:, 1].tolist() == [1.75, 2.5, 3.25]
    assert number.unknown.tolist() == [2, 0, 2]
    assert np.isnan(number.p)

    category = entry("category", [0, 0, 1, np.nan, 1], "aaabb")
    assert {k: v.tolist() for k, v in category.counts.items()} == {"0": [2, 2, 0], "1": [2, 1, 1]}


@pytest.mark.parametrize("kind", ["number", "category"])
@pytest.mark.parametrize("value", [7, np.nan])
def test_a_column_that_does_not_vary_has_no_test(kind, value):
    assert np.isnan(entry(kind, [value] * 4, "aabb").p)
