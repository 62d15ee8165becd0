"""The comparison's neural network: one sigmoid hidden layer with weight decay, as R's nnet."""

from collections.abc import Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from core.arrays import Floats
from core.models.shapes import Network
from core.training.learners.learner import Fitted, Sample, Setting

_ITERATIONS = 100  # nnet's default


def fit_perceptron(sample: Sample, settings: Sequence[Setting]) -> list[Fitted]:
    return [_fit(sample, int(setting["hidden_nodes"]), setting["decay"]) for setting in settings]


def _fit(sample: Sample, hidden_nodes: int, decay: float) -> Fitted:
    model = MLPClassifier(
        (hidden_nodes,),
        "logistic",
        solver="lbfgs",
        alpha=2 * decay,  # scikit-learn halves its penalty
        max_iter=_ITERATIONS,
        random_state=sample.seed % 2**32,
    ).fit(sample.features, sample.label)
    (hidden, output), (hidden_bias, bias) = model.coefs_, model.intercepts_
    shape = Network(hidden, hidden_bias, output[:, 0], float(bias[0]))
    return Fitted(
        lambda rows: model.predict_proba(rows)[:, 1], lambda: shape, lambda: _garson(shape)
    )


def _garson(network: Network) -> Floats:
    """Garson's (1991) share of the weights on the paths from each feature to the output."""
    incoming = np.abs(network.hidden_weights)
    carried = incoming / incoming.sum(axis=0).clip(1e-300) @ np.abs(network.weights)
    return np.asarray(carried / (carried.sum() or 1))
