from dataclasses import replace

import numpy as np
import pytest

from core import archive
from core.errors import InputError
from core.evaluation.discrimination import auc
from core.evaluation.weights import Truth
from core.models.shapes import holds_patient_rows
from core.training.executor import Executor, executing
from core.training.hindocha import protocol as hindocha
from core.training.learners.table import LEARNERS
from tests.core.training.planted import (
    Notebook,
    break_learner,
    keep_learners,
    planted_sample,
    planted_task,
    with_events,
)

TASK = planted_task()


@pytest.fixture
def _quick(monkeypatch):
    keep_learners(monkeypatch)


def test_the_whole_protocol():
    journal, unseen = Notebook(), planted_sample(1000, 5, seed=9)
    fit = hindocha.run(TASK, Executor(journal=journal))
    cells, labels = fit.grid.cells, Truth.unweighted(TASK.follow_up.label)
    validation = labels.take(TASK.validation)

    assert len({(cell.learner, cell.reduction) for cell in cells if not cell.failure}) == 80
    for cell, risks in zip(cells, fit.cell_risks, strict=True):
        assert cell.auc == auc(risks[TASK.validation], validation) > 0.7
    for cell, roc in zip(cells, fit.grid.rocs, strict=True):
        assert np.trapezoid(roc.sensitivity, roc.false_positive) == pytest.approx(cell.auc)
    members = [k for k, cell in enumerate(cells) if cell.in_final_model]
    assert len({cells[k].learner for k in members}) == len(members) == len(fit.importance)
    assert fit.paper_auc.value >= max(cell.auc for cell in cells)
    assert fit.headline.low < fit.headline.value < fit.paper_auc.value

    risk = fit.predictor.risk(TASK.values[TASK.validation])
    average = fit.cell_risks[members].mean(axis=0)
    np.testing.assert_allclose(risk, average[TASK.validation], atol=1e-6)
    np.testing.assert_array_equal(fit.held_out[TASK.validation], fit.calibration.apply(risk))
    np.testing.assert_array_equal(np.isnan(fit.held_out), ~TASK.validation)
    assert np.isnan(TASK.follow_up.label[TASK.validation]).any()

    assert auc(fit.predictor.risk(unseen.features), Truth.unweighted(unseen.label)) > 0.85
    assert all(set(each.labels[:2]) == {"X0", "X1"} for each in fit.importance)
    assert len({archive.dump(refit) for refit in fit.refits}) == 20
    assert journal.done == pytest.approx(1)


@pytest.mark.usefixtures("_quick")
def test_validation_patients_change_no_cells_fit():
    first = np.flatnonzero(TASK.validation)[0]
    others = TASK.validation & (np.arange(len(TASK.values)) != first)
    label = np.where(others, 1 - TASK.follow_up.label, TASK.follow_up.label)
    changed = replace(
        TASK,
        values=np.where(others[:, None], TASK.values[::-1], TASK.values),
        follow_up=replace(TASK.follow_up, label=label),
    )

    before, after = (hindocha.run(task, Executor()) for task in (TASK, changed))

    np.testing.assert_allclose(before.cell_risks[:, first], after.cell_risks[:, first], atol=1e-12)


@pytest.mark.usefixtures("_quick")
def test_the_result_is_the_same_on_two_cores_and_after_a_resume(monkeypatch):
    alone = archive.dump(hindocha.run(TASK, Executor()))
    journal = Notebook(stop_after=12)
    with executing(jobs=2, scheduler=None, journal=journal) as executor:
        with pytest.raises(InterruptedError):
            hindocha.run(TASK, executor)
        journal.stop_after = None
        assert archive.dump(hindocha.run(TASK, executor)) == alone
    assert archive.dump(hindocha.run(TASK, Executor(journal=journal))) == alone


@pytest.mark.usefixtures("_quick")
def test_model_only_gives_the_same_model():
    full, bare = (hindocha.run(replace(TASK, model_only=b), Executor()) for b in (False, True))

    assert archive.dump(bare.predictor) == archive.dump(full.predictor)
    assert bare.calibration == full.calibration
    assert not bare.refits and bare.grid is None


def test_a_shareable_model_holds_no_rows_even_where_those_learners_win(monkeypatch):
    keep_learners(monkeypatch, ["knn", "logistic"])
    ring = np.hypot(TASK.values[:, 0], TASK.values[:, 1]) > 1.2
    task = replace(TASK, follow_up=TASK.follow_up.yes_no(ring))

    free, shareable = (hindocha.run(replace(task, shareable=b), Executor()) for b in (False, True))

    assert holds_patient_rows(free.predictor.shape)
    assert not any(holds_patient_rows(p.shape) for p in (shareable.predictor, *shareable.refits))
    assert len(shareable.grid.cells) == 16


@pytest.mark.usefixtures("_quick")
def test_a_cell_that_fails_shows_why_and_the_run_goes_on(monkeypatch):
    break_learner(monkeypatch, "pls")

    fit = hindocha.run(TASK, Executor())

    failed = [cell for cell in fit.grid.cells if cell.failure]
    assert {(cell.learner, cell.failure) for cell in failed} == {("pls", "Singular matrix")}
    assert all(np.isnan(c.auc) and not c.in_final_model and not c.tied_with_best for c in failed)
    assert fit.headline.value > 0.8


@pytest.mark.usefixtures("_quick")
def test_no_working_learner_is_an_input_error(monkeypatch):
    for name in list(LEARNERS):
        break_learner(monkeypatch, name)
    with pytest.raises(InputError, match=r"No learner.*Singular matrix"):
        hindocha.run(TASK, Executor())


@pytest.mark.usefixtures("_quick")
def test_too_few_events_for_the_folds_names_the_remedy():
    with pytest.raises(InputError, match=r"Too few patients with the event.*recommended"):
        hindocha.run(with_events(TASK, 11), Executor())
    assert hindocha.run(with_events(TASK, 13), Executor()).headline.known
