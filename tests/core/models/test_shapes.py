from dataclasses import fields, replace

import numpy as np
import pytest

from core.models.shapes import (
    Average,
    Kernel,
    Linear,
    Member,
    Mixture,
    Neighbours,
    Network,
    Trees,
    holds_patient_rows,
)

ROWS = np.array([[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [5.0, 5.0]])
LINEAR = Linear(np.array([1.0, -1.0]), 0.0)
KERNEL = Kernel(ROWS[:2], np.array([2.0, -1.0]), 0.5, 1.0)
NEIGHBOURS = Neighbours(ROWS, np.array([False, True, True, True]), 2)
MIXTURE = Mixture(np.zeros((2, 2)), np.eye(2), np.log([3.0, 1.0]), np.array([False, True]))
NETWORK = Network(np.ones((2, 3)), np.zeros(3), np.ones(3), -1.5)
STUMP = Trees(
    roots=np.int32([0]),
    feature=np.int32([1, 0, 0]),
    threshold=np.float32([0, np.inf, np.inf]),
    left=np.int32([1, 1, 2]),
    value=np.float32([0, 0.25, 0.75]),
    depth=1,
    bias=0.0,
    link="identity",
)
SHAPES = [LINEAR, KERNEL, NEIGHBOURS, MIXTURE, NETWORK, STUMP]
AVERAGE = Average((Member(np.arange(2), LINEAR), Member(np.arange(2), NEIGHBOURS)))


@pytest.mark.parametrize(
    ("shape", "risk"),
    [
        (LINEAR, 0.5),
        (KERNEL, 1 / (1 + np.exp(-(2.5 - np.exp(-1))))),
        (NEIGHBOURS, 2 / 3),  # two tie for second place
        (MIXTURE, 0.25),
        (NETWORK, 0.5),
        (STUMP, 0.25),
        (AVERAGE, (0.5 + 2 / 3) / 2),
    ],
)
def test_the_risk_at_the_origin(shape, risk):
    shape.check(2)
    assert shape.risk(np.zeros((1, 2))) == pytest.approx([risk])
    assert shape.risk(np.zeros((0, 2))).shape == (0,)


def damaged(shape):
    for field in fields(shape):
        value = getattr(shape, field.name)
        if isinstance(value, np.ndarray):
            yield replace(shape, **{field.name: value[:-1]})
            yield replace(shape, **{field.name: value[None]})
            yield replace(shape, **{field.name: np.array(value.flat[0])})
            if value.dtype.kind == "i":
                yield replace(shape, **{field.name: value + 3})
                yield replace(shape, **{field.name: value - 3})
        if np.asarray(value).dtype.kind == "f":
            yield replace(shape, **{field.name: value * np.nan})
        if isinstance(value, int):
            yield replace(shape, **{field.name: -1})
            yield replace(shape, **{field.name: 10**6})


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.kind)
def test_damage_to_any_field_is_refused(shape):
    for broken in damaged(shape):
        with pytest.raises(ValueError, match="does not fit"):
            broken.check(2)


@pytest.mark.parametrize("shape", [*SHAPES, AVERAGE], ids=lambda shape: shape.kind)
def test_too_few_features_are_refused(shape):
    with pytest.raises(ValueError, match="does not fit"):
        shape.check(1)


def test_only_kernels_and_neighbours_hold_rows():
    holders = [shape.kind for shape in [*SHAPES, AVERAGE] if holds_patient_rows(shape)]
    assert holders == ["kernel", "neighbours", "average"]
