"""The learners that compare a patient with training patients, and so keep their rows."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from core.arrays import Floats
from core.links import expit
from core.models.shapes import Kernel, Neighbours
from core.training.learners.learner import Fitted, Sample, Setting
from core.training.learners.platt import fit_platt


def fit_radial_svm(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """The kernel is computed once for each width. The classes weigh the same."""
    distances = euclidean_distances(sample.features, squared=True)
    usual_gamma = _usual_gamma(distances)
    gammas = [usual_gamma / setting.get("kernel_width", 1) ** 2 for setting in settings]
    kernels = {gamma: np.exp(-gamma * distances) for gamma in set(gammas)}
    weight = 0.5 / np.where(sample.label == 1, sample.label.mean(), 1 - sample.label.mean())

    def fit(cost: float, gamma: float) -> Fitted:
        model = SVC(C=cost, kernel="precomputed").fit(kernels[gamma], sample.label, weight)
        dual, bias = np.zeros(len(sample)), float(model.intercept_[0])
        dual[model.support_] = model.dual_coef_[0]
        # Each patient's own term is left out (Jaakkola and Haussler's bound on the
        # leave-one-out score), or the risks would be as sure as the training scores are.
        platt = fit_platt(kernels[gamma] @ dual + bias - dual, sample.label)

        def risk(features: Floats) -> Floats:
            blocks = np.array_split(features, 1 + len(features) // 1000)
            apart = (euclidean_distances(b, sample.features, squared=True) for b in blocks)
            score = np.concatenate([model.decision_function(np.exp(-gamma * d)) for d in apart])
            return expit(platt.intercept + platt.slope * score)

        rows, weights = sample.features[model.support_], platt.slope * model.dual_coef_[0]
        shape = Kernel(rows, weights, platt.intercept + platt.slope * bias, gamma)
        return Fitted(risk, lambda: shape)

    return [fit(setting["cost"], gamma) for setting, gamma in zip(settings, gammas, strict=True)]


def fit_neighbours(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """There is nothing to fit: the table of patients is the model."""

    def table(count: int) -> Fitted:
        shape = Neighbours(sample.features, sample.label == 1, min(count, len(sample) // 2))
        return Fitted(shape.risk, lambda: shape)

    return [table(int(setting["neighbours"])) for setting in settings]


def _usual_gamma(squared_distances: Floats) -> float:
    """As caret does with kernlab's sigest: between the 10th and 90th centiles of 1 / distance²."""
    step = 1 + len(squared_distances) // 100
    some = squared_distances[::step, ::step]
    apart = some[some > 1e-9]
    return float(np.mean(1 / np.quantile(apart, [0.1, 0.9]))) if len(apart) else 1.0
