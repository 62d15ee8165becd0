import numpy as np

from core.training.executor import Executor
from core.training.grid.candidates import Candidate, fit_candidate
from core.training.refits import REFITS, fit_refits
from tests.core.training.planted import planted_task


def test_a_sample_that_cannot_be_fitted_is_dropped():
    task = planted_task()
    patient = np.flatnonzero(task.follow_up.label == 1)[0]
    only_one_differs = (np.arange(len(task.values)) == patient)[:, None] * 1.0
    fittable = []

    def arguments(rows, seed):
        fittable.append(patient in rows)
        label, candidate = task.follow_up.label[rows], Candidate("logistic", "none", {})
        return task.variables[:1], only_one_differs[rows], label, candidate, seed

    refits = fit_refits(fit_candidate, arguments, task.follow_up, Executor(), seed=0, share=1)

    assert 0 < len(refits) == sum(fittable) < REFITS
