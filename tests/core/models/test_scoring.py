import numpy as np
import pytest

from core.cohorts.inputs import Inputs
from core.models.cohort_values import model_inputs
from core.models.explain import contributions
from core.models.scoring import predict, score
from core.models.stability import firmness
from tests.core.training.quick import family, single


@pytest.fixture
def model():
    return single()[1].model


@pytest.fixture
def values(model):
    return model_inputs(model, single()[0]).values


def column(model, name):
    return [variable.name for variable in model.inputs].index(name)


def test_a_patient_gets_the_same_risk_alone(model, values):
    alone = [predict(model, row[None])["event"][0] for row in values[:40]]
    assert alone == predict(model, values)["event"][:40].tolist()


def test_each_row_gets_its_own_note_and_too_little_gets_no_risk(model):
    values = np.tile([spread.typical for spread in model.spreads], (4, 1))
    values[1, column(model, "bmi")] = np.nan
    values[2, column(model, "gtv")] = 5000
    values[3, : len(model.inputs) // 2 + 1] = np.nan
    scores = score(model, Inputs(list("abcd"), values))
    assert np.isnan(scores.risks["event"]).tolist() == [False, False, False, True]
    assert scores.notes[:3] == [
        "",
        "Unknown, so imputed: bmi",
        "Outside the range that the model learnt from: gtv",
    ]
    assert scores.notes[3].startswith("Not scored: 7 of the model's 13 inputs are unknown")


def test_a_simulated_model_says_so_on_every_row():
    cohort, trained = family()
    notes = score(trained.model, model_inputs(trained.model, cohort)).notes
    assert all(note.startswith("Simulated") for note in notes)


def test_contributions_add_up_and_name_the_driver(model, values):
    for row in values[:10]:
        found = contributions(model, "event", row)
        assert found.base + found.by_input.sum() == pytest.approx(
            predict(model, row[None])["event"]
        )
        assert not found.by_input[np.isnan(row)].any()
    row = np.array([spread.typical for spread in model.spreads])
    assert not contributions(model, "event", row).by_input.any()
    row[column(model, "gtv")] = 400
    assert contributions(model, "event", row).by_input.argmax() == column(model, "gtv")


def test_a_group_is_firm_only_far_from_the_threshold(model):
    row = np.array([spread.typical for spread in model.spreads])
    row[column(model, "gtv")] = np.nan
    risk = predict(model, row[None])["event"][0]
    near, far = (firmness(model, "event", row, threshold=t) for t in (risk + 1e-3, 0.99))
    assert near.low < risk < near.high
    assert 0 < near.share_high < 1
    assert near.decisive_unknowns == (column(model, "gtv"),)
    assert (far.share_high, far.decisive_unknowns) == (0, ())
