"""The published pneumonitis formulae as built-in models, and as benchmarks for a lung cohort."""

from functools import cache

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.dose.inputs import dose_from_cohort
from core.cohorts.dose.variables import dose_variable
from core.cohorts.outcome import Endpoint
from core.dose.metric import DoseMetric
from core.dose.organs import LUNG
from core.models.formula import INPUT_NAMES, Formula, FormulaName
from core.models.formula_factors import FACTORS, factor_from_cohort
from core.models.model import Head, Model

LABELS: dict[FormulaName, str] = {
    "quantec": "QUANTEC",
    "appelt": "Appelt",
    "lkb": "Lyman-Kutcher-Burman",
}
HIGH_RISK = 0.2  # QUANTEC's advice is to keep the risk of pneumonitis at or under 20%

_PNEUMONITIS = Endpoint("pneumonitis", "symptomatic pneumonitis", "pneumonitis", None)
_MEANS = (DoseMetric(LUNG, "mean"), DoseMetric(LUNG, "mean", alpha_beta_gy=3.0))


@cache
def published_models() -> dict[str, Model]:
    variables = {v.name: v for v in (*map(dose_variable, _MEANS), *FACTORS)}
    return {
        name: Model(
            "published",
            tuple(variables[input_name] for input_name in input_names),
            (Head(_PNEUMONITIS, Formula(name), HIGH_RISK),),
        )
        for name, input_names in INPUT_NAMES.items()
    }


def formula_values(model: Model, cohort: Cohort) -> Floats:
    """A formula's inputs for a stored cohort, whatever the cohort calls its columns."""
    return np.column_stack(
        [
            dose_from_cohort(cohort, variable)
            if variable.dose
            else factor_from_cohort(cohort, variable)
            for variable in model.inputs
        ]
    )


def benchmark_risks(cohort: Cohort) -> dict[str, Floats]:
    """The formulae that can score some of the cohort, by label. NaN where one does not apply."""
    risks = {}
    for name, label in LABELS.items():
        model = published_models()[name]
        values = formula_values(model, cohort)
        doses = values[:, [variable.dose is not None for variable in model.inputs]]
        risk = np.where(np.isnan(doses).any(axis=1), np.nan, model.lead.predictor.risk(values))
        if not np.isnan(risk).all():
            risks[label] = risk
    return risks
