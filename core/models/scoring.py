"""The one path from inputs to risks, groups and notes. Every page and command goes through it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.inputs import Inputs
from core.cohorts.outcome import FAMILY, Endpoint
from core.models.model import Model

SIMULATED = "Simulated model: not for real patients"
_MOST_NAMED = 6
_DECIMALS = 10  # matrix products differ in their last bits between one row and many


@dataclass(frozen=True)
class Scores:
    """One entry for each row of the inputs. A row that was not scored has NaN and is not high."""

    ids: list[str]
    risks: dict[str, Floats]  # by outcome
    high: dict[str, Bools]
    notes: list[str]


def score(model: Model, inputs: Inputs) -> Scores:
    """A published formula has its own rules for what it can do without."""
    values, predictor = inputs.values, model.lead.predictor
    refusals = ({} if predictor.kind == "formula" else _too_unknown(values)) | inputs.refusals
    scored = np.ones(len(values), bool)
    scored[list(refusals)] = False
    risks = {head.endpoint.name: np.full(len(values), np.nan) for head in model.heads}
    for name, risk in predict(model, values[scored]).items():
        risks[name][scored] = risk

    notes: dict[int, list[str]] = defaultdict(list)
    for row, refusal in refusals.items():
        notes[row].append(refusal)
    for row, found in inputs.notes.items():
        notes[row] += found
    if predictor.kind == "formula":
        for row, note in enumerate(predictor.notes(values)):
            notes[row] += [note] if note and scored[row] else []
    else:
        for row, names in _names_by_row(model, np.isnan(values)):
            notes[row].append(f"Unknown{', so imputed' if scored[row] else ''}: {names}")
    for row, names in _names_by_row(model, outside_training(model, values)):
        notes[row].append(f"Outside the range that the model learnt from: {names}")
    lead = [SIMULATED] if model.simulated else []
    texts = [
        ". ".join(note.rstrip(".") for note in [*lead, *notes.get(row, ())])
        for row in range(len(values))
    ]
    high = {h.endpoint.name: risks[h.endpoint.name] >= h.threshold for h in model.heads}
    return Scores(inputs.ids, risks, high, texts)


def predict(model: Model, values: Floats) -> dict[str, Floats]:
    """Each outcome's calibrated risk by the horizon."""
    risks = [head.calibration.apply(head.predictor.risk(values)) for head in model.heads]
    return agree([head.endpoint for head in model.heads], risks)


def agree(endpoints: list[Endpoint], risks: list[Floats]) -> dict[str, Floats]:
    """Hold the risk of recurrence or death between the larger of the two and their sum."""
    by_kind = {e.kind: risk.round(_DECIMALS) for e, risk in zip(endpoints, risks, strict=True)}
    if set(FAMILY) <= set(by_kind):
        recurrence, either, death = (by_kind[kind] for kind in FAMILY)
        by_kind["rfs"] = either.clip(np.maximum(recurrence, death), recurrence + death)
    return {endpoint.name: by_kind[endpoint.kind] for endpoint in endpoints}


def outside_training(model: Model, values: Floats) -> Bools:
    """Which values lie beyond those of the development patients."""
    if not model.spreads:
        return np.zeros(values.shape, bool)
    low, high = np.array([(spread.low, spread.high) for spread in model.spreads]).T
    return np.asarray((values < low) | (values > high))


def _too_unknown(values: Floats) -> dict[int, str]:
    counts, width = np.isnan(values).sum(axis=1), values.shape[1]
    return {
        row: f"Not scored: {counts[row]} of the model's {width} inputs are unknown"
        for row in np.flatnonzero(counts > width / 2).tolist()
    }


def _names_by_row(model: Model, flags: Bools) -> list[tuple[int, str]]:
    """For each row with a flag, the flagged inputs in words. Rows that are alike share the work."""
    texts: dict[bytes, str] = {}
    named = []
    for row in np.flatnonzero(flags.any(axis=1)).tolist():
        pattern = flags[row].tobytes()
        if pattern not in texts:
            names = [model.inputs[index].name for index in np.flatnonzero(flags[row])]
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            texts[pattern] = ", ".join(names[:_MOST_NAMED]) + more
        named.append((row, texts[pattern]))
    return named
