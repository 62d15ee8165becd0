"""A stored cohort's patients as a model's inputs, though its columns may have other names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.dose.inputs import dose_from_cohort
from core.cohorts.inputs import Inputs
from core.cohorts.tables.cells import label_key, parse_yes_no
from core.cohorts.tables.table import header_key
from core.cohorts.variable import Variable
from core.errors import InputError

# Meanings that name one quantity, so that two columns with one meaning can stand for each other.
# Dose and tumour volume are not among them: EQD2 is not total dose, nor is a PTV a GTV.
_ONE_QUANTITY = frozenset(
    {"age", "sex", "t_stage", "n_stage", "m_stage", "stage", "performance_status", "karnofsky"}
    | {"smoking", "pack_years", "histology", "fractions", "bed", "bmi", "fev1", "dlco", "lobe"}
    | {"chemotherapy", "treatment", "weight", "tumour_size", "lung_comorbidity"}
)


def cohort_inputs(
    cohort: Cohort,
    ids: Sequence[str],
    variables: Sequence[Variable],
    columns: Mapping[str, str | None] | None = None,
) -> Inputs:
    """`columns` gives the cohort's column for any input; the rest are as `match_columns` finds."""
    columns = match_columns(cohort, variables, columns)
    own = {variable.name: variable for variable in cohort.variables}
    values = np.full((len(cohort), len(variables)), np.nan)
    notes: dict[int, list[str]] = defaultdict(list)
    for index, variable in enumerate(variables):
        if column := columns[variable.name]:
            stored = cohort.column(column)
            values[:, index] = _recode(stored, own[column], variable)
            for row in np.flatnonzero(np.isnan(values[:, index]) & ~np.isnan(stored)).tolist():
                shown = own[column].show(stored[row])
                notes[row].append(f'{column}: the model has not seen "{shown}"')
        elif variable.dose:
            values[:, index] = dose_from_cohort(cohort, variable)
    return Inputs(list(ids), values, dict(notes))


def match_columns(
    cohort: Cohort, variables: Sequence[Variable], given: Mapping[str, str | None] | None = None
) -> dict[str, str | None]:
    """Each input's column: the one of that name, else the only one with its clinical meaning."""
    given = given or {}
    names, own = [v.name for v in variables], {v.name: v for v in cohort.variables}
    for name, column in given.items():
        if name not in names:
            raise InputError(f'The model has no input "{name}". It has: {", ".join(names[:40])}.')
        if column and column not in own:
            raise InputError(f'The cohort has no column "{column}". Check its spelling.')
    by_key = {header_key(name): name for name in own}
    matches = {name: name if name in own else by_key.get(header_key(name)) for name in names}
    for variable in variables:
        column = given.get(variable.name, matches[variable.name])
        fault = _mismatch(own[column], variable) if column else ""
        if fault and variable.name in given:
            raise InputError(f'"{column}" cannot stand for "{variable.name}": {fault}.')
        matches[variable.name] = None if fault else column
    free = [v for v in cohort.variables if v.name not in matches.values()]
    unmatched = [v for v in variables if not matches[v.name] and v.name not in given]
    for variable in unmatched:
        found = [v for v in free if _same_quantity(v, variable)]
        if len(found) == 1 == sum(_same_quantity(found[0], other) for other in unmatched):
            matches[variable.name] = found[0].name
    return matches


def _same_quantity(own: Variable, wanted: Variable) -> bool:
    return (
        wanted.meaning in _ONE_QUANTITY
        and (own.meaning, own.kind, own.unit) == (wanted.meaning, wanted.kind, wanted.unit)
        and own.source.derivation in ("age", "bed", wanted.source.derivation, "")
        and (wanted.kind == "number" or bool(_labels(own).keys() & _labels(wanted).keys()))
    )


def _mismatch(own: Variable, wanted: Variable) -> str:
    if own.dose and wanted.dose and own.dose != wanted.dose:
        return "one is physical dose and the other in 2 Gy equivalents, or they differ in kind"
    if own.unit and wanted.unit and own.unit != wanted.unit:
        return f"one is in {own.unit} and the other in {wanted.unit}"
    return ""


def _recode(values: Floats, own: Variable, wanted: Variable) -> Floats:
    """Levels are matched by what they are called, never by their codes."""
    if own.kind == wanted.kind == "number":
        return values
    distinct, place = np.unique(values, return_inverse=True)
    if wanted.kind == "number":
        return np.array([_number(own.show(value)) for value in distinct])[place]
    codes = _labels(wanted)
    return np.array([codes.get(_key(own.show(value)), np.nan) for value in distinct])[place]


def _labels(variable: Variable) -> dict[str, float]:
    return {_key(level.label): level.code for level in variable.levels}


def _key(label: str) -> str:
    answer = parse_yes_no(label)
    return label_key(label) if answer is None else str(int(answer))


def _number(label: str) -> float:
    try:
        return float(_key(label) if parse_yes_no(label) is not None else label)
    except ValueError:
        return np.nan
