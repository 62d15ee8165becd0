import math
from dataclasses import dataclass

import numpy as np
import pytest

from core import archive
from core.arrays import Bools, Floats
from core.models.shapes import Average, Linear, Member


@dataclass(frozen=True)
class Sample:
    flags: Bools
    values: Floats
    empty: Floats
    unknown: float
    by_name: dict[str, Floats | None]


def sample():
    values = np.arange(6.0).reshape(3, 2).T
    return Sample(np.array([True]), values, np.empty((0, 3)), math.nan, {"a": values, "b": None})


def test_arrays_and_nan_come_back_as_they_were():
    back = archive.load(Sample, archive.dump(sample()))
    assert back.values.tolist() == [[0, 2, 4], [1, 3, 5]]
    assert back.flags.tolist() == [True]
    assert back.empty.shape == (0, 3)
    assert math.isnan(back.unknown)
    assert back.by_name["b"] is None


def test_equal_values_give_equal_bytes():
    assert archive.dump(sample()) == archive.dump(sample())


def test_nested_shapes_keep_their_kind():
    shape = Average((Member(np.array([1]), Linear(np.array([2.0]), np.float64(0))),))
    back = archive.load(Average, archive.dump(shape))
    assert back.risk(np.array([[9.0, 0.5]])) == pytest.approx(1 / (1 + math.exp(-1)))


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04 cut short", archive.dump([1], list[int])])
def test_other_bytes_are_refused(data):
    with pytest.raises(archive.ArchiveError):
        archive.load(Sample, data)


def test_the_unpacked_size_is_capped():
    with pytest.raises(archive.ArchiveError, match="more than 1 MB"):
        archive.load(Floats, archive.dump(np.zeros(2**18), Floats), max_bytes=2**20)
