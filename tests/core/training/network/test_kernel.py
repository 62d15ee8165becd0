import subprocess
import sys
from dataclasses import replace

import numba
import numpy as np
import pytest

from core.training.network import kernel
from core.training.network.ensemble import STARTS, Architecture, Trainer
from tests.core.training.network import oracle
from tests.core.training.network.samples import planted

FREE = planted([1.5, -1.0, 0.0], patients=75)
SIGNED = planted([1.5, -1.0, 1.0], patients=75, signs=[1, 1, -1])
ARCHITECTURE = Architecture((0, 1, 2), 3)


def oracle_data(sample):
    validates = np.repeat(np.unique(sample.group), STARTS)[:, None] == sample.group
    return sample.features, sample.event, ~validates, validates


def flat(weights):
    return weights.reshape(-1, weights.shape[-1]).astype(float)


@pytest.mark.parametrize(("patients", "hidden"), [(31, 1), (64, 3), (75, 5)])
def test_the_gradient_matches_finite_differences(patients, hidden):
    # Each network is validated on a copy of its own patients, so its first step is kept.
    once = planted([1.5, -1.0, 0.0], patients=patients)
    twice = np.tile(np.arange(patients), 2)
    sample = replace(
        once,
        features=once.features[twice],
        event=once.event[twice],
        group=np.repeat([0, 1], patients),
    )
    trainer, architecture = Trainer(sample, most_iterations=1), Architecture((0, 1, 2), hidden)
    weights = trainer.starts(architecture)
    weights[..., 4::5] += 0.2  # clear of the bound on a hidden node's weight to the output
    start = flat(weights)

    trainer.descend(architecture, weights)

    def error(at):
        return oracle.errors_and_gradient(at, *oracle_data(sample))[0][:, 0]

    nudges = 1e-6 * np.eye(start.shape[1])
    expected = np.array([(error(start + n) - error(start - n)) / 2e-6 for n in nudges]).T
    first_step = (1 - 0.9) * 0.01
    assert (start - flat(weights)) / first_step == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("sample", [FREE, SIGNED], ids=["free", "signed"])
def test_its_steps_and_its_stop_match_the_oracle(sample):
    trainer = Trainer(sample, most_iterations=110)
    weights = trainer.starts(ARCHITECTURE)
    signs = np.array([*sample.signs, 0, 1] * 3 + [0])
    path, history = oracle.train(flat(weights), signs, *oracle_data(sample), iterations=110)

    descent = trainer.descend(ARCHITECTURE, weights)

    kept, last = np.array([oracle.stopping_point(errors[:, 1]) for errors in history]).T
    networks = np.arange(len(kept))
    assert last.min() < 110 == last.max()
    assert descent.iterations.ravel().tolist() == last.tolist()
    assert flat(descent.errors) == pytest.approx(history[networks, kept], abs=5e-3)
    assert flat(weights) == pytest.approx(path[networks, kept], abs=0.02)


def test_the_rate_and_momentum_drop_when_the_error_rises():
    sample = planted([1.0, 0.5, 0.0], patients=240, groups=2)
    trainer = Trainer(sample, most_iterations=150)
    starts = trainer.starts(ARCHITECTURE)
    signs = np.array([0, 0, 0, 0, 1] * 3 + [0])
    _, history = oracle.train(flat(starts), signs, *oracle_data(sample), iterations=150)

    rises = 0
    for start in range(STARTS):
        steps = trainer.descend(ARCHITECTURE, starts[:1, [start]]).history
        assert steps == pytest.approx(history[start, : len(steps)], rel=5e-4)
        rises += (np.diff(steps[:-3, 0]) > 0).sum()
    assert rises


def test_a_large_cohort_is_trained_as_well_as_a_small_one():
    sample = planted([1.5, -1.0, 0.0], patients=20_000, groups=2)
    true_risk = oracle.sigmoid(sample.features @ [1.5, -1.0, 0.0] - 1)
    risk = Trainer(sample, most_iterations=150).train(ARCHITECTURE).shape().risk(sample.features)
    assert np.abs(risk - true_risk).mean() < 0.025


def test_stored_networks_give_the_errors_that_the_kernel_saw():
    ensemble = Trainer(SIGNED).train(ARCHITECTURE)
    errors = []
    for group, member in enumerate(ensemble.shape().members):
        squares = (member.shape.risk(SIGNED.features) - SIGNED.event) ** 2
        errors.append(squares[SIGNED.group != group].mean() + squares[SIGNED.group == group].mean())
    assert np.mean(errors) == pytest.approx(ensemble.error, abs=1e-4)


def test_signs_hold_even_against_the_data():
    for member in Trainer(SIGNED).train(ARCHITECTURE).shape().members:
        assert (member.shape.hidden_weights * SIGNED.signs[:, None] >= 0).all()
        assert (member.shape.weights >= 0).all()


def test_the_history_ends_where_the_first_network_stopped():
    trainer = Trainer(FREE)
    ensemble = trainer.train(ARCHITECTURE)
    validation = trainer.history(ensemble)[:, 1]
    assert len(validation) == ensemble.iterations[0, ensemble.best_starts[0]] + 1
    assert validation[-1] > 1.03 * validation.min()


def test_a_new_process_loads_the_compiled_kernel():
    Trainer(FREE).train(ARCHITECTURE)
    script = (
        "from tests.core.training.network.test_kernel import *\n"
        "print(Trainer(FREE).train(ARCHITECTURE).error, len(kernel.train.stats.cache_misses))"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert shown.split() == [str(Trainer(FREE).train(ARCHITECTURE).error), "0"]


def test_it_still_compiles_with_nowhere_to_cache(monkeypatch):
    def unwritable(self):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", unwritable)
    assert kernel._compiled(lambda number: number + 1)(1) == 2
