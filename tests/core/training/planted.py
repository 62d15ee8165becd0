"""Made-up patients whose risk rises with the first feature and falls with the second."""

from dataclasses import replace

import numpy as np

from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Level, Variable
from core.links import expit
from core.training.folds import validation_fifth
from core.training.learners.learner import Sample
from core.training.learners.table import LEARNERS
from core.training.task import Task

QUICK_LEARNERS = ("naive_bayes", "pls", "knn", "logistic")


def planted_sample(patients=200, width=6, *, seed=0, strength=2.0):
    """The last feature is a yes/no. About a third have the event."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(patients, width))
    features[:, -1] = features[:, -1] > 0.5
    risk = expit(strength * (features[:, 0] - features[:, 1]) - 1)
    return Sample(features, (rng.random(patients) < risk).astype(float), seed)


def planted_task(patients=200, width=5, *, seed=0, strength=2.0):
    """With some missing values, and a tenth whose follow-up is too short for a label."""
    sample, rng = (
        planted_sample(patients, width, seed=seed, strength=strength),
        np.random.default_rng(seed + 1),
    )
    values = sample.features.copy()
    values[rng.random(patients) < 0.1, 2] = np.nan
    variables = [Variable(f"x{k}", f"X{k}", "number") for k in range(width - 1)]
    variables.append(Variable("sex", "Sex", "category", levels=(Level(0, "F"), Level(1, "M"))))
    lost = rng.random(patients) < 0.1
    days = np.where(lost | (sample.label == 1), rng.uniform(30, 600, patients), 900)
    status = np.where(lost, 0, sample.label).astype(np.int64)
    follow_up = FollowUp(status, days, 730, np.where(lost, np.nan, sample.label))
    validation = validation_fifth([follow_up], seed=seed)
    return Task(tuple(variables), values, follow_up, validation, seed)


def with_events(task, events):
    """The same patients with a yes/no outcome that only the first few have."""
    follow_up = FollowUp.yes_no(np.arange(len(task.values)) < events)
    return replace(task, follow_up=follow_up, validation=validation_fifth([follow_up], seed=0))


def keep_learners(monkeypatch, names=QUICK_LEARNERS):
    for name in set(LEARNERS) - set(names):
        monkeypatch.delitem(LEARNERS, name)


def break_learner(monkeypatch, name):
    def fail(sample, settings):
        raise np.linalg.LinAlgError("Singular matrix\nand a long trace")

    monkeypatch.setitem(LEARNERS, name, replace(LEARNERS[name], fit_settings=fail))


class Notebook:
    """A journal in memory, which can stop the run after some tasks."""

    def __init__(self, stop_after=None):
        self.kept, self.done, self.stop_after = {}, 0.0, stop_after

    def advance(self, stage, share):
        self.done += share

    def keep(self, key, result):
        if len(self.kept) == self.stop_after:
            raise InterruptedError
        assert key not in self.kept
        self.kept[key] = result

    def recall(self, key):
        return self.kept.get(key)
