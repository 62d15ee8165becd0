import numpy as np
import pytest

from benchmarks.tasks import simulated_cohort
from core.errors import InputError
from core.models.checks import check_model
from core.models.scoring import predict
from core.training.comparison import side_by_side
from core.training.recalibration import recalibrate
from core.training.validation import try_model, validate
from tests.core.training.quick import family, single, task_table


def elsewhere(event_rate=0.4):
    """The same disease as the model learnt, in new patients."""
    return task_table(0, 700, event_rate=event_rate)


def test_other_names_and_spellings_give_the_same_risks():
    model, table = single()[1].model, elsewhere()
    renamed = table.assign(
        t_stage="cT" + table.t_stage.astype(str), sex=table.sex.str[0].str.upper()
    ).rename(columns={"t_stage": "T category", "who_ps": "ECOG", "sex": "Gender", "gtv": "Vol"})
    plain = try_model(model, simulated_cohort(table))
    other = try_model(model, simulated_cohort(renamed), columns={"gtv": "Vol"})
    np.testing.assert_array_equal(plain.risks["event"], other.risks["event"])
    assert other.columns["who_ps"] == "ECOG"


def test_a_lacking_column_and_older_patients_are_reported():
    table = elsewhere().drop(columns="gtv")
    cohort = simulated_cohort(table.assign(age=(table.age + 8).clip(upper=99)))
    found = validate(try_model(single()[1].model, cohort))
    assert "Unknown for every patient: gtv." in found.remarks
    assert [d.standardised for d in found.differences if d.label == "Age"] == [
        pytest.approx(1, abs=0.2)
    ]


def test_recalibration_mends_the_level_and_keeps_the_groups():
    model = single()[1].model
    trial = try_model(model, simulated_cohort(elsewhere(event_rate=0.15)))
    before = validate(trial).outcomes[0].evaluation.calibration
    made = recalibrate(trial)
    after = made.validation.outcomes[0].evaluation.calibration
    assert before.observed_expected.high < 0.6
    assert after.observed_expected.value == pytest.approx(1, abs=0.03)
    risk = predict(made.model, trial.values)["event"]
    assert risk.mean() == pytest.approx(0.15, abs=0.01)
    assert made.model.lead.average_risk == pytest.approx(0.15, abs=0.01)
    high_before = trial.risks["event"] >= model.lead.threshold
    np.testing.assert_array_equal(risk >= made.model.lead.threshold, high_before)
    assert (made.held_out["event"].risk != risk).all()
    check_model(made.model)

    again = try_model(made.model, trial.cohort)
    with pytest.raises(InputError, match="no new version"):
        recalibrate(again)
    old, new = side_by_side({"old": trial, "new": again}, {"old": 0, "new": 0}).standings
    assert new.brier.value < old.brier.value
    assert (new.moved_up, new.moved_down, new.difference.gain.value) == (0, 0, 0)


def test_patients_that_it_learnt_from_never_make_a_model_look_proven():
    cohort, trained = single()
    found = validate(try_model(trained.model, cohort), trained_on=cohort.site == 0)
    verdict = found.outcomes[0].verdict
    assert verdict.level != "useful"
    assert "learnt from 240 of these 440" in verdict.sentences[0]


def test_an_outcome_of_unknown_kind_is_not_guessed_for_a_family():
    with pytest.raises(InputError, match="Name the cohort's outcome"):
        try_model(family()[1].model, simulated_cohort(elsewhere()))
