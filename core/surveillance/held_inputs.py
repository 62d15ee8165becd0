"""A patient's inputs as a worklist holds them: by name and label, so a later model can use them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from core.arrays import Floats
from core.cohorts.dose.inputs import fill_dose
from core.cohorts.input_reading import read_inputs, supplies
from core.cohorts.inputs import Inputs
from core.cohorts.tables.cells import label_key
from core.cohorts.tables.table import Table, header_key
from core.cohorts.variable import Variable
from core.surveillance.entry import Entry


def table_inputs(table: Table, variables: Sequence[Variable], id_column: str | None) -> Inputs:
    """From a sheet or a form, which may hold any of the inputs, or none."""
    present = [v.dose is not None or supplies(table, v) for v in variables]
    given = list(compress(variables, present))
    read = fill_dose(read_inputs(table, given, id_column), given, table)
    values = np.full((len(table), len(variables)), np.nan)
    values[:, present] = read.values
    return replace(read, values=values)


def to_held(variables: Sequence[Variable], values: Floats) -> list[dict[str, str]]:
    """Each row's known values. A number keeps all its digits, so its risk stays the same."""
    keys = [header_key(variable.name) for variable in variables]
    labels = [{level.code: level.label for level in variable.levels} for variable in variables]
    return [
        {
            key: label.get(value, repr(value))
            for key, label, value in zip(keys, labels, row, strict=True)
            if value == value
        }
        for row in values.tolist()
    ]


def from_held(variables: Sequence[Variable], entries: Sequence[Entry]) -> Inputs:
    values = np.full((len(entries), len(variables)), np.nan)
    for column, variable in enumerate(variables):
        key = header_key(variable.name)
        texts = [entry.inputs.get(key, "") for entry in entries]
        read = {text: _value(variable, text) for text in set(texts)}
        values[:, column] = [read[text] for text in texts]
    return Inputs(
        [entry.patient_id for entry in entries],
        values,
        {row: [e.input_problems] for row, e in enumerate(entries) if e.input_problems},
        {row: entry.refusal for row, entry in enumerate(entries) if entry.refusal},
    )


def _value(variable: Variable, text: str) -> float:
    if variable.levels:
        key = label_key(text)
        return next((lv.code for lv in variable.levels if label_key(lv.label) == key), np.nan)
    try:
        return float(text)
    except ValueError:
        return np.nan
