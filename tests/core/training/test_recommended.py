from dataclasses import replace

import numpy as np

from core.cohorts.outcome import FollowUp
from core.training import recommended
from core.training.committee.members import DESCRIPTION, fit_committee
from core.training.executor import Executor
from tests.core.training.planted import keep_learners, planted_task


def run(task, monkeypatch):
    keep_learners(monkeypatch, ("knn", "naive_bayes"))
    monkeypatch.setattr(recommended, "FULL", 10)
    monkeypatch.setattr(recommended, "_REPEATS", 1)
    return recommended.run(replace(task, model_only=True), Executor())


def test_the_committee_stays_when_no_cell_is_clearly_better(monkeypatch):
    assert run(planted_task(), monkeypatch).description == DESCRIPTION


def test_a_clearly_better_cell_replaces_it_unless_it_holds_rows(monkeypatch):
    task = planted_task(400)
    monkeypatch.setattr(recommended, "fit_committee", blind_committee)
    fit = run(task, monkeypatch)
    assert fit.description.startswith("Naive Bayes")
    assert np.corrcoef(fit.held_out, task.values[:, 0])[0, 1] > 0.4


def blind_committee(variables, values, follow_up, seed, size):
    noise = FollowUp.yes_no(np.arange(len(values)) % 2)
    return fit_committee(variables, values, noise, seed, size)
