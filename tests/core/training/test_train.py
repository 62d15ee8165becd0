from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tasks import simulated_cohort
from core import archive
from core.errors import InputError
from core.models.cohort_values import model_inputs
from core.models.scoring import predict
from core.training.outlook import check_trainable
from core.training.results import DEVELOPMENT, TEST_SITE, Trained
from core.training.settings import Settings
from tests.core.training.quick import family, quick_train, single, task_table


def test_a_run_finds_the_signal_and_survives_storage():
    cohort, trained = single()
    stored = archive.load(Trained, archive.dump(trained))
    (results,), held_out = stored.results.outcomes, stored.held_out["event"]
    assert results.headline.low < results.headline.value < results.headline.high
    assert results.internal.auc.value == pytest.approx(results.headline.value, abs=0.005)
    assert min(results.headline.value, results.external.auc.value) > 0.62
    risk = predict(stored.model, model_inputs(stored.model, cohort).values)["event"]
    tested = held_out.part == TEST_SITE
    assert tested.sum() == 200
    np.testing.assert_allclose(risk[tested], held_out.risk[tested], atol=1e-9)
    assert (risk[~tested] != held_out.risk[~tested]).all()
    assert not stored.model.holds_patient_rows
    assert {b.label for b in results.external.benchmarks} == {
        "Stage alone",
        "Performance status alone",
    }


@pytest.mark.parametrize("protocol", ["recommended", "hindocha"])
def test_the_test_site_changes_nothing_in_the_fitted_model(protocol):
    table = task_table(120, 60)
    changed = table.copy()
    at_test = changed["set"] == "test"
    changed.loc[at_test, "event"] = 1 - changed.loc[at_test, "event"]
    changed.loc[at_test, ["gtv", "bmi", "histology"]] = [300.0, np.nan, "carcinoid"]
    first, second = (
        quick_train(simulated_cohort(t), protocol=protocol, test_site="test").model
        for t in (table, changed)
    )
    # The caution is the verdict's, which does use the test site.
    first, second = (replace(m, heads=(replace(m.lead, caution=""),)) for m in (first, second))
    assert archive.dump(first) == archive.dump(second)


def test_a_family_s_risks_agree_held_out_and_in_use():
    cohort, trained = family()
    model = trained.model
    assert [head.endpoint.kind for head in model.heads] == ["recurrence", "rfs", "death"]
    held_out = [trained.held_out[head.endpoint.name].risk for head in model.heads]
    in_use = list(predict(model, model_inputs(model, cohort).values).values())
    for recurrence, either, death in (np.array(held_out), np.array(in_use)):
        known = ~np.isnan(recurrence + either + death)
        assert known.sum() > 300
        assert (np.maximum(recurrence, death) <= either)[known].all()
        assert (either <= recurrence + death + 1e-12)[known].all()
    assert model.simulated and trained.results.simulated


def test_naming_one_of_a_family_leads_with_it():
    cohort, _ = family()
    death = next(n for n, o in cohort.outcomes.items() if o.endpoint.kind == "death")
    kinds = {
        protocol: [e.kind for e in check_trainable(cohort, Settings(protocol, death)).endpoints]
        for protocol in ("recommended", "hindocha")
    }
    assert kinds == {"recommended": ["death", "recurrence", "rfs"], "hindocha": ["death"]}


def test_it_copes_with_15_events_and_no_stage():
    table = task_table(150, 0, event_rate=0.2).drop(columns=["t_stage", "n_stage"])
    early = table.index[(table.event == 1) & (table.days <= 730)]
    table.loc[early[15:], ["event", "days"]] = [0, 900]
    trained = quick_train(simulated_cohort(table))
    risk, (results,) = trained.held_out["event"].risk, trained.results.outcomes
    assert results.internal.events == 15
    assert risk.min() > 0 and risk.max() < 1
    assert risk.mean() == pytest.approx(0.1, abs=0.03)
    assert trained.model.lead.stage_alone is None
    assert (trained.held_out["event"].part == DEVELOPMENT).all()


def test_noise_is_called_unreliable():
    table = task_table(200, 0)
    table[["event", "days"]] = table[["event", "days"]].sample(frac=1, random_state=0).to_numpy()
    trained = quick_train(simulated_cohort(table))
    assert trained.results.outcomes[0].headline.low < 0.5
    assert "Do not rely" in trained.model.lead.caution


def test_an_effect_against_clinical_sense_is_listed():
    table = task_table(300, 0)
    early = (table.event == 1) & (table.days < 730)
    table["n_stage"] = np.where(early, 0, 2) + np.random.default_rng(0).integers(2, size=300)
    table.loc[::4, "n_stage"] = 1
    (results,) = quick_train(simulated_cohort(table)).results.outcomes
    assert any("lower at N3" in oddity and "than at N0" in oddity for oddity in results.oddities)
    assert results.importance[0].labels[0] == "N stage"


def test_each_site_is_left_out_in_turn():
    table = task_table(250, 0)
    table["set"] = ["north"] * 120 + ["south"] * 120 + ["tiny"] * 10
    (results,) = quick_train(simulated_cohort(table), leave_sites_out=True).results.outcomes
    north, south, tiny = results.sites_left_out
    assert (north.site, north.patients, south.patients) == ("north", 120, 120)
    assert min(north.auc.value, south.auc.value) > 0.55
    assert "Fewer than 20" in tiny.failure


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({}, {"test_site": "elsewhere"}, "Choose one of: development, test"),
        ({}, {"outcome": "relapse"}, "Choose one of: event"),
        ({"event": 0}, {}, "only one class"),
        ({"event": [1] * 6 + [0] * 94, "days": [90] * 6 + [900] * 94}, {}, "too few events"),
        ({}, {"test_site": "test", "leave_sites_out": True}, "two or more sites"),
    ],
)
def test_what_cannot_be_trained_is_refused_first(change, settings, message):
    cohort = simulated_cohort(task_table(80, 20).assign(**change))
    with pytest.raises(InputError, match=message):
        check_trainable(cohort, Settings(**settings))
