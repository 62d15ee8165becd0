"""What any fitted model relies on, and where that runs against clinical sense."""

from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.variable import Variable
from core.evaluation.discrimination import auc_table
from core.evaluation.weights import weigh
from core.models.model import Model, Spread
from core.models.scoring import predict
from core.training.clinical_sense import expected_direction
from core.training.findings import Effect, Importance
from core.training.pruning import inputs_read
from core.training.task import HeldOutFit, Task

_MOST_INPUTS = 40
_PERMUTED_ROWS, _AVERAGED_ROWS, _CURVE_POINTS = 2000, 150, 9
_ODD_GAP = 0.01  # a smaller fall in risk is not worth a clinician's attention


def permutation_importance(task: Task, fits: tuple[HeldOutFit, ...]) -> Importance:
    """The fall in held-out AUC when one input is shuffled among the held-out patients."""
    rng, truth = np.random.default_rng(task.seed), weigh(task.follow_up)
    read = np.unique(np.concatenate([inputs_read(fit.predictor) for fit in fits]))
    inputs = _leading(task.variables, task.values, truth.event, read)
    falls = []
    for fit in fits:
        rows = np.resize(rng.permutation(fit.rows), _PERMUTED_ROWS // len(fits))
        values = task.values[rows]
        risks = [fit.predictor.risk(values)]
        for index in inputs:
            values[:, index] = rng.permutation(values[:, index])
            risks.append(fit.predictor.risk(values))
            values[:, index] = task.values[rows, index]
        aucs = auc_table(np.array(risks), truth.event[rows], truth.weight[None, rows])[0]
        falls.append(aucs[0] - aucs[1:])
    fall = np.ma.masked_invalid(falls).mean(axis=0).filled(0)
    order = np.argsort(-fall, kind="stable")
    labels = tuple(task.variables[index].label for index in inputs[order])
    return Importance("Final model", "Fall in held-out AUC when shuffled", labels, fall[order])


def effects(model: Model, values: Floats, event: Floats) -> dict[str, dict[int, Effect]]:
    """Partial dependence (Friedman 2001) of the risks as shown, by outcome and input."""
    sample = values[np.random.default_rng(0).permutation(len(values))[:_AVERAGED_ROWS]]
    found: dict[str, dict[int, Effect]] = {head.endpoint.name: {} for head in model.heads}
    for index in _leading(model.inputs, values, event, np.arange(len(model.inputs))).tolist():
        variable = model.inputs[index]
        grid = _grid(variable, model.spreads[index], values[:, index])
        labels = () if variable.kind == "number" else tuple(map(variable.show, grid))
        rows = np.tile(sample, (len(grid), 1))
        rows[:, index] = np.repeat(grid, len(sample))
        for name, risk in predict(model, rows).items():
            mean = risk.reshape(len(grid), -1).mean(axis=1)
            found[name][index] = Effect(variable.label, variable.unit, grid, labels, mean)
    return found


def oddities(variables: tuple[Variable, ...], found: dict[int, Effect]) -> tuple[str, ...]:
    """For each input, the widest pair of values at which the worse one has the lower risk."""
    sentences = []
    for index, effect in found.items():
        variable, direction = variables[index], expected_direction(variables[index])
        if not direction or len(effect.values) < 2:
            continue
        values, risks = effect.values[::direction], effect.risks[::direction]
        pairs = combinations(range(len(values)), 2)
        better, worse = max(pairs, key=lambda pair: risks[pair[0]] - risks[pair[1]])
        if risks[better] - risks[worse] >= _ODD_GAP:
            mild, severe = (f"{variable.show(values[k])} {variable.unit}" for k in (better, worse))
            sentences.append(
                f"{variable.label}: the risk is lower at {severe.strip()} "
                f"({100 * risks[worse]:.0f} in 100) than at {mild.strip()} "
                f"({100 * risks[better]:.0f} in 100), other things being equal."
            )
    return tuple(sentences)


def _grid(variable: Variable, spread: Spread, values: Floats) -> Floats:
    if variable.kind != "number":
        return np.array(spread.probes)
    low, high = np.nanquantile(values, [0.05, 0.95])
    if high == low:
        low, high = spread.low, spread.high
    return np.linspace(float(low), float(high), _CURVE_POINTS)


def _leading(variables: tuple[Variable, ...], values: Floats, event: Floats, among: Ints) -> Ints:
    """Of very many inputs: the clinical ones, then those most correlated with the event."""
    columns = values[:, among]
    standard = (columns - np.nanmean(columns, axis=0)) / (np.nanstd(columns, axis=0) + 1e-12)
    strength = np.abs((event - event.mean()) @ np.nan_to_num(standard))
    is_bulk = [variables[index].meaning in (None, "organ_dose") for index in among]
    return np.sort(among[np.lexsort((-strength, is_bulk))[:_MOST_INPUTS]])
