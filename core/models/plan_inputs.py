"""A model's inputs from a table, from matched plans, or from both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cohorts.dose.columns import UNNAMED_ORGAN, parse_dose_column
from core.cohorts.dose.inputs import fill_dose
from core.cohorts.input_reading import read_inputs, supplies
from core.cohorts.inputs import Inputs
from core.cohorts.tables.table import Table
from core.cohorts.variable import Variable
from core.dose.matching import NAMING_ADVICE, Match, absent, curves_by_organ
from core.dose.metric import DoseMetric
from core.models.formula_factors import DOSE, FRACTIONS, factor_from_table
from core.models.model import Model


def organs_of(model: Model) -> list[str]:
    """The organs whose DVHs give some of the model's inputs."""
    return list(dict.fromkeys(m.organ for m in map(metric_of, model.inputs) if m))


def metric_of(variable: Variable) -> DoseMetric | None:
    """Also for a plain column that a DVH can stand in for, such as `Lung V20` or `MLD` in Gy."""
    if variable.dose or variable.meaning != "organ_dose" or variable.kind != "number":
        return variable.dose
    column = parse_dose_column(variable.name)
    if not column or column.converted or column.organ == UNNAMED_ORGAN:
        return None
    if column.kind == "v" and column.parameter and variable.unit == "%":
        return DoseMetric(column.organ, "v", column.parameter)
    is_mean = column.kind == "mean" and variable.unit == "Gy"
    return DoseMetric(column.organ, "mean") if is_mean else None


def plan_inputs(model: Model, table: Table, matches: Sequence[Match | None] = ()) -> Inputs:
    """`matches` holds each row's plan, or is empty. What a row states counts before its plan."""
    plans = [match.plan if match else None for match in matches] or [None] * len(table)
    inputs = _clinical_inputs(model, table)
    values = inputs.values.copy()
    planned = np.array([plan and plan.fractions for plan in plans], float)
    fractions = _filled(factor_from_table(table, FRACTIONS), planned)
    for index, variable in enumerate(model.inputs):
        if variable.meaning == "fractions" and variable.kind == "number":
            fractions = values[:, index] = _filled(values[:, index], fractions)
        elif model.protocol == "published" and variable == DOSE:
            prescribed = np.array([plan and plan.prescription_gy for plan in plans], float)
            values[:, index] = _filled(values[:, index], prescribed)
        elif model.protocol == "published" and variable.name == "stereotactic":
            values[[bool(plan and plan.stereotactic) for plan in plans], index] = 1
    curves = curves_by_organ(matches)
    inputs = fill_dose(
        replace(inputs, values=values), model.inputs, table, curves, fractions=fractions
    )
    measurable = [replace(v, dose=None if v.dose else metric_of(v)) for v in model.inputs]
    measured = fill_dose(inputs, measurable, None, curves).values
    return _with_plan_notes(
        model, replace(inputs, values=_filled(inputs.values, measured)), matches
    )


def _clinical_inputs(model: Model, table: Table) -> Inputs:
    """The columns that a plan can stand in for are not missed."""
    inputs = read_inputs(table, (), model.id_column)
    values = np.full((len(table), len(model.inputs)), np.nan)
    if model.protocol == "published":
        for index, variable in enumerate(model.inputs):
            if not variable.dose:
                values[:, index] = factor_from_table(table, variable)
    elif given := [i for i, v in enumerate(model.inputs) if not v.dose and supplies(table, v)]:
        inputs = read_inputs(table, [model.inputs[i] for i in given], model.id_column)
        values[:, given] = inputs.values
    return replace(inputs, values=values)


def _with_plan_notes(model: Model, inputs: Inputs, matches: Sequence[Match | None]) -> Inputs:
    """A plan that gives the model no dose, or a faulty one, is refused rather than imputed."""
    notes = {row: list(texts) for row, texts in inputs.notes.items()}
    refusals, organs = dict(inputs.refusals), organs_of(model)
    for row, match in enumerate(matches):
        if not match:
            continue
        lacking = [organ for organ in organs if not match.organs[organ].structure]
        if match.doubts or len(lacking) == len(organs):
            unnamed = not all(found.region for found in match.organs.values())
            reasons = match.doubts or [absent(match.plan, organs)]
            refusals[row] = " ".join(["Not scored:", *reasons, NAMING_ADVICE * unnamed]).strip()
        else:
            used = [
                f"{organ.capitalize()}: {m.region}" for organ, m in match.organs.items() if m.region
            ]
            warnings = [m.structure.warning for m in match.organs.values() if m.structure]
            missing = [absent(match.plan, lacking)] if lacking else []
            remarks = [*used, *warnings, *match.plan.notes, *missing]
            notes.setdefault(row, []).extend(filter(None, remarks))
    return replace(inputs, notes=notes, refusals=refusals)


def _filled(values: Floats, otherwise: Floats) -> Floats:
    return np.where(np.isnan(values), otherwise, values)
