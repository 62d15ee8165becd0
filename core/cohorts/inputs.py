"""Patients' values in the terms of a model's inputs, ready to score."""

from dataclasses import dataclass, field

from core.arrays import Floats


@dataclass(frozen=True)
class Inputs:
    """One row for each row of the source, in its order. What could not be read is NaN."""

    ids: list[str]
    values: Floats  # patients × the model's inputs
    notes: dict[int, list[str]] = field(default_factory=dict)  # by row: what was wrong with it
    refusals: dict[int, str] = field(default_factory=dict)  # by row: why it must not be scored
