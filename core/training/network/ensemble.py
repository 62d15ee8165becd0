"""Train one architecture: a network for each group of patients, which stops its training."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Floats32, Ints
from core.models.shapes import Average, Member, Network
from core.training.network import kernel
from core.training.network.lanes import zero_rows

STARTS = 5
MOST_ITERATIONS = 1000
FIRST_RATE = 0.01
# The error is a sum over patients. With thousands, the paper's first steps would overshoot and stop
# the training at once, so beyond this many the first rate shrinks in proportion.
FULL_RATE_PATIENTS = 250


@dataclass(frozen=True)
class Architecture:
    inputs: tuple[int, ...]  # columns of the sample's features, in rising order
    hidden: int

    def with_input(self, column: int) -> "Architecture":
        return Architecture(tuple(sorted((*self.inputs, column))), self.hidden)

    def without(self, column: int) -> "Architecture":
        return Architecture(tuple(i for i in self.inputs if i != column), self.hidden)


@dataclass(frozen=True)
class Sample:
    """Training patients, in numbers alone."""

    features: Floats  # patients × features, filled and standardised
    event: Floats
    group: Ints
    signs: Ints  # for each feature: 1 if it may only raise the risk, -1 only lower it, else 0
    seed: int


@dataclass(frozen=True)
class Ensemble:
    """A network for each group, in order: the start with the lowest construction error."""

    architecture: Architecture
    weights: Floats32  # networks × weights, laid out as in the kernel
    error: float  # the mean of (construction MSE + validation MSE)
    iterations: Ints  # networks × starts
    best_starts: Ints

    def shape(self) -> Average:
        """Its features are the architecture's inputs alone."""
        width = len(self.architecture.inputs)
        members = []
        for weights in self.weights.astype(float):
            nodes = weights[:-1].reshape(-1, width + 2).T
            network = Network(nodes[:width], nodes[width], nodes[width + 1], float(weights[-1]))
            members.append(Member(np.arange(width), network))
        return Average(tuple(members))


@dataclass(frozen=True)
class Descent:
    errors: Floats32  # networks × starts × (construction, validation): summed, at the kept weights
    iterations: Ints  # networks × starts
    history: Floats32  # both errors at each iteration of the last start


class Trainer:
    """Starting weights are seeded by the architecture, so training it twice gives one answer."""

    def __init__(self, sample: Sample, *, most_iterations: int = MOST_ITERATIONS) -> None:
        self._sample = sample
        self._most_iterations = most_iterations
        validates = np.unique(sample.group)[:, None] == sample.group
        self._features = _rows(sample.features.T)
        self._event = _rows(sample.event[None])
        self._construction, self._validation = _rows(~validates), _rows(validates)
        self._sizes = np.stack([(~validates).sum(axis=1), validates.sum(axis=1)], axis=1)

    def train(self, architecture: Architecture) -> Ensemble:
        weights = self.starts(architecture)
        descent = self.descend(architecture, weights)
        best = descent.errors[..., 0].argmin(axis=1)
        networks = np.arange(len(best))
        error = float((descent.errors[networks, best] / self._sizes).sum(axis=1).mean())
        return Ensemble(architecture, weights[networks, best], error, descent.iterations, best)

    def history(self, ensemble: Ensemble) -> Floats:
        """The first network's construction and validation MSE, at each iteration."""
        start = self.starts(ensemble.architecture)[:1, ensemble.best_starts[:1]]
        descent = self.descend(ensemble.architecture, start)
        return np.asarray(descent.history / self._sizes[0])

    def starts(self, architecture: Architecture) -> Floats32:
        """Small random weights of the allowed signs: networks × starts × weights."""
        random = np.random.default_rng(
            [self._sample.seed, architecture.hidden, len(architecture.inputs), *architecture.inputs]
        )
        signs = self._signs(architecture)
        weights = random.random((len(self._sizes), STARTS, len(signs)), np.float32) - 0.5
        return np.where(signs == 0, weights, signs * np.abs(weights))

    def descend(self, architecture: Architecture, weights: Floats32) -> Descent:
        """Train `weights` in place."""
        patients = len(self._sample.event)
        inputs = zero_rows(len(architecture.inputs), patients)
        inputs[:] = self._features[list(architecture.inputs)]
        signs = self._signs(architecture)
        work = kernel.Workspace(
            zero_rows(architecture.hidden, patients),
            zero_rows(2, patients),
            gradient=np.empty_like(signs),
            current=np.empty_like(signs),
            step=np.empty_like(signs),
            history=np.empty((self._most_iterations + 1, 2), np.float32),
        )
        errors = np.empty((*weights.shape[:2], 2), np.float32)
        iterations = np.empty(weights.shape[:2], np.int64)
        kernel.train(
            kernel.Patients(inputs, self._event, self._construction, self._validation),
            kernel.Rules(
                np.float32(FIRST_RATE * min(1, FULL_RATE_PATIENTS / patients)),
                lowest=np.where(signs > 0, 0, -np.inf).astype(np.float32),
                highest=np.where(signs < 0, 0, np.inf).astype(np.float32),
            ),
            weights,
            work,
            errors,
            iterations,
        )
        return Descent(errors, iterations, work.history[: iterations[-1, -1] + 1])

    def _signs(self, architecture: Architecture) -> Floats32:
        """A hidden node may only raise the output, or an input's sign would not hold."""
        node = [*self._sample.signs[list(architecture.inputs)], 0, 1]
        return np.array(node * architecture.hidden + [0], np.float32)


def _rows(values: np.ndarray) -> Floats32:
    rows = zero_rows(*values.shape)
    rows[:, : values.shape[1]] = values
    return rows
