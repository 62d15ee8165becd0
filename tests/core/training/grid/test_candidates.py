"""The contract that every learner and every reduction must meet."""

from dataclasses import replace

import numpy as np
import pytest

from core import archive
from core.evaluation.discrimination import auc
from core.evaluation.weights import Truth
from core.models.predictor import Pipeline
from core.models.shapes import holds_patient_rows
from core.training.grid.candidates import Candidate, fit_candidate
from core.training.grid.reductions import REDUCTIONS
from core.training.learners.table import LEARNERS
from tests.core.training.planted import planted_sample, planted_task


@pytest.mark.parametrize("reduction", REDUCTIONS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_finds_a_planted_signal_and_predicts_the_same_after_storage(learner, reduction):
    task, unseen = planted_task(), planted_sample(1000, 5, seed=9)
    candidate = Candidate(learner, reduction, LEARNERS[learner].narrow[-1])

    fitted = fit_candidate(task.variables, task.values, task.follow_up.label, candidate, 0)
    stored = archive.load(Pipeline, archive.dump(fitted))
    stored.check(len(task.variables))
    risk = stored.risk(unseen.features)

    assert auc(risk, Truth.unweighted(unseen.label)) > 0.85
    assert risk.mean() == pytest.approx(unseen.label.mean(), abs=0.08)
    assert risk.min() >= 0 and risk.max() <= 1
    np.testing.assert_allclose(risk, fitted.risk(unseen.features), atol=1e-12)
    np.testing.assert_allclose(risk[7], stored.risk(unseen.features[7:8]), atol=1e-12)
    assert holds_patient_rows(stored.shape) == candidate.holds_rows


def test_patients_without_a_label_teach_nothing():
    task = planted_task()
    label, candidate = task.follow_up.label, Candidate("logistic", "lasso", {})
    changed = replace(task, values=np.where(np.isnan(label)[:, None], 1.0, task.values))

    fits = [fit_candidate(t.variables, t.values, label, candidate, 0) for t in (task, changed)]

    assert archive.dump(fits[0]) == archive.dump(fits[1])
