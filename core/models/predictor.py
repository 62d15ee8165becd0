"""A whole fitted function, from a patient's inputs to a calibrated risk."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.links import expit, logit
from core.models.preparation import Preparation
from core.models.shapes import Shape

_BLOCK_CELLS = 2**19


@dataclass(frozen=True)
class Calibration:
    """A straight line on the logit scale. The slope is positive, so the ranking stays."""

    intercept: float = 0.0
    slope: float = 1.0

    def apply(self, risk: Floats) -> Floats:
        """The result is never exactly 0 or 1."""
        return expit((self.intercept + self.slope * logit(risk)).clip(-9, 9))

    def then(self, second: "Calibration") -> "Calibration":
        return Calibration(
            second.intercept + second.slope * self.intercept, second.slope * self.slope
        )


@dataclass(frozen=True)
class Pipeline:
    """A learner with the preparation that it was trained on."""

    preparation: Preparation
    shape: Shape
    kind: Literal["pipeline"] = "pipeline"

    def risk(self, values: Floats) -> Floats:
        """The learner's own output, before calibration."""
        step = max(64, _BLOCK_CELLS // max(256, len(self.preparation.source)))
        blocks = [values[start : start + step] for start in range(0, len(values), step)]
        risks = [self.shape.risk(self.preparation.transform(block)) for block in blocks]
        return np.concatenate(risks) if risks else np.empty(0)

    def check(self, inputs: int) -> None:
        self.preparation.check(inputs)
        self.shape.check(len(self.preparation.kept))
