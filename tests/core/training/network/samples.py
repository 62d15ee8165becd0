"""Small samples with a known signal."""

from functools import cache

import numpy as np

from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Level, Variable
from core.training.executor import Executor
from core.training.network import protocol
from core.training.network.ensemble import Sample
from core.training.task import Task


def planted(effects, *, patients=150, signs=None, groups=4, seed=0):
    """Independent standard features, whose log odds ratios are `effects`."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(patients, len(effects)))
    event = (features @ effects + random.logistic(size=patients) > 1).astype(float)
    signs = np.zeros(len(effects), int) if signs is None else np.array(signs)
    return Sample(features, event, np.arange(patients) % groups, signs, seed)


def task_of(variables, values, follow_up):
    return Task(variables, values, follow_up, validation=np.zeros(len(values), bool), seed=0)


@cache
def small_task():
    """Risk rises with lung dose, and falls with DLCO and, against sense, with prescribed dose."""
    sample = planted([1.5, -0.5, -1.8, 0], patients=160)
    values = sample.features * [4, 6, 15, 1] + [18, 60, 70, 0]
    values[:, 3] = values[:, 3] > 0
    values[::12, 2] = np.nan
    levels = (Level(0, "None"), Level(1, "<b>Before</b>"))
    variables = (
        Variable("mld", "Mean lung dose", "number", "organ_dose"),
        Variable("dose", "Prescribed dose", "number", "dose"),
        Variable("dlco", "DLCO", "number", "dlco"),
        Variable("chemo", "Chemotherapy", "category", levels=levels),
    )
    return task_of(variables, values, FollowUp.yes_no(sample.event))


@cache
def small_fit():
    return protocol.run(small_task(), Executor())
