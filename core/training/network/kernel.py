"""Chen's back-propagation, compiled. Patients lie along the lanes of the processor's vectors.

A network's weights are one flat array: for each hidden node its input weights, its bias and its
weight to the output; then the output's bias. Every matrix comes from `lanes.zero_rows`, with one
column for each patient.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit

from core.arrays import Floats32, Ints
from core.training.network.lanes import WIDTH, clip, load, spread, store, total

F = TypeVar("F", bound=Callable[..., Any])

RATE_UP, RATE_DOWN, MOMENTUM, STOP_RATIO = map(np.float32, (1.04, 0.7, 0.9, 1.03))


class Patients(NamedTuple):
    """Network k learns from the patients marked 1 in row k of `construction`."""

    inputs: Floats32  # inputs × patients
    event: Floats32  # one row
    construction: Floats32  # networks × patients
    validation: Floats32


class Rules(NamedTuple):
    first_rate: np.float32
    lowest: Floats32  # each weight's bounds
    highest: Floats32


class Workspace(NamedTuple):
    hidden: Floats32  # hidden nodes × patients
    signal: Floats32  # two rows: the error's slope at the output node, and at one hidden node
    gradient: Floats32
    current: Floats32
    step: Floats32
    history: Floats32  # (most iterations + 1) × (construction, validation) summed squared error


def _compiled(function: F) -> F:
    """Numba keeps the machine code beside this file or, failing that, in the user's cache."""
    try:
        return cast(F, njit(function, cache=True, nogil=True))
    except RuntimeError:  # neither can be written to
        return cast(F, njit(function, nogil=True))


def _inlined(function: F) -> F:
    return cast(F, njit(function, forceinline=True))


@_compiled
def train(
    patients: Patients,
    rules: Rules,
    weights: Floats32,
    work: Workspace,
    errors: Floats32,
    iterations: Ints,
) -> None:
    """Train `weights` (networks × starts × weights) in place, each held within its bounds.

    Fills in each start's two `errors` at the weights kept, and the `iterations` that it ran for.
    `work.history` is left holding the last one's errors.
    """
    for network in range(weights.shape[0]):
        for start in range(weights.shape[1]):
            kept, last = _descend(patients, network, rules, weights[network, start], work)
            errors[network, start, 0] = work.history[kept, 0]
            errors[network, start, 1] = work.history[kept, 1]
            iterations[network, start] = last


@_inlined
def _descend(
    patients: Patients,
    network: int,
    rules: Rules,
    best: Floats32,
    work: Workspace,
) -> tuple[int, int]:
    """Equation 2 with early stopping. Gives the iteration that was kept, and the last one."""
    current, step, gradient, history = work.current, work.step, work.gradient, work.history
    for k in range(len(best)):
        current[k], step[k] = best[k], 0
    rate, momentum, kept = rules.first_rate, MOMENTUM, 0
    for iteration in range(len(history)):
        error, validation_error = _forward(patients, network, work)
        history[iteration, 0], history[iteration, 1] = error, validation_error
        if validation_error < history[kept, 1]:
            kept = iteration
            for k in range(len(best)):
                best[k] = current[k]
        elif validation_error > STOP_RATIO * history[kept, 1]:
            break
        if iteration and error < history[iteration - 1, 0]:
            rate, momentum = rate * RATE_UP, MOMENTUM
        elif iteration and error > history[iteration - 1, 0]:
            rate, momentum = rate * RATE_DOWN, np.float32(0)
        _backward(patients.inputs, work)
        pull = (np.float32(1) - momentum) * rate
        for k in range(len(best)):
            moved = current[k] + (momentum * step[k] - pull * gradient[k])
            moved = min(max(moved, rules.lowest[k]), rules.highest[k])
            current[k], step[k] = moved, moved - current[k]
    return kept, iteration


@_inlined
def _forward(patients: Patients, network: int, work: Workspace) -> tuple[float, float]:
    """The summed squared errors of the construction and validation patients."""
    inputs, weights, hidden = patients.inputs, work.current, work.hidden
    width, columns = inputs.shape
    for node in range(len(hidden)):
        first = node * (width + 2)
        for at in range(0, columns, WIDTH):
            score = spread(weights[np.uintp(first + width)])
            for i in range(width):
                score += weights[np.uintp(first + i)] * load(inputs, i, at)
            store(hidden, node, at, _sigmoid(score))
    construction, validation = spread(0), spread(0)
    for at in range(0, columns, WIDTH):
        score = spread(weights[-1])
        for node in range(len(hidden)):
            score += weights[np.uintp(node * (width + 2) + width + 1)] * load(hidden, node, at)
        output = _sigmoid(score)
        miss = output - load(patients.event, 0, at)
        learnt = miss * load(patients.construction, network, at)
        construction += learnt * miss
        validation += miss * load(patients.validation, network, at) * miss
        store(work.signal, 0, at, (learnt + learnt) * (output - output * output))
    return total(construction), total(validation)


@_inlined
def _backward(inputs: Floats32, work: Workspace) -> None:
    """The gradient of the construction error, from what `_forward` left in the workspace."""
    signal, gradient = work.signal, work.gradient
    width, columns = inputs.shape
    for node in range(len(work.hidden)):
        first = node * (width + 2)
        onward = work.current[first + width + 1]
        by_bias, by_onward = spread(0), spread(0)
        for at in range(0, columns, WIDTH):
            activity = load(work.hidden, node, at)
            share = load(signal, 0, at) * activity
            slope = share - share * activity
            store(signal, 1, at, slope)
            by_onward += share
            by_bias += slope
        gradient[first + width] = onward * total(by_bias)
        gradient[first + width + 1] = total(by_onward)
        for i in range(width):
            by_weight = spread(0)
            for at in range(0, columns, WIDTH):
                by_weight += load(signal, 1, at) * load(inputs, i, at)
            gradient[np.uintp(first + i)] = onward * total(by_weight)
    by_bias = spread(0)
    for at in range(0, columns, WIDTH):
        by_bias += load(signal, 0, at)
    gradient[-1] = total(by_bias)


@_inlined
def _sigmoid(score: Any) -> Any:
    """Within 0.00005 of 1 / (1 + exp(-score)), by Lambert's continued fraction for tanh."""
    x = clip(score, 9.94)
    square = x * x
    above = x * (2162160 + square * (69300 + square * (378 + square * 0.25)))
    below = 8648640 + square * (997920 + square * (12600 + square * 28))
    return 0.5 + above / below
