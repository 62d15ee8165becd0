from core.cohorts.outcome import Endpoint
from core.evaluation.survival import compare_groups
from core.reporting.survival import survival_charts
from tests.core.evaluation.patients import RISK_A, reference_follow_up

GROUPS = {"Low": RISK_A < 0.5, "High": RISK_A >= 0.5}
RELAPSE = Endpoint("relapse", "relapse", "recurrence", 745)


def test_competing_deaths_put_cumulative_incidence_first():
    incidence, kaplan_meier = survival_charts(
        compare_groups(reference_follow_up(), GROUPS), RELAPSE
    )
    assert "Gray's test p = 0.004" in incidence.caption
    assert "Cause-specific hazard ratio, High to Low: 1.97 (1.34 to 2.92)" in kaplan_meier.caption
    assert "overstate" in kaplan_meier.caption


def test_each_group_has_a_band_censoring_marks_and_numbers_at_risk():
    comparison = compare_groups(reference_follow_up(any_event=True), GROUPS)
    (chart,) = survival_charts(comparison, RELAPSE)
    assert "Log-rank p < 0.001" in chart.caption
    traces = chart.figure.data
    assert sum(trace.fill == "toself" for trace in traces) == 2
    assert sum(trace.mode == "markers" and len(trace.x) > 0 for trace in traces) == 2
    low, high = (trace.text for trace in traces if trace.mode == "text")
    assert [int(a) + int(b) for a, b in zip(low, high, strict=True)][:4] == [200, 119, 69, 34]
