"""The learners that model each class as Gaussians: naive Bayes and mixture discriminants."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.naive_bayes import GaussianNB

from core.arrays import Bools, Floats
from core.models.shapes import Mixture
from core.training.learners.learner import Fitted, Sample, Setting

_EM_ROUNDS = 5  # as in R's mda
_LEAST_VARIANCE = 0.01  # a rare category can be constant within a class


def fit_naive_bayes(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    model = GaussianNB(var_smoothing=_LEAST_VARIANCE).fit(sample.features, sample.label)
    mean, variance = model.theta_.T, model.var_.T
    bias = np.log(model.class_prior_) - 0.5 * (mean**2 / variance + np.log(variance)).sum(axis=0)
    shape = Mixture(-0.5 / variance, mean / variance, bias, model.classes_ == 1)
    return [Fitted(lambda rows: model.predict_proba(rows)[:, 1], lambda: shape) for _ in settings]


def fit_mda(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    """Hastie and Tibshirani's (1996) mixture discriminant analysis.

    Each class is a mixture of Gaussian subclasses that all share one covariance. EM starts from
    k-means. A ridge, slight unless the features outnumber the patients, keeps it invertible.
    """
    ridge = _LEAST_VARIANCE + (sample.width / len(sample)) ** 2
    moments = sample.features.T @ sample.features / len(sample) + ridge * np.eye(sample.width)

    def fit(subclasses: int) -> Fitted:
        membership, is_event = _cluster(sample, subclasses)
        own_class = (sample.label == 1)[:, None] == is_event
        for _ in range(_EM_ROUNDS):
            shape = _maximise(sample.features, moments, membership, is_event)
            score = sample.features @ shape.linear + shape.bias
            membership = softmax(np.where(own_class, score, -np.inf), axis=1)
        return Fitted(shape.risk, lambda: shape)

    return [fit(int(setting["subclasses"])) for setting in settings]


def _cluster(sample: Sample, subclasses: int) -> tuple[Floats, Bools]:
    """Patients × subclasses, 1 for a member, and whether each subclass is of the event."""
    subclass = np.empty(len(sample), int)
    for label in (0, 1):
        rows = sample.label == label
        means = KMeans(min(subclasses, rows.sum()), n_init=1, random_state=sample.seed % 2**32)
        subclass[rows] = label * subclasses + means.fit(sample.features[rows]).labels_
    found = np.unique(subclass)
    return (subclass[:, None] == found).astype(float), found >= subclasses


def _maximise(features: Floats, moments: Floats, membership: Floats, is_event: Bools) -> Mixture:
    share = membership.mean(axis=0).clip(1e-12)
    means = features.T @ membership / (share * len(features))
    covariance = moments - (means * share) @ means.T
    linear = cho_solve(cho_factor(covariance, check_finite=False), means, check_finite=False)
    bias = np.log(share) - 0.5 * (means * linear).sum(axis=0)
    return Mixture(np.zeros(linear.shape), linear, bias, is_event)
