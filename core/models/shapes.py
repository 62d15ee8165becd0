"""The few shapes that every fitted learner is stored as. Each maps features to a risk.

A shape checks itself against the number of features, so that a damaged file is refused on loading.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats, Floats32, Ints, Ints32
from core.models.links import expit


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
        nodes = (len(self.left),)
        arrays = (self.left, self.feature, self.threshold, self.value)
        require(all(array.shape == nodes for array in arrays), "a tree's node list")
        require(self.roots.ndim == 1 and len(self.roots) and 0 <= self.depth <= 200, "a forest")
        last_child = self.left.astype(np.int64) + (self.threshold != np.inf)
        for index, end in [(self.roots, nodes[0]), (last_child, nodes[0]), (self.feature, width)]:
            require(index.min() >= 0 and index.max() < end, "a tree's index")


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


Shape = Annotated[Linear | Trees | Network | Average, Field(discriminator="kind")]


def holds_patient_rows(shape: Shape) -> bool:
    """Whether the shape contains training patients' values, and so must not be shared."""
    if isinstance(shape, Average):
        return any(holds_patient_rows(member.shape) for member in shape.members)
    return shape.kind in ("kernel", "neighbours")
