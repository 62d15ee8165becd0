"""The simple models that a trained one has to beat: stage, performance status and mean dose."""

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.cohort import Cohort
from core.cohorts.dose.columns import parse_dose_column
from core.cohorts.matching import cohort_inputs
from core.cohorts.outcome import FAMILY, Endpoint
from core.cohorts.variable import Variable
from core.errors import InputError
from core.evaluation.evaluate import MEAN_DOSE_ALONE, STAGE_ALONE
from core.evaluation.weights import Truth
from core.models.predictor import Pipeline
from core.models.published import benchmark_risks
from core.models.shapes import Linear
from core.training.preparation import fit_preparation
from core.training.pruning import moved

_STAGE = ("t_stage", "n_stage", "m_stage", "stage")


def fit_comparators(
    variables: tuple[Variable, ...], values: Floats, truth: Truth, endpoint: Endpoint
) -> dict[str, Pipeline]:
    """Logistic regressions, by label, for whichever of them the variables allow."""
    from sklearn.linear_model import LogisticRegression

    is_toxicity = endpoint.kind not in FAMILY
    wanted: dict[str, Bools] = {
        STAGE_ALONE: np.array([v.meaning in _STAGE for v in variables]),
        "Performance status alone": np.array(
            [v.meaning in ("performance_status", "karnofsky") for v in variables]
        ),
        MEAN_DOSE_ALONE: _mean_doses(variables) & is_toxicity,
    }
    fitted = {}
    for label, chosen in wanted.items():
        columns = np.flatnonzero(chosen)
        if not (len(columns) and truth.cases.any() and truth.controls.any()):
            continue
        try:
            own = tuple(variables[index] for index in columns)
            preparation = fit_preparation(own, values[:, columns], style="mean")
        except InputError:  # none of them varies
            continue
        features = preparation.transform(values[:, columns])
        fit = LogisticRegression().fit(features, truth.event, truth.weight)
        shape = Linear(fit.coef_[0], float(fit.intercept_[0]))
        fitted[label] = moved(Pipeline(preparation, shape), columns)
    return fitted


def comparator_risks(
    fitted: dict[str, Pipeline], variables: tuple[Variable, ...], cohort: Cohort, endpoint: Endpoint
) -> dict[str, Floats]:
    """The fitted comparators' risks for a cohort, and the published formulae's where they apply."""
    values = cohort_inputs(cohort, [], variables).values
    risks = {label: pipeline.risk(values) for label, pipeline in fitted.items()}
    return risks | ({} if endpoint.kind in FAMILY else benchmark_risks(cohort))


def _mean_doses(variables: tuple[Variable, ...]) -> Bools:
    """The mean lung dose or, where there is none, every organ's mean dose."""
    metrics = [
        variable.dose or parse_dose_column(variable.name)
        if variable.meaning == "organ_dose"
        else None
        for variable in variables
    ]
    means = np.array([metric is not None and metric.kind == "mean" for metric in metrics])
    lung = means & np.array([metric is not None and metric.organ == "lung" for metric in metrics])
    return np.asarray(lung if lung.any() else means)
