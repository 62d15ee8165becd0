"""The formulae's clinical inputs, found in a cohort or a table by name or by clinical meaning."""

import re
from collections.abc import Mapping

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.proposal.names import meanings_of
from core.cohorts.quantities import possible, unit_named
from core.cohorts.sources import Source
from core.cohorts.tables.cells import is_missing, parse_number, parse_yes_no
from core.cohorts.tables.table import Table, header_key
from core.cohorts.variable import Kind, Level, Meaning, Variable
from core.dose.plan import STEREOTACTIC
from core.models.formula import CURRENT_SMOKER, FORMER_SMOKER, STEREOTACTIC_GY_PER_FRACTION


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
_FRACTION_SIZE = r"(dose|gy)(per)?(fraction|fx)(?!s)|(fraction|fx)(dose|size)"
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
            values = _combined(factor, values, column)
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
            values = _combined(factor, values, column)
    return values


def _combined(factor: Variable, values: Floats, column: Floats) -> Floats:
    """A number is the first that is known. One column's "no" does not hide another's "yes"."""
    return np.fmax(values, column) if factor.levels else np.where(np.isnan(values), column, values)


def _may_hold(factor: Variable, column: str, meaning: Meaning | None) -> bool:
    named = header_key(column) == header_key(factor.name)
    settles = _asks(factor, column) or _is_fraction_size(factor, column)
    return named or settles or meaning == factor.meaning


def _code(factor: Variable, column: str, text: str) -> float:
    """NaN where the text does not settle it: "yes" to chemotherapy does not say when."""
    if is_missing(text):
        return np.nan
    if _is_fraction_size(factor, column):
        size = parse_number(text)
        gy = np.nan if size is None else size.value / (100 if size.value >= 100 else 1)
        return 1.0 if gy >= STEREOTACTIC_GY_PER_FRACTION else np.nan
    answer = parse_yes_no(text)
    if answer is None:
        spellings = _SPELLINGS[factor.name].items()
        return next((code for p, code in spellings if re.search(p, text, re.I)), np.nan)
    if _asks(factor, column):
        highest = factor.levels[-1].code
        return highest if answer else 0.0 if highest == 1 else np.nan
    is_absent = text.casefold() in ("no", "none") and factor.meaning in ("chemotherapy", "smoking")
    return 0.0 if is_absent else np.nan


def _is_fraction_size(factor: Variable, column: str) -> bool:
    """The dose of one fraction shows that a plan is stereotactic, though not that it is not."""
    return factor.name == "stereotactic" and bool(re.search(_FRACTION_SIZE, header_key(column)))


def _asks(factor: Variable, column: str) -> bool:
    question = _QUESTIONS.get(factor.name)
    return bool(question and re.search(question, header_key(column)))
