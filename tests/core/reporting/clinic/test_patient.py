import re
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.cohorts.inputs import Inputs
from core.models.cohort_values import model_inputs
from core.reporting.clinic import patient as words
from core.reporting.clinic.patient_figures import icon_array
from core.reporting.clinic.patient_printout import printout
from core.surveillance.outlook import NoScore, in_100, outlook
from core.surveillance.policy import Policy
from tests.samples import lung_cohort, trained


@pytest.fixture
def model():
    return trained(family=True).model


def look(model, row=0, *, values=None, **options):
    found = model_inputs(model, lung_cohort().cohort).values[[row]]
    for name, value in (values or {}).items():
        found[0, [variable.name for variable in model.inputs].index(name)] = value
    return outlook(model, Inputs(["a"], found), **options)


def test_the_three_fates_add_to_100_and_agree_with_the_sentences(model):
    for row in range(25):
        found = look(model, row)
        fates, either = found.fates, next(r for r in found.others if r.endpoint.kind == "rfs")
        assert sum(vars(fates).values()) == 100
        assert min(vars(fates).values()) >= 0
        assert fates.recurrence == in_100(found.main.risk)
        assert fates.alive_and_clear == 100 - in_100(either.risk)
        assert icon_array(found, survival=True).count("scale(1)") == 100


def test_the_sentence_has_whole_numbers(model):
    main = replace(look(model).main, risk=0.6327, low=0.515, high=0.741)
    assert words.sentence(main) == (
        "About 63 in 100 patients like this one have a recurrence within 2 years of starting "
        "treatment (likely range 52 to 74)."
    )
    assert words.sentence(replace(main, risk=0.002)).startswith("Fewer than 1 in 100")


def test_the_risk_from_today_falls_and_then_no_longer_applies(model):
    at_14_months, at_30_months = (look(model, clear_days=days) for days in (430, 920))
    assert 0 < at_14_months.main.from_today < at_14_months.main.risk
    assert "clear at 14 months" in words.from_today(at_14_months, at_14_months.main)
    assert "no longer applies" in words.from_today(at_30_months, at_30_months.main)


def test_an_unknown_that_could_change_the_group_is_named(model):
    unknown = {"gtv": np.nan}
    policy = Policy("m@1", "recurrence", look(model, values=unknown).main.risk + 0.001)
    text = " ".join(words.group_firmness(look(model, values=unknown, policy=policy)))
    assert "could change the group: GTV" in text


def test_a_group_is_never_called_firm_while_the_range_spans_the_threshold(model):
    found = replace(look(model), agreement=1.0, decisive=(), threshold=0.99)
    assert "The group is firm" in words.group_firmness(found)[1]
    spanned = replace(found, threshold=found.main.high - 0.001)
    assert words.group_firmness(spanned)[1].startswith("Borderline")


def test_an_unusual_patient_and_a_weak_model_are_warned_of_in_the_letter(model):
    weak = replace(
        model, heads=tuple(replace(h, caution="Do not rely on it.") for h in model.heads)
    )
    letter = words.letter(look(weak, values={"age": 19}), model="m@1", survival=True)
    assert letter.count("Do not rely on it.") == 1
    assert "unlike those that the model learnt from, so the risk may be wrong: Age (19" in letter


def test_too_little_information_gives_no_risk(model):
    found = look(model, values=dict.fromkeys(["age", "gtv", "bmi"], np.nan))
    assert isinstance(found, NoScore)
    assert "inputs are unknown" in found.reason


@pytest.mark.parametrize("survival", [False, True])
def test_the_printout_and_the_letter_speak_of_survival_only_when_asked(model, survival):
    found = look(model)
    page = printout(found, patient="<i>A</i>", model="m@1", today=date.today(), survival=survival)
    for text in (page, words.letter(found, model="m@1", survival=survival)):
        assert bool(re.search(r"\b(die|death|alive)\b", text)) == survival
    assert "&lt;i&gt;A" in page
