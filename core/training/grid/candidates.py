"""A learner at one setting on one reduction's features, and the model made from some of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.variable import Variable
from core.errors import InputError
from core.models.predictor import Pipeline
from core.models.preparation import Preparation
from core.models.shapes import Average, Member
from core.training.grid.reductions import REDUCTIONS, reduce
from core.training.learners.learner import Fitted, Sample, Setting, describe, fitting
from core.training.learners.table import LEARNERS
from core.training.preparation import fit_preparation


@dataclass(frozen=True)
class Candidate:
    learner: str  # keys of the two tables
    reduction: str
    setting: Setting

    @property
    def holds_rows(self) -> bool:
        return LEARNERS[self.learner].holds_rows

    @property
    def label(self) -> str:
        """As in "PLS (reduction: LASSO; components 2)"."""
        parts = [f"reduction: {REDUCTIONS[self.reduction].label}", describe(self.setting)]
        return f"{LEARNERS[self.learner].label} ({'; '.join(filter(None, parts))})"

    def fit(self, sample: Sample) -> Fitted:
        """The sample has the reduction's features alone."""
        return LEARNERS[self.learner].fit(sample, [self.setting])[0]


def fit_candidate(
    variables: tuple[Variable, ...], values: Floats, label: Floats, candidate: Candidate, seed: int
) -> Pipeline:
    """Prepare, reduce and fit as the cross-validated grid does, on the rows with a label."""
    preparation, sample = prepare(variables, values, label, seed)
    kept = reduce(candidate.reduction, replace(sample, draft=True))
    if kept.failure:
        raise InputError(f"{candidate.label} cannot be fitted to this cohort. {kept.failure}")
    return fit_average(preparation, sample, [candidate], [kept.columns])


def prepare(
    variables: tuple[Variable, ...], values: Floats, label: Floats, seed: int
) -> tuple[Preparation, Sample]:
    """The paper's preparation, learnt from the rows with a label, and those rows' features."""
    known = ~np.isnan(label)
    preparation = fit_preparation(variables, values[known], style="paper")
    features = np.ascontiguousarray(preparation.transform(values[known]))
    return preparation, Sample(features, label[known], seed)


def fit_average(
    preparation: Preparation,
    sample: Sample,
    candidates: Sequence[Candidate],
    columns: Sequence[Ints],
) -> Pipeline:
    """The stored mean of the candidates, each fitted on its columns. Other features are dropped."""
    used = np.unique(np.concatenate(columns))
    members = []
    with fitting():
        for candidate, own in zip(candidates, columns, strict=True):
            part = sample.keep(own)
            shape = candidate.fit(part).stored(part.features)
            members.append(Member(np.searchsorted(used, own), shape))
    whole = members[0].shape if len(members) == 1 else Average(tuple(members))
    return Pipeline(replace(preparation, kept=preparation.kept[used]), whole)
