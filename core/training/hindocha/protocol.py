"""The protocol of Hindocha et al. (2022): 10 learners on 8 reductions, and the best three."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.outcome import FollowUp
from core.errors import InputError
from core.evaluation.discrimination import auc, auc_interval, auc_table
from core.evaluation.estimate import UNKNOWN
from core.evaluation.weights import Truth
from core.models.predictor import Pipeline
from core.models.preparation import Preparation
from core.training.executor import Executor
from core.training.findings import Cell, Importance
from core.training.grid.candidates import Candidate, fit_average, prepare
from core.training.grid.heatmap import Heatmap, draw_up
from core.training.grid.reductions import REDUCTIONS
from core.training.hindocha.average_calibration import calibrate_average
from core.training.hindocha.top_three import TopThree
from core.training.hindocha.tuned_grid import TunedCell, tune_grid
from core.training.hindocha.tuning import FOLDS, REPEATS
from core.training.learners.learner import Sample, describe, fitting
from core.training.learners.table import LEARNERS
from core.training.preparation import feature_labels
from core.training.refits import fit_refits
from core.training.task import Fit, HeldOutFit, Task

LEAST_VALIDATION = 2  # of each class, for an AUC with an interval
MOST_REFITTED_PATIENTS = 5000


def run(task: Task, executor: Executor) -> Fit:
    """The model is fitted on the training patients alone; the validation patients only choose it.

    Those whom the 60-day rule excludes are never trained on, but get a risk if they are held out.
    """
    label, validation = task.follow_up.label, task.validation
    _require_events(label, validation)
    training = ~validation
    preparation, sample = prepare(task.variables, task.values[training], label[training], task.seed)
    unseen = preparation.transform(task.values[validation])
    cells = tune_grid(sample, unseen, executor, share=0.9)

    eligible = _eligible(cells, shareable=task.shareable)
    rule = TopThree(
        np.array([cells[k].trial.risk for k in eligible]),
        np.array([list(LEARNERS).index(cells[k].candidate.learner) for k in eligible]),
        task.follow_up.take(validation),
    )
    chosen = eligible[rule.members()]
    members = [cells[k] for k in chosen]
    candidates, columns = [m.candidate for m in members], [m.columns for m in members]
    predictor = fit_average(preparation, sample, candidates, columns)
    features = preparation.transform(task.values[training])
    calibration = calibrate_average(
        candidates, features, task.follow_up.take(training), executor, seed=task.seed, share=0.04
    )
    risk = predictor.risk(task.values[validation])
    fit = Fit(
        predictor,
        calibration,
        _describe(candidates),
        headline=UNKNOWN,
        held_out=_among(validation, calibration.apply(risk)),
        methods=_methods(task, sample),
    )
    if task.model_only:
        return fit

    labels = Truth.unweighted(label[validation])
    heatmap = _heatmap(cells, chosen, labels)
    names = feature_labels(task.variables, preparation)
    return replace(
        fit,
        headline=rule.corrected_auc(seed=task.seed),
        paper_auc=auc_interval(rule.risks[rule.members()].mean(axis=0), labels),
        held_out_fits=(HeldOutFit(np.flatnonzero(validation), predictor),),
        refits=_refits(preparation, sample, members, executor),
        importance=tuple(_importance(member, sample, names) for member in members),
        grid=heatmap.grid,
        cell_risks=_among(validation, heatmap.cell_risks),
    )


def _require_events(label: Floats, validation: Bools) -> None:
    for value, who in [(1, "with the event"), (0, "free of the event")]:
        training, held = ((label[rows] == value).sum() for rows in (~validation, validation))
        if training < FOLDS or held < LEAST_VALIDATION:
            raise InputError(
                f"Too few patients {who} for Hindocha's protocol: {training} for training and "
                f"{held} for validation. It needs {FOLDS} for its {FOLDS} folds, and "
                f"{LEAST_VALIDATION} more for validation. Add patients, change the horizon, or use "
                "the recommended protocol."
            )


def _eligible(cells: Sequence[TunedCell], *, shareable: bool) -> Ints:
    barred = [cell.trial.failure or (shareable and cell.candidate.holds_rows) for cell in cells]
    if all(barred):
        raise InputError(
            f"No learner could be fitted to this cohort ({cells[0].trial.failure}). "
            "Check its predictors on the Cohorts page."
        )
    return np.flatnonzero([not reason for reason in barred])


def _refits(
    preparation: Preparation, sample: Sample, members: Sequence[TunedCell], executor: Executor
) -> tuple[Pipeline, ...]:
    """The members keep their features and settings. A large cohort's risks are firm already."""
    if len(sample) > MOST_REFITTED_PATIENTS:
        return ()
    candidates, columns = [m.candidate for m in members], [m.columns for m in members]

    def arguments(rows: Ints, seed: int) -> tuple[object, ...]:
        return preparation, replace(sample.take(rows), seed=seed, draft=True), candidates, columns

    follow_up = FollowUp.yes_no(sample.label)
    return fit_refits(fit_average, arguments, follow_up, executor, seed=sample.seed, share=0.06)


def _heatmap(cells: Sequence[TunedCell], chosen: Ints, labels: Truth) -> Heatmap:
    shown = [
        Cell(
            cell.candidate.learner,
            cell.candidate.reduction,
            auc(cell.trial.risk, labels),
            setting=describe(cell.candidate.setting),
            features=len(cell.columns),
            in_final_model=k in chosen,
            failure=cell.trial.failure,
            note=cell.trial.note,
        )
        for k, cell in enumerate(cells)
    ]
    risks = np.array([cell.trial.risk for cell in cells])
    return draw_up(shown, risks, labels, measure="AUC on the validation patients")


def _importance(member: TunedCell, sample: Sample, names: Sequence[str]) -> Importance:
    """As caret's varImp: the learner's own measure, or each feature's AUC where it has none."""
    part, learner = sample.keep(member.columns), LEARNERS[member.candidate.learner]
    with fitting():
        own = member.candidate.fit(part).importance if learner.importance else None
        if own:
            values = own()
        else:
            areas = auc_table(part.features.T, part.label, np.ones((1, len(part))))[0]
            values = np.maximum(areas, 1 - areas)
    order = np.argsort(-values, kind="stable")
    labels = tuple(names[column] for column in member.columns[order])
    measure = learner.importance or "AUC of the feature alone"
    return Importance(learner.label, measure, labels, values[order])


def _among(rows: Bools, risks: Floats) -> Floats:
    """Spread the last axis over all the task's patients, with NaN outside `rows`."""
    spread = np.full((*risks.shape[:-1], len(rows)), np.nan)
    spread[..., rows] = risks
    return spread


def _describe(candidates: Sequence[Candidate]) -> str:
    *first, last = (candidate.label for candidate in candidates)
    return f"the average of {', '.join(first)} and {last}" if first else last


def _methods(task: Task, sample: Sample) -> tuple[str, ...]:
    validated = np.isfinite(task.follow_up.label[task.validation]).sum()
    barred = " Learners that keep patients' rows were barred from it." if task.shareable else ""
    return (
        "The protocol is that of Hindocha et al. (2022). Development patients were split 80:20 by "
        f"outcome, leaving {len(sample):,} for training and {validated:,} for validation once "
        "those with too short a follow-up were set aside.",
        "From the training patients alone, predictors over 25% missing were dropped, the rest "
        "imputed by chained equations, one of each pair correlated above 0.85 dropped, and "
        "numbers standardised.",
        f"Each of {len(LEARNERS)} learners was tuned on each of {len(REDUCTIONS)} feature "
        f"reductions by {REPEATS} × {FOLDS}-fold cross-validation. Settings that were clearly "
        "behind were dropped early.",
        "The final model is the average of the three best learners on the validation patients, "
        f"or the best one if that did no better.{barred} Its risks were calibrated by "
        "cross-validation within the training patients.",
        "The headline AUC is corrected for that choice by replaying it on resampled validation "
        "patients (bootstrap bias correction, Tsamardinos 2018).",
    )
