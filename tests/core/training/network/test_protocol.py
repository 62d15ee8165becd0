from dataclasses import replace

import numpy as np
import pytest

from core import archive
from core.cohorts.outcome import CENSORED, EVENT, FollowUp
from core.cohorts.variable import Level, Variable
from core.evaluation.discrimination import auc
from core.evaluation.weights import Truth
from core.training.executor import Executor, executing
from core.training.network import protocol
from core.training.network.study import Study
from core.training.preparation import feature_labels
from tests.core.training.network.samples import small_fit, small_task, task_of


class Notebook:
    """A journal that stops the run when it is full."""

    def __init__(self, room):
        self.room, self.kept, self.done = room, {}, 0.0

    def advance(self, stage, share):
        self.done += share

    def keep(self, key, result):
        if len(self.kept) >= self.room:
            raise KeyboardInterrupt
        self.kept[key] = result

    def recall(self, key):
        return self.kept.get(key)


def test_it_finds_the_planted_inputs_and_reports_on_them():
    fit = small_fit()
    results = fit.network

    assert {"Mean lung dose", "DLCO"} <= set(results.inputs)
    assert {choice.label: choice.folds for choice in results.all_variables.choices}["DLCO"] == 10
    assert fit.headline == results.all_variables.auc
    assert fit.headline.value > 0.75
    assert results.dose_alone.gain.gain.low > 0
    assert {c.label for c in results.dose_alone.cross_validation.choices} <= {
        "Mean lung dose",
        "Prescribed dose",
    }
    assert {row.label for row in results.exclusions.inputs[:2]} == {"Mean lung dose", "DLCO"}
    assert results.exclusions.inputs[0].loss.p < 0.01
    assert results.growth[0].move == "start"


def test_random_fills_vary_the_auc_a_little():
    fills, missing = small_fit().network.fills, np.isnan(small_task().values).any(axis=1)
    assert (fills.count, fills.patients) == (10_000, missing.sum())
    assert fills.low < fills.mean < fills.high
    assert fills.mean == pytest.approx(small_fit().headline.value, abs=0.05)
    assert 0 < fills.sd < 0.03


def test_no_fit_lowers_the_risk_for_more_dose_or_raises_it_for_a_better_lung():
    # In these data a higher prescribed dose goes with fewer events.
    fit = small_fit()
    values = small_task().values
    for pipeline in [fit.predictor, *fit.refits, *(one.predictor for one in fit.held_out_fits)]:
        risk = fit.calibration.apply(pipeline.risk(values))
        for column, change in [(0, 0.1), (0, 30), (1, 0.1), (1, 30), (2, -10)]:
            worse = values + change * (np.arange(values.shape[1]) == column)
            assert (fit.calibration.apply(pipeline.risk(worse)) >= risk).all()


def test_the_stored_model_and_its_refits_read_only_the_chosen_inputs():
    fit, task = small_fit(), small_task()
    assert len(fit.predictor.shape.members) == 10
    assert {len(one.predictor.shape.members) for one in fit.held_out_fits} == {9}
    for pipeline in (fit.predictor, *fit.refits):
        pipeline.check(len(task.variables))
        assert feature_labels(task.variables, pipeline.preparation) == fit.network.inputs


def test_the_risk_is_calibrated_and_the_discriminant_ranks_the_training_patients():
    fit, task = small_fit(), small_task()
    output = fit.predictor.risk(task.values)
    assert fit.held_out.mean() == pytest.approx(task.follow_up.label.mean(), abs=0.01)
    assert fit.discriminant.centiles[50] == pytest.approx(np.median(output))
    assert output.min() < fit.discriminant.threshold < output.max()


def test_a_fold_learns_nothing_from_the_patients_that_it_is_tested_on():
    study = Study.of(small_task())
    held = study.group == 3
    changed = replace(
        study,
        values=np.where(held[:, None], np.roll(study.values, 1, axis=0) * 3, study.values),
        label=np.where(held, 1 - study.label, study.label),
    )
    assert archive.dump(changed.folds()[3]) == archive.dump(study.folds()[3])


def test_with_shuffled_outcomes_algorithm_a_finds_nothing():
    task = small_task()
    label = np.random.default_rng(1).permutation(task.follow_up.label)
    fit = protocol.run(replace(task, follow_up=FollowUp.yes_no(label), model_only=True), Executor())

    assert fit.headline.value == pytest.approx(0.5, abs=0.1)
    assert auc(fit.predictor.risk(task.values), Truth.unweighted(label)) > fit.headline.value
    assert fit.calibration.slope > 0


def test_a_resumed_run_gives_the_same_fit():
    notebook = Notebook(room=7)
    with pytest.raises(KeyboardInterrupt):
        protocol.run(small_task(), Executor(1, notebook))
    notebook.room, notebook.done = np.inf, 0.0

    assert archive.dump(protocol.run(small_task(), Executor(1, notebook))) == archive.dump(
        small_fit()
    )
    assert notebook.done == pytest.approx(1)


def test_two_workers_give_the_same_fit_as_one():
    with executing(jobs=2, scheduler=None, journal=None) as executor:
        assert archive.dump(protocol.run(small_task(), executor)) == archive.dump(small_fit())


def test_patients_lost_early_are_tested_but_not_trained_on():
    random = np.random.default_rng(0)
    dose = random.normal(size=120)
    event_day, lost_day = 600 * np.exp(-dose + random.normal(size=120)), random.uniform(0, 3e3, 120)
    days, status = np.minimum(event_day, lost_day), np.where(event_day < lost_day, EVENT, CENSORED)
    label = np.where(days > 500, 0, np.where(status == EVENT, 1, np.nan))
    variables = (Variable("mld", "Mean lung dose", "number", "organ_dose"),)

    fit = protocol.run(
        task_of(variables, dose[:, None], FollowUp(status, days, 500, label)), Executor()
    )

    assert fit.discriminant.patients == np.isfinite(label).sum() < 120
    assert np.isfinite(fit.held_out).all()
    assert fit.headline.value > 0.7
    assert (fit.network.dose_alone, fit.network.fills) == (None, None)
    assert [row.auc for row in fit.network.exclusions.inputs] == pytest.approx([0.5])


def test_a_category_that_one_patient_has_is_survived():
    levels = (Level(0, "No"), Level(1, "Yes"))
    variables = (
        Variable("rare", "Rare", "category", levels=levels),
        Variable("age", "Age", "number", "age"),
    )
    event = np.arange(40) % 4 == 0
    values = np.column_stack([np.arange(40) == 0, np.where(event, 50.0, 70.0)])
    values[1:, 1] += np.arange(39) / 10

    fit = protocol.run(task_of(variables, values, FollowUp.yes_no(event)), Executor())

    assert all(np.isfinite(p.risk(values)).all() for p in (fit.predictor, *fit.refits))
    assert fit.network.dose_features == 0
