"""The figures behind the paper's tables: performance, single exclusion and missing values."""

from collections import Counter
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.cohorts.variable import Variable
from core.evaluation.discrimination import (
    auc,
    auc_interval,
    auc_table,
    compare_auc,
    roc_curve,
    youden_threshold,
)
from core.evaluation.weights import Truth
from core.models.predictor import Pipeline
from core.training.executor import Executor
from core.training.network.results import (
    Change,
    Choice,
    CrossValidation,
    Exclusion,
    Exclusions,
    Fills,
    Performance,
)
from core.training.network.search import Found
from core.training.network.study import Study, TrainingSet, retrain
from core.training.preparation import feature_labels

FILLS = 10_000

_BLOCK_CELLS = 2**19


def cross_validation(
    study: Study, folds: list[TrainingSet], found: list[Found], truth: Truth
) -> CrossValidation:
    """Table I. The two training figures pool the folds, so a patient counts once in each."""
    pipelines = [fold.pipeline(search) for fold, search in zip(folds, found, strict=True)]
    outputs = [_training_outputs(fold, search) for fold, search in zip(folds, found, strict=True)]
    construction, validation = np.concatenate(outputs, axis=1)
    trained = Truth.unweighted(np.concatenate([fold.sample.event for fold in folds]))
    held_out = study.held_out(pipelines)
    chosen = Counter(
        label for p in pipelines for label in feature_labels(study.variables, p.preparation)
    )
    return CrossValidation(
        auc_interval(held_out, truth),
        _performance(construction, trained),
        _performance(validation, trained),
        _performance(held_out, truth),
        tuple(Choice(label, count) for label, count in chosen.most_common()),
    )


def growth(found: Found, labels: tuple[str, ...]) -> tuple[Change, ...]:
    changes = []
    before: tuple[int, ...] = ()
    for step in found.steps:
        after = step.architecture.inputs
        added = tuple(labels[i] for i in after if i not in before)
        removed = tuple(labels[i] for i in before if i not in after)
        changes.append(Change(step.move, added, removed, step.architecture.hidden, step.error))
        before = after
    return tuple(changes)


def exclusions(
    study: Study,
    folds: list[TrainingSet],
    stored: Pipeline,
    truth: Truth,
    executor: Executor,
    *,
    hidden: int,
    share: float,
) -> Exclusions:
    """Table III: cross-validate the stored architecture, whole and without each input in turn."""
    whole = stored.preparation
    without = [replace(whole, kept=np.delete(whole.kept, i)) for i in range(len(whole.kept))]
    tasks = {}
    for variant, preparation in enumerate([whole, *without]):
        for k, fold in enumerate(folds):
            narrow = fold.like(preparation)
            tasks[f"{variant}-{k}"] = (narrow.preparation, narrow.sample, hidden)
    fits = executor.map("Leaving out each input", retrain, tasks, returns=Pipeline, share=share)
    with_all, *outputs = (
        study.held_out([fits[f"{variant}-{k}"] for k in range(len(folds))])
        for variant in range(len(without) + 1)
    )
    if len(without) == 1:  # with no input left, only the folds' averages would differ
        outputs = [np.zeros(len(truth))]
    rows = [
        Exclusion(label, auc(output, truth), compare_auc(with_all, output, truth))
        for label, output in zip(feature_labels(study.variables, whole), outputs, strict=True)
    ]
    return Exclusions(auc(with_all, truth), tuple(sorted(rows, key=lambda row: row.auc)))


def random_fills(study: Study, pipelines: list[Pipeline], truth: Truth) -> Fills | None:
    """Score the held-out patients again and again, with random values where theirs are missing."""
    lacking = [
        np.flatnonzero((study.group == k) & np.isnan(study.values[:, _sources(p)]).any(axis=1))
        for k, p in enumerate(pipelines)
    ]
    counts = [len(rows) for rows in lacking]
    if not any(counts):
        return None
    random = np.random.default_rng([study.seed, FILLS])
    held_out = study.held_out(pipelines)
    step = max(1, _BLOCK_CELLS // max(len(held_out), max(counts) * len(study.variables)))
    areas = []
    for done in range(0, FILLS, step):
        outputs = np.tile(held_out, (min(step, FILLS - done), 1))
        for pipeline, rows in zip(pipelines, lacking, strict=True):
            filled = np.tile(study.values[rows], (len(outputs), 1))
            for index in _sources(pipeline):
                gap = np.isnan(filled[:, index])
                variable, seen = study.variables[index], study.values[:, index]
                filled[gap, index] = _draw(variable, seen[~np.isnan(seen)], int(gap.sum()), random)
            outputs[:, rows] = pipeline.risk(filled).reshape(len(outputs), len(rows))
        areas.append(auc_table(outputs, truth.event, truth.weight[None])[0])
    area = np.concatenate(areas)
    summary = map(float, (area.mean(), area.std(ddof=1), area.min(), area.max()))
    return Fills(len(area), sum(counts), *summary)


def _sources(pipeline: Pipeline) -> Ints:
    return np.unique(pipeline.preparation.source[pipeline.preparation.kept])


def _draw(variable: Variable, known: Floats, count: int, random: np.random.Generator) -> Floats:
    if variable.kind == "number":
        return random.uniform(known.min(), known.max(), count)
    return random.choice(np.unique(known), count)


def _training_outputs(fold: TrainingSet, found: Found) -> Floats:
    """Two rows: from the networks that learnt from a patient, and the one that they validated."""
    features = fold.sample.features[:, list(found.architecture.inputs)]
    outputs = np.array([member.shape.risk(features) for member in found.shape.members])
    validated = np.unique(fold.sample.group)[:, None] == fold.sample.group
    return np.array([outputs.mean(axis=0, where=mask) for mask in (~validated, validated)])


def _performance(output: Floats, truth: Truth) -> Performance:
    high = output >= youden_threshold(output, truth)
    sensitivity = truth.share(high, among=truth.cases).value
    specificity = truth.share(~high, among=truth.controls).value
    return Performance(auc(output, truth), sensitivity, specificity, roc_curve(output, truth))
