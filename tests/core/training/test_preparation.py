import numpy as np
import pytest

from core.cohorts.variable import Level, Variable
from core.training.preparation import feature_labels, fit_preparation

VARIABLES = (
    Variable("size", "Size", "number"),
    Variable("volume", "Volume", "number"),
    Variable("twin", "Twin", "number"),
    Variable("sparse", "Sparse", "number"),
    Variable("kind", "Kind", "category", levels=(Level(0, "a"), Level(1, "b"), Level(2, "c"))),
)


@pytest.fixture
def values():
    rng = np.random.default_rng(0)
    size = rng.normal(size=600)
    kind = np.digitize(size + 0.8 * rng.normal(size=600), [-0.5, 0.5])
    noise = rng.normal(size=(2, 600))
    values = np.column_stack([size, size + noise[0], 2 * size + 0.01, noise[1], kind])
    values[:60, 1] = values[60:120, 4] = values[:160, 3] = np.nan
    return values


def test_the_paper_drops_the_sparse_and_the_redundant(values):
    labels = feature_labels(VARIABLES, fit_preparation(VARIABLES, values))
    assert len({"Size", "Twin"} & set(labels)) == 1
    assert set(labels) - {"Size", "Twin"} == {"Volume", "Kind: a", "Kind: b", "Kind: c"}


def test_gaps_are_filled_from_the_other_inputs_alone_or_in_a_batch(values):
    preparation = fit_preparation(VARIABLES, values, style="robust")
    large = np.array([[1.5, np.nan, 3.01, 0, np.nan]])
    filled = dict(
        zip(feature_labels(VARIABLES, preparation), preparation.transform(large)[0], strict=True)
    )
    assert filled["Volume"] == pytest.approx(1.5 / np.sqrt(2), abs=0.2)
    assert filled["Kind: c"] > 0.7
    assert filled["Kind: a"] + filled["Kind: b"] + filled["Kind: c"] == pytest.approx(1)
    batch = preparation.transform(np.vstack([large, values]))
    assert batch[0] == pytest.approx(list(filled.values()))


def test_chen_s_fill_is_the_training_mean(values):
    preparation = fit_preparation(VARIABLES, values, style="mean")
    assert preparation.transform(np.full((1, 5), np.nan)) == pytest.approx(0)
