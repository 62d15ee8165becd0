from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

from core.cohorts.outcome import FollowUp
from core.evaluation.estimate import UNKNOWN, Estimate
from core.evaluation.evaluate import MEAN_DOSE_ALONE, STAGE_ALONE, evaluate
from core.evaluation.verdict import fair_gain, judge, judge_validation
from tests.core.evaluation.patients import simulate


def about(value, margin=0.04):
    return Estimate(value, value - margin, value + margin)


@cache
def evaluated(*, patients=1000, scale=1.0):
    """Of risks that are `scale` times the true ones."""
    drawn = simulate(patients)
    follow_up, stage = FollowUp.yes_no(drawn.happened), {STAGE_ALONE: drawn.risk.round()}
    return evaluate(drawn.risk * scale, follow_up, threshold=0.4, benchmarks=stage)


def scoring(auc, *, margin=0.04, gain=0.1, label=STAGE_ALONE):
    stage = evaluated().benchmarks[0]
    stage = replace(stage, label=label, auc=about(max(0.5, auc - gain)), gain=about(gain))
    return replace(evaluated(), auc=about(auc, margin), benchmarks=(stage,))


def said(verdict):
    return " ".join(verdict.sentences)


def test_a_good_model_is_useful_and_its_gain_is_given():
    verdict = judge(about(0.75), scoring(0.75), scoring(0.74))
    assert (verdict.level, verdict.reliable) == ("useful", True)
    assert "better than stage" in said(verdict)
    assert "+0.100 (+0.060 to +0.140)" in said(verdict)


def test_an_interval_that_holds_a_half_is_no_better_than_chance():
    verdict = judge(about(0.53), scoring(0.6), None)
    assert not verdict.reliable
    assert verdict.sentences[0].startswith("Do not rely")
    assert "no better than chance" in verdict.sentences[0]


@pytest.mark.parametrize("auc", [about(0.56, 0.055), about(0.58, 0.01), about(0.61, 0.08)])
def test_barely_clearing_chance_is_not_to_be_relied_on(auc):
    assert judge(auc, scoring(auc.value), None).sentences[0].startswith("Do not rely")


@pytest.mark.parametrize(
    ("label", "name"), [(STAGE_ALONE, "stage"), (MEAN_DOSE_ALONE, "mean dose")]
)
def test_no_clear_gain_is_said(label, name):
    verdict = judge(about(0.75), scoring(0.75, gain=0.02, label=label), None)
    assert verdict.level == "caution"
    assert f"no clear gain over {name}" in verdict.sentences[0]


def test_a_gain_that_is_only_selection_luck_is_not_credited():
    assert judge(about(0.8), scoring(0.8), None).level == "useful"
    lucky = judge(about(0.72), scoring(0.8), None)
    assert "no clear gain over stage" in lucky.sentences[0]
    assert "+0.020 (−0.020 to +0.060)" in said(lucky)
    assert "0.80" not in said(lucky)


def test_a_benchmark_below_chance_does_not_swell_the_gain():
    stage = replace(evaluated().benchmarks[0], auc=about(0.44), gain=about(0.1))
    assert fair_gain(stage, luck=0).value == approx(0.04)


def test_a_gain_that_reverses_at_the_test_site_is_not_credited():
    verdict = judge(about(0.75), scoring(0.75), scoring(0.74, gain=-0.02))
    assert "no clear gain over stage" in verdict.sentences[0]


@pytest.mark.parametrize(
    ("external", "level", "summary"),
    [
        ({"auc": 0.55, "margin": 0.08}, "unreliable", "failed at the test site"),
        ({"auc": 0.58, "margin": 0.2}, "caution", "did not confirm"),
        ({"auc": 0.66, "margin": 0.04}, "caution", "did less well"),
    ],
)
def test_a_poor_test_site_counts_as_far_as_it_is_precise(external, level, summary):
    verdict = judge(about(0.75), scoring(0.75), scoring(**external))
    assert verdict.level == level
    assert summary in verdict.sentences[0]


def test_a_test_site_redeems_a_vague_headline_but_not_a_precisely_poor_one():
    assert judge(about(0.62, 0.15), scoring(0.62), scoring(0.75)).level == "caution"
    assert not judge(about(0.55), scoring(0.55), scoring(0.7, margin=0.12)).reliable


@pytest.mark.parametrize(("scale", "level"), [(0.75, "caution"), (0.5, "unreliable")])
def test_risks_that_are_too_low_elsewhere_count_against_it(scale, level):
    external = evaluated(scale=scale)
    for verdict in (judge(external.auc, evaluated(), external), judge_validation(external)):
        assert verdict.level == level
        assert "too low" in verdict.sentences[0]


def test_few_events_call_for_caution():
    verdict = judge(about(0.8), replace(scoring(0.8), events=15), None)
    assert "only 15 events" in verdict.sentences[0]


def test_no_estimate_is_not_to_be_relied_on():
    assert not judge(UNKNOWN, scoring(0.9), None).reliable
