"""The learners whose score is a weighted sum: logistic regression, PLS and the linear SVM."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from core.arrays import Floats
from core.links import expit
from core.models.shapes import Linear
from core.training.learners.learner import Fitted, Sample, Setting
from core.training.learners.platt import fit_platt

SLIGHT_RIDGE = 1e-3  # keeps the fit finite where features are collinear or separate the classes


def fit_logistic(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    def fit(ridge: float) -> Fitted:
        model = ridge_logistic(sample, ridge)
        return Fitted(
            lambda features: model.predict_proba(features)[:, 1],
            lambda: Linear(model.coef_[0], float(model.intercept_[0])),
            lambda: _wald(model, sample.features, ridge),
        )

    return [fit(setting.get("ridge", SLIGHT_RIDGE)) for setting in settings]


def ridge_logistic(sample: Sample, ridge: float) -> Any:
    solver = "newton-cholesky" if sample.width <= 100 else "lbfgs"
    return LogisticRegression(C=1 / ridge, solver=solver).fit(sample.features, sample.label)


def fit_pls(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """PLS discriminant analysis. The first components of one fit are the smaller models."""
    centre = sample.features.mean(axis=0)
    rank = np.linalg.matrix_rank(sample.features[:2000] - centre)
    most = int(min(rank, max(setting["components"] for setting in settings)))
    model = PLSRegression(most, scale=False).fit(sample.features, sample.label)

    def first(count: int) -> Fitted:
        loadings = model.y_loadings_[0, :count]
        weights = model.x_rotations_[:, :count] @ loadings
        return _scaled(
            sample,
            lambda features: model.transform(features)[:, :count] @ loadings,
            Linear(weights, float(-centre @ weights)),
            partial(np.abs, weights * sample.features.std(axis=0)),
        )

    return [first(int(setting["components"])) for setting in settings]


def fit_linear_svm(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """The classes weigh the same: with few events, the best margin is otherwise no model at all."""
    fits = []
    for setting in settings:
        model = LinearSVC(C=setting["cost"], dual=False, class_weight="balanced", random_state=0)
        model.fit(sample.features, sample.label)
        line = Linear(model.coef_[0], float(model.intercept_[0]))
        fits.append(_scaled(sample, model.decision_function, line))
    return fits


def _scaled(
    sample: Sample,
    score: Callable[[Floats], Floats],
    line: Linear,
    importance: Callable[[], Floats] | None = None,
) -> Fitted:
    """`line` holds the weights behind the library's `score`."""
    platt = fit_platt(sample.features @ line.weights + line.bias, sample.label)
    shape = Linear(platt.slope * line.weights, platt.intercept + platt.slope * line.bias)
    return Fitted(
        lambda features: expit(platt.intercept + platt.slope * score(features)),
        lambda: shape,
        importance,
    )


def _wald(model: Any, features: Floats, ridge: float) -> Floats:
    """Each coefficient's size over its standard error."""
    risk = model.predict_proba(features)[:, 1]
    design = np.column_stack([np.ones(len(features)), features])
    information = (design.T * risk * (1 - risk)) @ design + ridge * np.eye(design.shape[1])
    return np.asarray(np.abs(model.coef_[0]) / np.sqrt(np.diag(np.linalg.inv(information))[1:]))
