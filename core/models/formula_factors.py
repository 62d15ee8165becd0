"""The formulae's clinical inputs, found in a cohort or a table by name or by clinical meaning."""

import re
from collections.abc import Mapping

import numpy as np

from core.arrays import Floats
from core.cohorts.cells import is_missing, parse_yes_no
from core.cohorts.cohort import Cohort
from core.cohorts.names import meanings_of
from core.cohorts.quantities import possible, unit_named
from core.cohorts.sources import Source
from core.cohorts.table import Table, header_key
from core.cohorts.variable import Kind, Level, Meaning, Variable
from core.dose.plan import STEREOTACTIC
from core.models.formula import CURRENT_SMOKER, FORMER_SMOKER


def _factor(name: str, label: str, meaning: Meaning, *levels: str, unit: str = "") -> Variable:
    coded = tuple(Level(float(code), text) for code, text in enumerate(levels))
    kind: Kind = "category" if levels else "number"
    return Variable(name, label, kind, meaning, unit, coded, source=Source((name,)))


DOSE = _factor("dose_gy", "Prescribed dose", "dose", unit="Gy")
FRACTIONS = _factor("fractions", "Fractions", "fractions")
FACTORS = (
    DOSE,
    FRACTIONS,
    _factor("stereotactic", "Stereotactic", "treatment", "No", "Yes"),
    _factor("age", "Age", "age", unit="years"),
    _factor("lung_comorbidity", "Lung comorbidity", "lung_comorbidity", "No", "Yes"),
    _factor("tumour_location", "Tumour location", "lobe", "Upper", "Middle or lower"),
    _factor("sequential_chemotherapy", "Sequential chemotherapy", "chemotherapy", "No", "Yes"),
    _factor("smoking", "Smoking", "smoking", "Never", "Former", "Current"),
)

# A column whose name matches answers the factor with yes or no.
_QUESTIONS = {
    "stereotactic": STEREOTACTIC.pattern,
    "lung_comorbidity": r"copd|(lung|pulmonary)comorb",
    "sequential_chemotherapy": r"(seq|induction|neoadj).*chemo|chemo.*(seq|before|prior)",
    "smoking": r"currentsmok|smok.*current",
}
# The code that each spelling stands for. The first that matches counts.
_SPELLINGS: dict[str, Mapping[str, float]] = {
    "stereotactic": {STEREOTACTIC.pattern: 1, r"conventional": 0},
    "lung_comorbidity": {r"copd|emphysema|fibrosis|\bild\b": 1},
    "tumour_location": {r"lower|middle|inferior|\b([lr]ll|rml)\b": 1, r"upper|\b[lr]ul\b": 0},
    "sequential_chemotherapy": {r"\bseq|induction|neo.?adj": 1, r"^(concurrent|concomitant)": 0},
    "smoking": {
        r"former|\bex|previous|past|quit": FORMER_SMOKER,
        r"never|^non": 0,
        r"current|active": CURRENT_SMOKER,
    },
}


def factor_from_cohort(cohort: Cohort, factor: Variable) -> Floats:
    values = np.full(len(cohort), np.nan)
    for variable, column in zip(cohort.variables, cohort.values.T, strict=True):
        if _may_hold(factor, variable.name, variable.meaning):
            if factor.levels:
                codes, rows = np.unique(column, return_inverse=True)
                labels = [variable.show(code) for code in codes]
                column = np.array([_code(factor, variable.name, t) for t in labels])[rows]
            elif variable.kind != "number":
                continue
            values = np.where(np.isnan(values), column, values)
    return values


def factor_from_table(table: Table, factor: Variable) -> Floats:
    values = np.full(len(table), np.nan)
    for name, cells in sorted(table.cells.items(), key=lambda item: item[0] != factor.name):
        if _may_hold(factor, name, next(iter(meanings_of(name)), None)):
            if factor.levels:
                column = cells.spread([_code(factor, name, text) for text in cells.texts])
            else:
                limits = possible(factor.meaning, factor.unit)
                column = table.numbers(name) * (0.01 if unit_named(name) == "cGy" else 1)
                column[(column < limits.low) | (column > limits.high)] = np.nan
            values = np.where(np.isnan(values), column, values)
    return values


def _may_hold(factor: Variable, column: str, meaning: Meaning | None) -> bool:
    named = header_key(column) == header_key(factor.name)
    return named or meaning == factor.meaning or _asks(factor, column)


def _code(factor: Variable, column: str, text: str) -> float:
    """NaN where the text does not settle it: "yes" to chemotherapy does not say when."""
    if is_missing(text):
        return np.nan
    answer = parse_yes_no(text)
    if answer is None:
        spellings = _SPELLINGS[factor.name].items()
        return next((code for p, code in spellings if re.search(p, text, re.I)), np.nan)
    if _asks(factor, column):
        highest = factor.levels[-1].code
        return highest if answer else 0.0 if highest == 1 else np.nan
    return 0.0 if text.casefold() in ("no", "none") and factor.meaning != "lobe" else np.nan


def _asks(factor: Variable, column: str) -> bool:
    question = _QUESTIONS.get(factor.name)
    return bool(question and re.search(question, header_key(column)))
