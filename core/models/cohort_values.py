"""A stored cohort's patients as the inputs of any model, trained or published."""

from collections.abc import Mapping, Sequence

from core.cohorts.cohort import Cohort
from core.cohorts.inputs import Inputs
from core.cohorts.matching import cohort_inputs
from core.models.model import Model
from core.models.published import formula_values


def model_inputs(
    model: Model,
    cohort: Cohort,
    ids: Sequence[str] = (),
    columns: Mapping[str, str | None] | None = None,
) -> Inputs:
    """`columns` gives the cohort's column for any input that would not be matched rightly."""
    if model.lead.predictor.kind != "formula":
        return cohort_inputs(cohort, ids, model.inputs, columns)
    values = formula_values(model, cohort)
    if columns:
        chosen = [variable.name in columns for variable in model.inputs]
        values[:, chosen] = cohort_inputs(cohort, ids, model.inputs, columns).values[:, chosen]
    return Inputs(list(ids), values)
