import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from core.cohorts.variable import Variable
from core.evaluation.characteristics import Characteristic
from core.evaluation.summaries import correlations, distribution, missing_map


def column(values, name="x", kind="number"):
    return Characteristic(Variable(name, name, kind), np.array(values, float))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.floats(-1e12, 1e12, allow_subnormal=False), min_size=1, max_size=30))
def test_a_histogram_counts_every_patient(values):
    one = column([*values, np.nan])
    found = distribution(one, {"all": np.ones(len(one.values), bool)})
    assert (found.counts["all"].sum(), found.unknown) == (len(values), 1)


def test_a_value_on_an_edge_is_in_the_bin_that_starts_there():
    found = distribution(column(np.arange(8) / 10), {"all": np.ones(8, bool)})
    assert found.edges.tolist() == (np.arange(9) / 10).tolist()
    assert found.counts["all"].tolist() == [1] * 8


def test_levels_are_counted_by_group():
    first = np.arange(5) < 2
    found = distribution(column([0, 2, 2, 2, np.nan], kind="ordinal"), {"a": first, "b": ~first})
    assert found.levels == ("0", "2")
    assert {k: v.tolist() for k, v in found.counts.items()} == {"a": [1, 1], "b": [0, 2]}


def test_the_missing_map_shows_a_gap_but_no_single_patient():
    row = np.arange(20)
    columns = [
        column(row, "whole"),
        column(np.where(row == 19, np.nan, 1), "one gap"),
        column(np.where(row < 10, np.nan, 1), "began late"),
    ]
    found = missing_map(columns, patients=20)
    assert found.titles == ("began late", "one gap")
    assert found.block_shares.tolist() == [[1, 1, 0, 0], [0, 0, 0, 0.2]]
    assert (found.complete_characteristics, found.complete_patients) == (1, 9)


def test_correlations_are_spearmans():
    values = np.random.default_rng(0).normal(size=(3, 400)).cumsum(axis=0).round(1)
    gappy = np.where(values[0] > -0.5, values[2], np.nan)

    rho = correlations([*map(column, values), column(gappy), column([1] * 400)]).rho

    assert rho[:3, :3] == pytest.approx(spearmanr(values.T).statistic)
    assert rho[0, 3] == pytest.approx(spearmanr(values[0], gappy, nan_policy="omit")[0])
    assert np.isnan(rho[4]).all()
