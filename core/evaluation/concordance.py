"""The C-index: of two patients, how often the one with the higher risk has the event first."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.outcome import COMPETING, EVENT, UNUSABLE, FollowUp
from core.evaluation.estimate import UNKNOWN, Estimate
from core.evaluation.weights import weigh


def concordance(risk: Floats, follow_up: FollowUp, *, weighted: bool = False) -> Estimate:
    """Harrell's C over events up to the horizon, or Uno's if `weighted` for censoring.

    A patient with a competing death never has the event, so counts against every event (Wolbers
    2014). The interval is by the infinitesimal jackknife.
    """
    usable = follow_up.status != UNUSABLE
    risk, follow_up = risk[usable], follow_up.take(usable)
    if follow_up.days is None:
        return UNKNOWN
    truth = weigh(replace(follow_up, horizon_days=follow_up.horizon_days or np.inf))
    if truth.cases.sum() < 2:
        return UNKNOWN
    weight = truth.weight if weighted else np.ones(len(risk))
    rank = np.unique(risk, return_inverse=True)[1]
    turn = 2 * np.unique(follow_up.days, return_inverse=True)[1] + (follow_up.status != EVENT)
    case, dead = weight * truth.event, weight * (follow_up.status == COMPETING)
    tally = _pairs(rank, turn, first=case * weight, second=np.ones(len(risk)))
    if dead.any():
        tally += _pairs(rank, turn.max() - turn, first=case, second=dead)
    lead, pairs = tally
    if not pairs.any():
        return UNKNOWN
    somers_d = lead.sum() / pairs.sum()
    error = np.linalg.norm(lead - somers_d * pairs) / pairs.sum()
    return Estimate.normal((1 + somers_d) / 2, float(error)).clip()


def _pairs(rank: Ints, turn: Ints, *, first: Floats, second: Floats) -> Floats:
    """For each patient: concordant less discordant pairs, and all pairs, that they are part of.

    A pair is one patient and another whose turn is later. It weighs `first` × `second`.
    """
    return first * _later(rank, turn, second) + second * _later(
        rank.max() - rank, turn.max() - turn, first
    )


def _later(rank: Ints, turn: Ints, weight: Floats) -> Floats:
    """Of those with a later turn: the weight ranked lower less that ranked higher, and all weight.

    Two ranks are told apart by their highest differing bit, so one sort for each bit counts every
    pair once.
    """
    span = turn.max() + 1
    lead = np.zeros(len(rank))
    for bit in range(int(rank.max()).bit_length()):
        block = rank >> bit
        keys = block * span + turn
        order = np.argsort(keys)
        ranked, running = keys[order], np.r_[0, np.cumsum(weight[order])]
        sibling = (block[order] ^ 1) * span
        after = np.searchsorted(ranked, sibling + turn[order], "right")
        end = np.searchsorted(ranked, sibling + span)
        lead[order] += (2 * (block[order] & 1) - 1) * (running[end] - running[after])
    through = np.cumsum(np.bincount(turn, weight))
    return np.stack([lead, through[-1] - through[turn]])
