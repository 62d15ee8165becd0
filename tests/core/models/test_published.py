import numpy as np
import pytest

from core.cohorts.build import build_cohort
from core.cohorts.dose.variables import add_dose
from core.cohorts.tables.table import Table
from core.dose.curve import Curve, CurveSet
from core.models.plan_inputs import plan_inputs
from core.models.published import benchmark_risks, published_models
from core.models.scoring import score


def scored(name, **cells):
    model = published_models()[name]
    scores = score(
        model, plan_inputs(model, Table.from_rows(["id", *cells], [["a", *cells.values()]]))
    )
    return scores.risks["pneumonitis"][0], scores.notes[0]


@pytest.mark.parametrize(("name", "risk"), [("quantec", 0.2059), ("appelt", 0.12), ("lkb", 0.1716)])
@pytest.mark.parametrize("cells", [{"MLD": "20"}, {"Mean lung dose (cGy)": "2000"}])
def test_the_published_values_at_20_gy(name, risk, cells):
    assert scored(name, **cells)[0] == pytest.approx(risk, abs=5e-5)


@pytest.mark.parametrize(
    ("cells", "odds_ratio"),
    [
        ({"Age": "64", "Smoking": "Ex-smoker", "Lobe": "RLL"}, 1.66 * 0.69 * 1.87),
        ({"age": "63", "smoking": "Never", "tumour_location": "Upper"}, 1),
        ({"COPD": "1", "Current smoker": "yes"}, 2.27 * 0.62),
        ({"Chemotherapy": "Sequential"}, 1.6),
        ({"Concurrent chemo": "No", "Induction chemo": "Yes"}, 1.6),
        ({"Chemotherapy": "Yes", "Smoking": "Ever"}, 1),
    ],
)
def test_appelts_factors_in_the_usual_spellings(cells, odds_ratio):
    risk, note = scored("appelt", MLD="20", **cells)
    assert risk / (1 - risk) == pytest.approx(0.11998649 / 0.88001351 * odds_ratio)
    assert "taken as absent" in note


@pytest.mark.parametrize("name", ["quantec", "appelt", "lkb"])
@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"MLD": "5", "Fractions": "5"}, "stereotactic"),
        ({"MLD": "5", "Fractions": "10", "Total dose (cGy)": "6000"}, "stereotactic"),
        ({"MLD": "5", "Treatment": "SABR"}, "stereotactic"),
        ({"MLD": "5", "Dose per fraction": "7.5"}, "stereotactic"),
        ({"MLD": "1500"}, "cGy"),
        ({"MLD": "12", "Mean lung dose": "14"}, "Several columns"),
    ],
)
def test_refusals_say_why(name, cells, cause):
    risk, note = scored(name, **cells)
    assert np.isnan(risk)
    assert cause in note


def test_benchmarks_use_a_cohorts_curves_and_clinical_columns():
    rows = [["a", "70", "30"], ["b", "50", "5"], ["c", "50", ""]]
    cohort = build_cohort([Table.from_rows(["id", "Age", "Fractions"], rows)]).cohort
    assert benchmark_risks(cohort) == {}
    curves = CurveSet.of([Curve(np.array([0.0, 40]), np.array([1.0, 0]))] * 3)
    risks = benchmark_risks(add_dose(cohort, {"lung": curves}))
    # In 30 fractions this curve's mean is 15.56 Gy in 2 Gy equivalents.
    expected = [[0.2059, np.nan, 0.2059], [0.1846, np.nan, 0.12], [0.0905, np.nan, np.nan]]
    np.testing.assert_allclose(list(risks.values()), expected, atol=1e-4)
