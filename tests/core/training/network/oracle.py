"""Chen's training in plain NumPy, for a batch of networks at once.

It is the kernel's oracle and the benchmark's baseline. Weights are networks × weights, laid out as
in the kernel, and `construction` and `validation` are networks × patients.
"""

import numpy as np


def errors_and_gradient(weights, features, event, construction, validation):
    width = features.shape[1]
    nodes = weights[:, :-1].reshape(len(weights), -1, width + 2)
    into, bias, onward = nodes[..., :width], nodes[..., width:-1], nodes[..., -1:]
    flat = into.reshape(-1, width) @ features.T
    hidden = sigmoid(flat.reshape(*bias.shape[:2], -1) + bias)
    output = sigmoid((onward.transpose(0, 2, 1) @ hidden)[:, 0] + weights[:, -1:])
    miss = output - event
    errors = np.stack([(miss**2 * mask).sum(axis=1) for mask in (construction, validation)], 1)

    at_output = 2 * miss * construction * output * (1 - output)
    at_hidden = at_output[:, None] * onward * hidden * (1 - hidden)
    by_node = [
        (at_hidden.reshape(flat.shape) @ features).reshape(into.shape),
        at_hidden.sum(axis=2, keepdims=True),
        hidden @ at_output[..., None],
    ]
    gradient = np.concatenate(by_node, axis=2).reshape(len(weights), -1)
    return errors, np.column_stack([gradient, at_output.sum(axis=1)])


def train(weights, signs, *data, iterations):
    """Every network's weights and errors at every iteration, with no early stop."""
    lowest = np.where(signs > 0, 0, -np.inf).astype(weights.dtype)
    highest = np.where(signs < 0, 0, np.inf).astype(weights.dtype)
    rate = np.full((len(weights), 1), 0.01, weights.dtype)
    momentum = np.full_like(rate, 0.9)
    before, path, history = weights, [], []
    for _ in range(iterations + 1):
        errors, gradient = errors_and_gradient(weights, *data)
        if history:
            fell, rose = errors[:, 0] < history[-1][:, 0], errors[:, 0] > history[-1][:, 0]
            rate[fell], momentum[fell] = rate[fell] * 1.04, 0.9
            rate[rose], momentum[rose] = rate[rose] * 0.7, 0
        path.append(weights)
        history.append(errors)
        moved = weights + momentum * (weights - before) - (1 - momentum) * rate * gradient
        before, weights = weights, moved.clip(lowest, highest)
    return np.stack(path, axis=1), np.stack(history, axis=1)


def stopping_point(validation_errors):
    """The iteration whose weights are kept, and the one at which training stops."""
    passed = np.flatnonzero(validation_errors > 1.03 * np.minimum.accumulate(validation_errors))
    last = passed[0] if len(passed) else len(validation_errors) - 1
    return validation_errors[: last + 1].argmin(), last


def sigmoid(score):
    return 1 / (1 + np.exp(-score))
