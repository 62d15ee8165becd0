"""Run a protocol for each outcome, and join the fits into one model."""

import importlib
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.outcome import Outcome
from core.evaluation.discrimination import youden_threshold
from core.evaluation.evaluate import STAGE_ALONE
from core.evaluation.weights import Truth, weigh
from core.models.model import Head, Model
from core.models.predictor import Pipeline
from core.models.scoring import agree
from core.training import summaries
from core.training.comparators import fit_comparators
from core.training.development import Development
from core.training.executor import Executor
from core.training.pruning import inputs_read, restricted
from core.training.task import Fit

_PROTOCOLS = {
    "recommended": "core.training.recommended",
    "hindocha": "core.training.hindocha.protocol",
    "chen": "core.training.network.protocol",
}


@dataclass(frozen=True)
class Assembled:
    """Dictionaries are by outcome. Per-patient arrays follow the development patients."""

    model: Model
    inputs: Ints  # which of the development variables the model reads
    fits: dict[str, Fit]
    held_out: dict[str, Floats]  # made to agree across a family, as the risks that are shown are
    comparators: dict[str, dict[str, Pipeline]]


def assemble(
    development: Development, executor: Executor, *, model_only: bool = False
) -> Assembled:
    protocol = importlib.import_module(_PROTOCOLS[development.settings.protocol])
    outcomes, values = development.outcomes, development.values
    fits: dict[str, Fit] = {}
    for outcome in outcomes:
        part = executor.part(outcome.endpoint.name, 1 / len(outcomes))
        task = development.task(outcome, model_only=model_only)
        fits[outcome.endpoint.name] = protocol.run(task, part)
    held_out = _held_out(development, fits)
    comparators = {o.endpoint.name: _comparators(development, o, held_out) for o in outcomes}
    inputs = np.unique(np.concatenate([inputs_read(fit.predictor) for fit in fits.values()]))
    heads = tuple(
        _head(development, outcome, fits[name], held_out[name], comparators[name], inputs)
        for name, outcome in zip(fits, outcomes, strict=True)
    )
    model = Model(
        protocol=development.settings.protocol,
        inputs=tuple(development.variables[index] for index in inputs),
        heads=heads,
        id_column=development.patients.id_column,
        spreads=tuple(summaries.spread(development.variables[k], values[:, k]) for k in inputs),
        patients=len(development.rows(outcomes[0])),
        simulated=development.patients.simulated,
    )
    return Assembled(model, inputs, fits, held_out, comparators)


def _held_out(development: Development, fits: dict[str, Fit]) -> dict[str, Floats]:
    """A patient whose outcome is unusable was never trained on, so the final fit's risk will do."""
    risks, usable = [], []
    for outcome, fit in zip(development.outcomes, fits.values(), strict=True):
        used = np.isin(np.arange(len(development.values)), development.rows(outcome))
        risk = np.empty(len(used))
        risk[used] = fit.held_out
        risk[~used] = fit.calibration.apply(fit.predictor.risk(development.values[~used]))
        risks.append(risk)
        usable.append(used)
    agreed = agree([outcome.endpoint for outcome in development.outcomes], risks)
    return {
        name: np.where(used, np.where(np.isnan(shown), risk.round(10), shown), np.nan)
        for (name, shown), risk, used in zip(agreed.items(), risks, usable, strict=True)
    }


def _comparators(
    development: Development, outcome: Outcome, held_out: dict[str, Floats]
) -> dict[str, Pipeline]:
    """Fitted on the final model's own patients. With so few terms, that hardly flatters them."""
    rows = development.rows(outcome)
    if development.settings.protocol == "hindocha":
        rows = rows[np.isnan(held_out[outcome.endpoint.name][rows])]
    truth = weigh(outcome.follow_up.take(rows))
    return fit_comparators(development.variables, development.values[rows], truth, outcome.endpoint)


def _head(
    development: Development,
    outcome: Outcome,
    fit: Fit,
    held_out: Floats,
    comparators: dict[str, Pipeline],
    inputs: Ints,
) -> Head:
    follow_up, seen = outcome.follow_up, ~np.isnan(held_out)
    by_paper = development.settings.protocol == "hindocha"
    truth = Truth.unweighted(follow_up.label[seen]) if by_paper else weigh(follow_up.take(seen))
    predictor, stage = restricted(fit.predictor, inputs), comparators.get(STAGE_ALONE)
    assert predictor is not None
    return Head(
        endpoint=outcome.endpoint,
        predictor=predictor,
        threshold=youden_threshold(held_out[seen], truth),
        calibration=fit.calibration,
        average_risk=summaries.observed_risk(follow_up),
        refits=tuple(filter(None, (restricted(refit, inputs) for refit in fit.refits))),
        stage_alone=restricted(stage, inputs) if stage else None,
        timing=summaries.timing(follow_up),
        bands=summaries.bands(held_out, follow_up),
        discriminant=fit.discriminant,
    )
