"""A model's dose inputs for new patients, computed as import computed them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.dose.columns import parse_dose_column
from core.cohorts.dose.runs import RunCurves, find_runs
from core.cohorts.dose.variables import fractions_of
from core.cohorts.inputs import Inputs
from core.cohorts.tables.table import Table, header_key
from core.cohorts.variable import Variable
from core.dose.curve import CurveSet
from core.dose.metric import DoseMetric, measure
from core.dose.organs import LUNG

NEEDS_FRACTIONS = "Not scored: 2 Gy equivalents need the number of fractions, which is unknown"


def fill_dose(
    inputs: Inputs,
    variables: Sequence[Variable],
    table: Table | None = None,
    curves: Mapping[str, CurveSet] | None = None,
    *,
    fractions: Floats | None = None,
) -> Inputs:
    """Each value comes from the row's curve, else the table's V-columns, else its own column."""
    values, refusals = inputs.values.copy(), dict(inputs.refusals)
    notes = {row: list(texts) for row, texts in inputs.notes.items()}
    for organ in dict.fromkeys(v.dose.organ for v in variables if v.dose):
        metrics = {i: v.dose for i, v in enumerate(variables) if v.dose and v.dose.organ == organ}
        sources = [curves[organ]] if curves and organ in curves else []
        has_file = sources[0].known if sources else np.zeros(len(values), bool)
        remarks: dict[int, str] = {}
        if table is not None and (run := _read_run(table, organ, variables)):
            sources.append(run.curves)
            remarks = run.notes
        elif table is not None:
            for index, metric in metrics.items():
                values[:, index], unread = _own_column(table, metric)
                remarks |= unread
        for row, text in remarks.items():
            if not has_file[row]:
                notes.setdefault(row, []).append(text)
        for source in reversed(sources):
            rows = np.flatnonzero(source.known)
            measured = measure(list(metrics.values()), source, fractions)[rows]
            values[rows[:, None], list(metrics)] = measured
            for row in rows[np.isnan(measured).any(axis=1)].tolist():
                refusals.setdefault(row, NEEDS_FRACTIONS)
    return replace(inputs, values=values, notes=notes, refusals=refusals)


def dose_from_cohort(cohort: Cohort, variable: Variable) -> Floats:
    """A dose input for a stored cohort: from its curves, else from a column of the same meaning."""
    values, metric = np.full(len(cohort), np.nan), variable.dose
    if metric is None:
        return values
    if metric.organ in cohort.curves:
        return measure([metric], cohort.curves[metric.organ], fractions_of(cohort))[:, 0]
    for own, column in zip(cohort.variables, cohort.values.T, strict=True):
        if own.kind == "number" and (scale := _scale(own.name, metric, own.unit)):
            return _possible(column * scale)
    return values


def _read_run(table: Table, organ: str, variables: Sequence[Variable]) -> RunCurves | None:
    """The columns that the model learnt from need no second proof that they hold curves."""
    known = {header_key(name) for v in variables if v.dose for name in v.source.columns}
    for run in find_runs(table.columns):
        if run.organ == organ:
            percent = np.column_stack([table.numbers(name) for name in run.columns])
            if known.issuperset(map(header_key, run.columns)) or run.holds_curves(percent):
                return run.read(percent)
    return None


def _own_column(table: Table, metric: DoseMetric) -> tuple[Floats, dict[int, str]]:
    """The metric as the table states it, and a note for each cell that cannot be it."""
    scales = {name: scale for name in table.columns if (scale := _scale(name, metric))}
    name = table.find(metric.name) or next(iter(scales), None)
    if name is None:
        return np.full(len(table), np.nan), {}
    if len(scales) == 1 or header_key(name) == header_key(metric.name):
        stated = table.numbers(name) * scales[name]
        advice = " If it is in cGy, put cGy in the column's name." if metric.unit == "Gy" else ""
        note = f"{name} is not between 0 and 100 {metric.unit}, so it was not used.{advice}"
        impossible = np.flatnonzero((stated < 0) | (stated > 100)).tolist()
        return _possible(stated), dict.fromkeys(impossible, note)
    note = f"Several columns could be {metric.name}: {', '.join(scales)}. Give one that name."
    return np.full(len(table), np.nan), dict.fromkeys(range(len(table)), note)


def _scale(name: str, metric: DoseMetric, unit: str = "") -> float | None:
    """What turns this column into the metric, or None if its name does not say that it is one."""
    if header_key(name) == header_key(metric.name):
        return 1.0
    column = parse_dose_column(name)
    if not column or column.converted != (metric.alpha_beta_gy is not None):
        return None
    if (column.organ, column.kind) != (metric.organ, metric.kind):
        return None
    if metric.kind != "mean" and column.parameter != metric.parameter:
        return None
    unit = column.unit or unit
    if metric.kind == "v":
        return 1.0 if unit in ("", "%", "Gy") else None
    # A lung's dose in cGy is far beyond the possible range. A spared organ's need not be.
    return {"Gy": 1.0, "cGy": 0.01, "": 1.0 if metric.organ == LUNG else None}.get(unit)


def _possible(values: Floats) -> Floats:
    return np.where((values >= 0) & (values <= 100), values, np.nan)
