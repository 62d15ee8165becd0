"""The heatmap of learners by reductions, cross-validated over all development patients."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.discrimination import auc_table
from core.evaluation.weights import Truth
from core.models.preparation import Preparation
from core.training.executor import Executor
from core.training.findings import Cell
from core.training.grid.candidates import Candidate
from core.training.grid.heatmap import Heatmap, draw_up
from core.training.grid.reductions import REDUCTIONS, FeatureSet, first_equals, reduce
from core.training.learners.learner import Sample, describe, describe_failure, fitting
from core.training.learners.table import LEARNERS
from core.training.preparation import fit_preparation
from core.training.task import Task


@dataclass(frozen=True)
class Comparison:
    """Every learner at each of its narrow grid's settings, on every reduction."""

    candidates: tuple[Candidate, ...]
    risks: Floats  # candidates × patients: the mean of the repeats' held-out risks; NaN if failed
    failures: tuple[str, ...]  # for each candidate; empty if it did not fail
    features: dict[str, int]  # how many each reduction kept, in the median fold
    patients: int  # in the largest training set

    def heatmap(self, truth: Truth, *, final: Candidate | None = None) -> Heatmap:
        """Each cell at its best setting, or at that of `final` if the final model is that cell."""
        areas = auc_table(self.risks, truth.event, truth.weight[None])[0]
        best: dict[tuple[str, str], int] = {}
        for k in np.argsort(-areas, kind="stable").tolist():  # NaN sorts last
            candidate = self.candidates[k]
            place = (candidate.learner, candidate.reduction)
            if place not in best or candidate == final:
                best[place] = k
        shown = sorted(best.values())
        cells = [self._cell(k, areas[k], final) for k in shown]
        measure = "Cross-validated AUC at the cell's best setting"
        return draw_up(cells, self.risks[shown], truth, measure=measure)

    def _cell(self, index: int, area: float, final: Candidate | None) -> Cell:
        candidate = self.candidates[index]
        return Cell(
            candidate.learner,
            candidate.reduction,
            float(area),
            setting=describe(candidate.setting),
            features=self.features[candidate.reduction],
            in_final_model=candidate == final,
            failure=self.failures[index],
            note=LEARNERS[candidate.learner].note(self.patients),
        )


@dataclass(frozen=True)
class _FoldRisks:
    """One learner's risks for those whom one fold holds out."""

    risks: Floats  # reductions × settings × patients
    failures: tuple[str, ...]  # for each reduction


def cross_validate(task: Task, folds: Ints, executor: Executor) -> Comparison:
    """`folds` is repeats × patients. Each fold has its own preparation and reductions.

    A fold learns from the patients with a label, and predicts all whom it holds out.
    """
    label = task.follow_up.label
    held = {f"{r}.{k}": row == k for r, row in enumerate(folds) for k in np.unique(row)}
    training = {fold: ~rows & ~np.isnan(label) for fold, rows in held.items()}
    preparations = executor.map(
        "Preparing each fold",
        fit_preparation,
        {fold: (task.variables, task.values[rows]) for fold, rows in training.items()},
        returns=Preparation,
        share=0.05,
    )
    samples, unseen = {}, {}
    for fold, rows in training.items():
        features = preparations[fold].transform(task.values)
        samples[fold] = Sample(features[rows], label[rows], task.seed, draft=True)
        unseen[fold] = features[held[fold]]
    kept = executor.map(
        "Reducing features",
        reduce,
        {f"{fold} {name}": (name, samples[fold]) for fold in held for name in REDUCTIONS},
        returns=FeatureSet,
        share=0.25,
    )
    sets = {fold: [kept[f"{fold} {name}"] for name in REDUCTIONS] for fold in held}
    predicted = executor.map(
        "Comparing learners",
        _predict_fold,
        {
            f"{fold} {learner}": (learner, samples[fold], sets[fold], unseen[fold])
            for learner in LEARNERS
            for fold in held
        },
        returns=_FoldRisks,
        share=0.7,
        costs={f"{fold} {name}": LEARNERS[name].cost for name in LEARNERS for fold in held},
    )
    candidates, risks, failures = [], [], []
    for name, learner in LEARNERS.items():
        parts = {fold: predicted[f"{fold} {name}"] for fold in held}
        total = np.zeros((len(REDUCTIONS), len(learner.narrow), len(label)))
        for fold, part in parts.items():
            total[:, :, held[fold]] += part.risks
        risks.append(total.reshape(-1, len(label)) / len(folds))
        for k, reduction in enumerate(REDUCTIONS):
            candidates += [Candidate(name, reduction, setting) for setting in learner.narrow]
            failures += [max(part.failures[k] for part in parts.values())] * len(learner.narrow)
    widths = np.median([[len(each.columns) for each in row] for row in sets.values()], axis=0)
    return Comparison(
        tuple(candidates),
        np.concatenate(risks),
        tuple(failures),
        dict(zip(REDUCTIONS, map(round, widths.tolist()), strict=True)),
        max(map(len, samples.values())),
    )


def _predict_fold(name: str, sample: Sample, sets: list[FeatureSet], unseen: Floats) -> _FoldRisks:
    """Reductions that kept the same features share one fit."""
    learner = LEARNERS[name]
    risks = np.full((len(sets), len(learner.narrow), len(unseen)), np.nan)
    failures = [each.failure for each in sets]
    for k, first in enumerate(first_equals(sets)):
        if first < k:
            risks[k], failures[k] = risks[first], failures[first]
        elif not failures[k]:
            columns = sets[k].columns
            try:
                with fitting():
                    fits = learner.fit(sample.keep(columns), learner.narrow)
                    risks[k] = [fit.checked_risk(unseen.take(columns, axis=1)) for fit in fits]
            except Exception as error:
                failures[k] = describe_failure(error)
    return _FoldRisks(risks, tuple(failures))
