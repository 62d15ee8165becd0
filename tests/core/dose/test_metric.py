import numpy as np
import pytest

from core.dose.curve import Curve, CurveSet
from core.dose.metric import DoseMetric, measure, paper_metrics


def even_to(top_gy):
    return Curve(np.array([0.0, top_gy]), np.array([1.0, 0.0]))


def test_the_papers_variables_have_their_exact_values():
    metrics = paper_metrics("lung")
    expected = [
        100 * max(0, 1 - m.parameter / 50)
        if m.kind == "v"
        else 50 / (m.parameter + 1) ** (1 / m.parameter)
        for m in metrics
    ]
    assert measure(metrics, CurveSet.of([even_to(50)]))[0] == pytest.approx(expected, abs=2e-3)
    names = [metric.name for metric in metrics]
    assert len(set(names)) == 65
    assert {"lung_V6", "lung_V60", "lung_gEUD_0.4", "lung_mean_gy", "lung_gEUD_4.0"} < set(names)


def test_each_bin_is_converted_to_2_gy_equivalents():
    metrics = [DoseMetric("lung", "mean", 1, 3.0), DoseMetric("lung", "v", 27, 3.0)]
    values = measure(metrics, CurveSet.of([even_to(60)] * 2), np.array([20, np.nan]))
    # The mean of D (D/20 + 3) / 5 from 0 to 60 is 30, and 30 Gy in 20 fractions is 27 Gy.
    assert values[0] == pytest.approx([30, 50], abs=1e-3)
    assert np.isnan(values[1]).all()


def test_a_patients_values_do_not_depend_on_the_others():
    metrics = paper_metrics("lung")
    together = measure(metrics, CurveSet.of([even_to(23.37), None, even_to(140)]))
    assert together[0].tolist() == measure(metrics, CurveSet.of([even_to(23.37)]))[0].tolist()
    assert np.isnan(together[1]).all()
