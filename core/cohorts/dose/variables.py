"""Give a cohort its curves, and the dose variables that are computed from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.dose.columns import organ_dose_columns, parse_dose_column
from core.cohorts.dose.runs import Run, RunCurves, find_runs
from core.cohorts.sources import Source
from core.cohorts.variable import Variable
from core.dose.curve import CurveSet
from core.dose.metric import DoseMetric, measure, paper_metrics
from core.dose.organs import HEART, LUNG
from core.errors import InputError

_RAW = " (file)"  # marks a column whose name a dose variable has taken


@dataclass(frozen=True)
class DoseNote:
    row: int  # of the cohort
    organ: str
    text: str


def add_dose(
    cohort: Cohort,
    curves_by_organ: Mapping[str, CurveSet] | None = None,
    *,
    alpha_beta_gy: float | None = None,
    whole_heart: bool = False,
) -> Cohort:
    """Add Chen's (2007) variables for each organ that has curves, in place of any earlier ones.

    Curves come from those given, then from the cohort's own, then from its runs of V-columns.
    Beside another organ the heart gives only its mean dose, as in the paper, unless `whole_heart`.
    """
    runs = _read_runs(cohort)
    curves = {run.organ: read.curves for run, read in runs} | cohort.curves
    for organ, given in (curves_by_organ or {}).items():
        curves[organ] = given.filled_from(curves[organ]) if organ in curves else given
    fractions = fractions_of(cohort)
    if alpha_beta_gy is not None and np.isnan(fractions).all():
        raise InputError(
            "2 Gy equivalents need each patient's number of fractions, which this cohort lacks. "
            "Import it with a fractions column, or keep physical dose."
        )
    columns = {r.organ: tuple(name.removesuffix(_RAW) for name in r.columns) for r, _ in runs}
    added, blocks = [], []
    for organ, organ_curves in curves.items():
        metrics = paper_metrics(organ, alpha_beta_gy=alpha_beta_gy)
        if organ == HEART and len(curves) > 1 and not whole_heart:
            metrics = (DoseMetric(HEART, "mean", alpha_beta_gy=alpha_beta_gy),)
        source = Source(columns=columns.get(organ, ()))
        added += [replace(dose_variable(metric), source=source) for metric in metrics]
        blocks.append(measure(metrics, organ_curves, fractions))
    own = _own_columns(cohort, curves, {variable.name for variable in added})
    return replace(
        cohort,
        variables=(*own.values(), *added),
        values=np.column_stack([cohort.values[:, list(own)], *blocks]),
        curves=curves,
    )


def dose_variable(metric: DoseMetric) -> Variable:
    return Variable(metric.name, metric.label, "number", "organ_dose", metric.unit, dose=metric)


def dose_notes(cohort: Cohort) -> list[DoseNote]:
    """What was wrong with patients' V-columns, before `add_dose`."""
    return [
        DoseNote(row, run.organ, text)
        for run, read in _read_runs(cohort)
        for row, text in sorted(read.notes.items())
    ]


def fractions_of(cohort: Cohort) -> Floats:
    """Each patient's number of fractions, even where it is the same for all and so left out."""
    found = next((v for v in cohort.variables if v.meaning == "fractions"), None)
    return cohort.column(found.name) if found else np.full(len(cohort), np.nan)


def _read_runs(cohort: Cohort) -> list[tuple[Run, RunCurves]]:
    index = {v.name: i for i, v in enumerate(cohort.variables) if v.kind == "number" and not v.dose}
    found = []
    for run in find_runs(index):
        places = [index[name] for name in run.columns]
        if all(cohort.variables[i].left_out not in ("", _restates(run.organ)) for i in places):
            continue  # the spec keeps all of its columns out
        percent = cohort.values[:, places]
        if run.holds_curves(percent) and not _starts_at_volume(cohort, run, percent[:, 0]):
            read = run.read(percent)
            if _agrees_with_mean(cohort, run.organ, read.curves):
                found.append((run, read))
    return found


def _starts_at_volume(cohort: Cohort, run: Run, first: Floats) -> bool:
    """A run in cm³ starts at the organ's own volume."""
    return any(
        re.search(r"vol|cc|cm|ml", variable.name, re.I)
        and np.mean(np.abs(first - volume) < 0.06 * volume) > 0.6
        for variable, volume in zip(cohort.variables, cohort.values.T, strict=True)
        if run.organ in variable.name.casefold() and not parse_dose_column(variable.name)
    )


def _agrees_with_mean(cohort: Cohort, organ: str, curves: CurveSet) -> bool:
    """A mean column, in Gy or cGy, exposes volumes in cm³ and doses in percent of prescription."""
    computed = measure([DoseMetric(organ, "mean")], curves)[:, 0]
    for variable, stated in zip(cohort.variables, cohort.values.T, strict=True):
        column = None if variable.dose else parse_dose_column(variable.name)
        both = (computed > 0) & (stated > 0)
        if column and (column.organ, column.kind) == (organ, "mean") and both.any():
            ratio = np.median(stated[both] / computed[both])
            return column.converted or any(0.85 < ratio / scale < 1.15 for scale in (1, 100))
    return True


def _own_columns(
    cohort: Cohort, curves: Mapping[str, CurveSet], taken: set[str]
) -> dict[int, Variable]:
    """The file's variables, by position. Those that a curve restates are no longer predictors."""
    own = {i: v for i, v in enumerate(cohort.variables) if not v.dose}
    doses = organ_dose_columns(v.name for v in own.values() if v.kind == "number")
    for index, variable in own.items():
        if variable.name in doses:
            unit = variable.unit or _lung_unit(variable.name, cohort.values[:, index])
            variable = replace(variable, meaning="organ_dose", unit=unit)
        if variable.name in taken:
            variable = replace(variable, name=variable.name + _RAW)
        column = parse_dose_column(own[index].name)
        if column and column.organ in curves:
            lost = ~np.isnan(cohort.values[:, index]) & ~curves[column.organ].known
            if lost.mean() <= 0.1 or own[index].name in taken:
                variable = replace(variable, left_out=_restates(column.organ))
        own[index] = variable
    return own


def _restates(organ: str) -> str:
    return f"It restates the {organ} DVH"


def _lung_unit(name: str, values: Floats) -> str:
    """Lungs are so large that a figure in cm³ or cGy cannot pass for one in percent or Gy."""
    column = parse_dose_column(name)
    if not column or column.organ != LUNG or not 1.5 < np.nanmax(values, initial=0) <= 100:
        return ""
    return {"v": "%", "mean": "Gy"}.get(column.kind, "")
