"""The few shapes that every fitted learner is stored as. Each maps features to a risk.

A shape checks itself against the number of features, so that a damaged file is refused on loading.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.arrays import Bools, Floats, Floats32, Ints, Ints32
from core.links import expit


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} does not fit the rest of the model")


@dataclass(frozen=True)
class Linear:
    """A logistic model, or with the complementary log-log link a Cox model at one horizon."""

    weights: Floats
    bias: float
    link: Literal["logit", "cloglog"] = "logit"
    kind: Literal["linear"] = "linear"

    def risk(self, features: Floats) -> Floats:
        score = features @ self.weights + self.bias
        return expit(score) if self.link == "logit" else -np.expm1(-np.exp(np.minimum(score, 30)))

    def check(self, width: int) -> None:
        require(self.weights.shape == (width,), "a linear model")
        require(_finite(self.weights, self.bias), "a linear model's weight")


@dataclass(frozen=True)
class Trees:
    """The sum of the trees' leaves: the risk itself for a forest, its logit for boosting.

    Nodes of all trees share the arrays. A patient goes to `left` if the feature, as float32, is at
    most the threshold, and otherwise to `left + 1`. A leaf is its own `left`, with threshold inf.
    """

    roots: Ints32
    feature: Ints32
    threshold: Floats32
    left: Ints32
    value: Floats32
    depth: int
    bias: float
    link: Literal["identity", "logit"]
    kind: Literal["trees"] = "trees"

    def risk(self, features: Floats) -> Floats:
        total = np.empty(len(features))
        step = max(1, 2**16 // len(self.roots))  # keeps the working arrays in the processor's cache
        for start in range(0, len(features), step):
            block = np.ascontiguousarray(features[start : start + step], np.float32)
            first_cell = np.arange(len(block), dtype=np.int32)[:, None] * block.shape[1]
            node = np.broadcast_to(self.roots, (len(block), len(self.roots)))
            for _ in range(self.depth):
                cell = block.take(first_cell + self.feature.take(node))
                node = self.left.take(node) + (cell > self.threshold.take(node))
            total[start : start + step] = self.value.take(node).sum(axis=1, dtype=np.float64)
        total += self.bias
        return expit(total) if self.link == "logit" else total.clip(0, 1)

    def check(self, width: int) -> None:
        nodes = (self.left.size,)
        arrays = (self.left, self.feature, self.threshold, self.value)
        require(all(array.shape == nodes for array in arrays), "a tree's node list")
        require(self.roots.ndim == 1 and len(self.roots) and 0 <= self.depth <= 200, "a forest")
        last_child = self.left.astype(np.int64) + (self.threshold != np.inf)
        for index in (self.roots, self.left, last_child):
            require(((index >= 0) & (index < len(self.left))).all(), "a tree's index")
        require(((self.feature >= 0) & (self.feature < width)).all(), "a tree's feature")
        require(_finite(self.value, self.bias) and not np.isnan(self.threshold).any(), "a leaf")


@dataclass(frozen=True)
class Network:
    """One hidden layer and a sigmoid output. With cosines, it is a kernel model with no rows."""

    hidden_weights: Floats  # features × hidden nodes
    hidden_bias: Floats
    weights: Floats
    bias: float
    activation: Literal["sigmoid", "cosine"] = "sigmoid"
    kind: Literal["network"] = "network"

    def risk(self, features: Floats) -> Floats:
        hidden = features @ self.hidden_weights + self.hidden_bias
        hidden = expit(hidden) if self.activation == "sigmoid" else np.cos(hidden)
        return expit(hidden @ self.weights + self.bias)

    def check(self, width: int) -> None:
        nodes = self.weights.size
        shapes = (self.hidden_weights.shape, self.hidden_bias.shape, self.weights.shape)
        require(shapes == ((width, nodes), (nodes,), (nodes,)), "a network")
        numbers = (self.hidden_weights, self.hidden_bias, self.weights, self.bias)
        require(_finite(*numbers), "a network's weight")


@dataclass(frozen=True)
class Kernel:
    """A radial support vector machine. Its support vectors are training patients' rows."""

    rows: Floats
    weights: Floats  # on the scale of the risk's logit
    bias: float
    gamma: float
    kind: Literal["kernel"] = "kernel"

    def risk(self, features: Floats) -> Floats:
        blocks = _squared_distances(features, self.rows)
        score = np.concatenate([np.exp(-self.gamma * block) @ self.weights for block in blocks])
        return expit(score + self.bias)

    def check(self, width: int) -> None:
        count = self.weights.size
        fits = (self.rows.shape, self.weights.shape) == ((count, width), (count,))
        require(fits and count and self.gamma > 0, "a kernel model")
        require(_finite(self.rows, self.weights, self.bias, self.gamma), "a kernel model's weight")


@dataclass(frozen=True)
class Neighbours:
    """The share with the event among the nearest training patients, whose rows it holds.

    All who tie with the last neighbour count, so the order of the rows does not matter.
    """

    rows: Floats
    had_event: Bools
    count: int
    kind: Literal["neighbours"] = "neighbours"

    def risk(self, features: Floats) -> Floats:
        shares = []
        for block in _squared_distances(features, self.rows):
            last = np.partition(block, self.count - 1, axis=1)[:, self.count - 1, None]
            near = block <= last + 1e-9 * (1 + last)
            shares.append((near & self.had_event).sum(axis=1) / near.sum(axis=1))
        return np.concatenate(shares)

    def check(self, width: int) -> None:
        patients = self.had_event.size
        fits = (self.rows.shape, self.had_event.shape) == ((patients, width), (patients,))
        require(fits and 1 <= self.count <= patients and _finite(self.rows), "a neighbour table")


@dataclass(frozen=True)
class Mixture:
    """Gaussian components, each of one class. The risk is the event components' posterior.

    A component's log density, up to a shared term, is `x² @ quadratic + x @ linear + bias`. That
    covers naive Bayes, and mixture discriminant analysis, where the quadratic term is shared.
    """

    quadratic: Floats  # features × components
    linear: Floats
    bias: Floats
    is_event: Bools
    kind: Literal["mixture"] = "mixture"

    def risk(self, features: Floats) -> Floats:
        score = features**2 @ self.quadratic + features @ self.linear + self.bias
        density = np.exp(score - score.max(axis=1, keepdims=True))
        event, other = density[:, self.is_event], density[:, ~self.is_event]
        return np.asarray(event.sum(axis=1) / (event.sum(axis=1) + other.sum(axis=1)))

    def check(self, width: int) -> None:
        count = self.bias.size
        shapes = (self.quadratic.shape, self.linear.shape, self.bias.shape, self.is_event.shape)
        require(shapes == ((width, count), (width, count), (count,), (count,)), "a mixture")
        require(self.is_event.any() and not self.is_event.all(), "a mixture's classes")
        require(_finite(self.quadratic, self.linear, self.bias), "a mixture's weight")


@dataclass(frozen=True)
class Member:
    """A shape, and which of the features it reads."""

    columns: Ints
    shape: "Shape"


@dataclass(frozen=True)
class Average:
    """The mean of its members' risks."""

    members: tuple[Member, ...]
    kind: Literal["average"] = "average"

    def risk(self, features: Floats) -> Floats:
        risks = [member.shape.risk(features[:, member.columns]) for member in self.members]
        return np.asarray(np.mean(risks, axis=0))

    def check(self, width: int) -> None:
        require(self.members, "an average")
        for member in self.members:
            columns = member.columns
            require(columns.ndim == 1 and ((columns >= 0) & (columns < width)).all(), "a member")
            member.shape.check(len(columns))


Shape = Annotated[
    Linear | Trees | Network | Kernel | Neighbours | Mixture | Average, Field(discriminator="kind")
]


def holds_patient_rows(shape: Shape) -> bool:
    """Whether the shape contains training patients' values, and so must not be shared."""
    if isinstance(shape, Average):
        return any(holds_patient_rows(member.shape) for member in shape.members)
    return isinstance(shape, Kernel | Neighbours)


def _finite(*numbers: Floats | Floats32 | float) -> bool:
    return all(np.isfinite(each).all() for each in numbers)


def _squared_distances(features: Floats, rows: Floats) -> Iterator[Floats]:
    """From each patient to each stored row, a few patients at a time to bound the memory."""
    lengths = (rows**2).sum(axis=1)
    step = max(1, 2**18 // len(rows))
    for start in range(0, max(1, len(features)), step):
        block = features[start : start + step]
        yield ((block**2).sum(axis=1)[:, None] + lengths - 2 * block @ rows.T).clip(0)
