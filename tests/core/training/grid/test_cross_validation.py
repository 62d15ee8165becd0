from dataclasses import replace

import numpy as np
import pytest

from core.evaluation.weights import weigh
from core.training.executor import Executor
from core.training.folds import assign_folds
from core.training.grid.candidates import fit_candidate
from core.training.grid.cross_validation import cross_validate
from tests.core.training.planted import (
    Notebook,
    break_learner,
    keep_learners,
    planted_task,
    with_events,
)


def compare(task, repeats=1, journal=None):
    folds = assign_folds(task.follow_up, folds=5, repeats=repeats, seed=0)
    return cross_validate(task, folds, Executor(journal=journal)), folds


def test_each_risk_is_that_of_the_candidate_fitted_without_the_patient(monkeypatch):
    keep_learners(monkeypatch)
    task, journal = planted_task(), Notebook()
    comparison, folds = compare(task, repeats=2, journal=journal)
    label = task.follow_up.label
    patient = np.flatnonzero(np.isnan(label))[0]

    for candidate, risks in list(zip(comparison.candidates, comparison.risks, strict=True))[::5]:
        others = [repeat != repeat[patient] for repeat in folds]
        fits = [
            fit_candidate(task.variables, task.values[r], label[r], candidate, 0) for r in others
        ]
        expected = np.mean([fit.risk(task.values[[patient]]) for fit in fits])
        assert risks[patient] == pytest.approx(expected, abs=1e-9)
    assert journal.done == pytest.approx(1)


def test_every_cell_is_filled_with_fifteen_events():
    task = with_events(planted_task(150), 15)
    comparison, _ = compare(task)
    heatmap = comparison.heatmap(weigh(task.follow_up))

    assert [cell.failure for cell in heatmap.grid.cells] == [""] * 80
    assert heatmap.cell_risks.shape == (80, 150) and np.isfinite(comparison.risks).all()


def test_features_chosen_from_noise_do_not_look_good(monkeypatch):
    keep_learners(monkeypatch, ["logistic"])
    task = planted_task(200, 300, strength=0)
    cells = compare(task)[0].heatmap(weigh(task.follow_up)).grid.cells
    assert max(cell.auc for cell in cells) < 0.62


def test_the_heatmap_marks_ties_failures_and_the_final_cell(monkeypatch):
    keep_learners(monkeypatch)
    break_learner(monkeypatch, "pls")
    task = planted_task()
    comparison, _ = compare(task)
    poor = np.array([candidate.learner == "naive_bayes" for candidate in comparison.candidates])
    comparison = replace(
        comparison, risks=np.where(poor[:, None], task.values[:, 3], comparison.risks)
    )
    final = next(c for c in comparison.candidates if c.learner == "knn")

    cells = comparison.heatmap(weigh(task.follow_up), final=final).grid.cells

    def of(learner, field):
        return {getattr(cell, field) for cell in cells if cell.learner == learner}

    assert of("pls", "failure") == {"Singular matrix"}
    assert of("pls", "tied_with_best") == of("naive_bayes", "tied_with_best") == {False}
    assert True in of("logistic", "tied_with_best")
    chosen = [(c.learner, c.reduction, c.setting) for c in cells if c.in_final_model]
    assert chosen == [("knn", "none", "neighbours 15")]
