from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.training.network.ensemble import Architecture, Trainer
from core.training.network.search import _Operators, search
from tests.core.training.network.samples import planted


def search_all(sample):
    return search(sample, np.ones(len(sample.signs), bool))


def test_it_starts_from_the_strongest_input_and_recovers_the_planted_ones():
    found = search_all(planted([0, 1.2, 0, 0, -2.5, 0, 1.2, 0], patients=300))

    assert found.steps[0].architecture == Architecture((4,), 3)
    first_three = next(s.architecture for s in found.steps if len(s.architecture.inputs) == 3)
    assert first_three.inputs == (1, 4, 6)
    assert {1, 4, 6} <= set(found.architecture.inputs)


def test_every_step_lowers_the_error_and_no_move_is_left_that_would():
    sample = planted([1.0, 0.8, 0, 0])
    found = search_all(sample)

    assert all(after.error < before.error for before, after in pairwise(found.steps))
    operators, trainer = _Operators(sample.features, np.ones(4, bool)), Trainer(sample)
    for _, candidates in operators.in_order():
        for candidate in candidates(found.architecture):
            assert trainer.train(candidate).error >= found.steps[-1].error


def test_the_operators_offer_every_neighbour_in_the_papers_order():
    operators = _Operators(planted([0, 0, 0]).features, np.ones(3, bool))
    offered = [
        (move, [(a.inputs, a.hidden) for a in candidates(Architecture((0, 2), 2))])
        for move, candidates in operators.in_order()
    ]
    assert offered == [
        ("drop input", [((2,), 2), ((0,), 2)]),
        ("drop hidden node", [((0, 2), 1)]),
        ("swap input", [((1, 2), 2), ((0, 1), 2)]),
        ("add input", [((0, 1, 2), 2)]),
        ("add hidden node", [((0, 2), 3)]),
    ]


def test_closely_correlated_inputs_are_never_together():
    # The signal is in their difference, so only the ban keeps the pair apart.
    sample = planted([0.0, 3.0])
    common, difference = sample.features.T
    pair = np.column_stack([common + 0.12 * difference, -common + 0.12 * difference])

    found = search_all(replace(sample, features=pair))

    assert np.corrcoef(pair.T)[0, 1] < -0.95
    assert all(len(step.architecture.inputs) == 1 for step in found.steps)


def test_only_the_searched_features_are_used():
    found = search(planted([3.0, 0.5, 0]), np.array([False, True, True]))
    assert all(0 not in step.architecture.inputs for step in found.steps)
