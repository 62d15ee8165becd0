import numpy as np
import pytest

from core.evaluation.weights import Truth
from core.links import expit
from core.training.calibrating import steady_calibration


@pytest.mark.parametrize(
    ("patients", "true_slope", "low", "high"),
    [(3000, 3.5, 3.2, 3.8), (3000, -1, 0.1, 0.11), (25, 1, 0.7, 1.3)],
)
def test_the_slope_follows_the_evidence_and_never_reverses(patients, true_slope, low, high):
    rng = np.random.default_rng(0)
    score = 0.5 * rng.normal(size=patients)
    truth = Truth.unweighted(rng.random(patients) < expit(true_slope * score - 0.5))
    calibration = steady_calibration(expit(score), truth, slope_sd=0.4)
    assert low <= calibration.slope <= high
    assert calibration.apply(expit(score)).mean() == pytest.approx(truth.event.mean())
