import numpy as np
import pytest
from scipy import stats

from core.evaluation import fisher
from core.evaluation.fisher import fisher_test

# Agresti's job satisfaction by income: the example in R's help for fisher.test gives 0.7827.
JOB = np.array([[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]])


@pytest.mark.parametrize(
    "counts", [[[3, 1], [1, 3]], [[0, 9], [7, 2]], [[5, 5], [5, 5]], [[7400, 7600], [7550, 7450]]]
)
def test_two_by_two_tables_are_exact(counts):
    found = fisher_test(np.array(counts))
    assert (found.p, found.simulated) == (pytest.approx(stats.fisher_exact(counts).pvalue), False)


def test_a_table_too_large_to_list_is_estimated_the_same_way_each_time():
    found = fisher_test(JOB)
    assert (found.p, found.simulated) == (pytest.approx(0.7827, abs=0.015), True)
    assert fisher_test(JOB) == fisher_test(JOB[::-1]) == found


def test_listing_and_simulating_agree(monkeypatch):
    counts = np.array([[6, 2, 1], [2, 5, 3], [1, 3, 5]])
    exact = fisher_test(counts)
    monkeypatch.setattr(fisher, "_MOST_TABLES", 0)
    assert not exact.simulated
    assert fisher_test(counts).p == pytest.approx(exact.p, abs=0.01)


def test_empty_rows_and_columns_are_ignored():
    assert fisher_test(np.array([[3, 0, 1], [0, 0, 0], [1, 0, 3]])).p == pytest.approx(34 / 70)
