"""Grow and prune a network by Chen's five operators."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.models.shapes import Average
from core.training.network.ensemble import MOST_ITERATIONS, Architecture, Sample, Trainer
from core.training.network.results import Effort, Move

FIRST_HIDDEN_NODES = 3
CORRELATION_LIMIT = 0.95


@dataclass(frozen=True)
class Step:
    move: Move
    architecture: Architecture
    error: float


@dataclass(frozen=True)
class Found:
    steps: tuple[Step, ...]  # the moves that were taken
    shape: Average  # the last step's networks
    history: Floats  # the first network's construction and validation MSE, by iteration
    effort: Effort

    @property
    def architecture(self) -> Architecture:
        return self.steps[-1].architecture


def search(sample: Sample, searched: Bools) -> Found:
    """From the best single input among the `searched` features, until a pass changes nothing.

    An architecture's error is remembered and each move lowers it, so the search ends.
    """
    trainer = Trainer(sample)
    errors: dict[Architecture, float] = {}
    effort = Effort()

    def error_of(architecture: Architecture) -> float:
        nonlocal effort
        if architecture not in errors:
            ensemble = trainer.train(architecture)
            errors[architecture] = ensemble.error
            runs = ensemble.iterations
            effort += Effort(1, runs.size, int(runs.sum()), int((runs == MOST_ITERATIONS).sum()))
        return errors[architecture]

    operators = _Operators(sample.features, searched)
    first = min(operators.add_input(Architecture((), FIRST_HIDDEN_NODES)), key=error_of)
    steps = [Step("start", first, error_of(first))]
    taken = 0
    while taken < len(steps):
        taken = len(steps)
        for move, candidates in operators.in_order():
            now = steps[-1]
            best = min(candidates(now.architecture), key=error_of, default=now.architecture)
            if error_of(best) < now.error:
                steps.append(Step(move, best, error_of(best)))
    final = trainer.train(steps[-1].architecture)
    return Found(tuple(steps), final.shape(), trainer.history(final), effort)


class _Operators:
    """Each operator lists the architectures that are one move away."""

    def __init__(self, features: Floats, searched: Bools) -> None:
        centred = features - features.mean(axis=0)
        self._unit = centred / np.linalg.norm(centred, axis=0)
        self._searched = searched

    def in_order(self) -> list[tuple[Move, Callable[[Architecture], Iterator[Architecture]]]]:
        return [
            ("drop input", self.drop_input),
            ("drop hidden node", self.drop_hidden_node),
            ("swap input", self.swap_input),
            ("add input", self.add_input),
            ("add hidden node", self.add_hidden_node),
        ]

    def drop_input(self, now: Architecture) -> Iterator[Architecture]:
        if len(now.inputs) > 1:
            yield from map(now.without, now.inputs)

    def drop_hidden_node(self, now: Architecture) -> Iterator[Architecture]:
        if now.hidden > 1:
            yield Architecture(now.inputs, now.hidden - 1)

    def swap_input(self, now: Architecture) -> Iterator[Architecture]:
        for new in self._unused(now):
            yield from (now.without(old).with_input(new) for old in now.inputs)

    def add_input(self, now: Architecture) -> Iterator[Architecture]:
        yield from map(now.with_input, self._unused(now))

    def add_hidden_node(self, now: Architecture) -> Iterator[Architecture]:
        yield Architecture(now.inputs, now.hidden + 1)

    def _unused(self, now: Architecture) -> list[int]:
        """Features that are not too closely correlated with any present input."""
        correlation = self._unit.T @ self._unit[:, list(now.inputs)]
        allowed = self._searched & (np.abs(correlation) < CORRELATION_LIMIT).all(axis=1)
        return [int(i) for i in np.flatnonzero(allowed) if i not in now.inputs]
