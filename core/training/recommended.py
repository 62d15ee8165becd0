"""The default protocol: a fixed committee, which a heatmap cell replaces only on clear evidence.

Choosing the best of 80 models on a few hundred patients mostly chooses luck, so this does not.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.correction import corrected_auc
from core.evaluation.discrimination import auc_table, compare_auc
from core.evaluation.estimate import UNKNOWN, Z95
from core.evaluation.weights import Truth, weigh
from core.models.predictor import Pipeline
from core.training.calibrating import steady_calibration
from core.training.committee.members import DESCRIPTION, FULL, LIGHT, fit_committee
from core.training.executor import Executor
from core.training.folds import assign_folds
from core.training.grid.candidates import Candidate, fit_candidate
from core.training.grid.cross_validation import Comparison, cross_validate
from core.training.refits import fit_refits
from core.training.task import Fit, HeldOutFit, Task

FOLDS = 5
STANDARD_ERRORS, LEAST_GAIN = 3.0, 0.02  # by which a cell must beat the committee
_REPEATS, _REPEATED_UP_TO = 3, 3000  # more patients than this leave little luck in one split
_SLOPE_SD = 0.4


@dataclass(frozen=True)
class _Contest:
    """The committee, in row 0, against the cells that hold no patient's row."""

    entrants: tuple[Candidate | None, ...]
    risks: Floats  # entrants × patients, held out
    handicaps: Floats
    truth: Truth

    def winners(self, weights: Floats) -> Ints:
        """For each row of patients' weights, the entrant that the rule picks."""
        areas = auc_table(self.risks, self.truth.event, weights)
        areas[:, 0] = areas[:, 0].clip(0.5)  # beating a committee's bad luck is no evidence
        return np.asarray(np.nan_to_num(areas - self.handicaps).argmax(axis=1))


def run(task: Task, executor: Executor) -> Fit:
    truth = weigh(task.follow_up)
    repeats = _REPEATS if len(truth) <= _REPEATED_UP_TO else 1
    folds = assign_folds(task.follow_up, folds=FOLDS, repeats=repeats, seed=task.seed)
    comparison = cross_validate(task, folds, executor.part("Heatmap", 0.6))
    fits = _fold_fits(task, None, folds, executor)
    contest = _contest(_held_out(task, fits), comparison, truth)
    place = contest.winners(truth.weight[None])[0]
    winner, risk = contest.entrants[place], contest.risks[place]
    if winner:
        fits = _fold_fits(task, winner, folds[:1], executor.part("The winning cell", 0))

    fitter, arguments = _recipe(task, winner, FULL)
    everyone = {"all": arguments(np.arange(len(truth)), task.seed)}
    final = executor.map("Fitting the final model", fitter, everyone, returns=Pipeline, share=0.03)
    calibration = steady_calibration(risk, truth, slope_sd=_SLOPE_SD)
    fit = Fit(
        final["all"],
        calibration,
        winner.label if winner else DESCRIPTION,
        headline=UNKNOWN,
        held_out=calibration.apply(risk),
        methods=_methods(repeats, comparison, winner),
    )
    if task.model_only:
        return fit
    heatmap = comparison.heatmap(truth, final=winner)
    return replace(
        fit,
        headline=corrected_auc(truth, lambda w: contest.risks[contest.winners(w)], seed=task.seed),
        held_out_fits=fits[:FOLDS],
        refits=fit_refits(
            *_recipe(task, winner, LIGHT), task.follow_up, executor, seed=task.seed, share=0.12
        ),
        grid=heatmap.grid,
        cell_risks=heatmap.cell_risks,
    )


def _recipe(
    task: Task, cell: Candidate | None, size: int
) -> tuple[Callable[..., Pipeline], Callable[[Ints, int], tuple[Any, ...]]]:
    """The function that fits the cell, or else the committee, and its arguments for some rows."""
    variables, values, follow_up = task.variables, task.values, task.follow_up
    if cell:
        return fit_candidate, lambda rows, seed: (
            (variables, values[rows], follow_up.label[rows], cell, seed)
        )
    return fit_committee, lambda rows, seed: (
        (variables, values[rows], follow_up.take(rows), seed, size)
    )


def _fold_fits(
    task: Task, cell: Candidate | None, folds: Ints, executor: Executor
) -> tuple[HeldOutFit, ...]:
    fitter, arguments = _recipe(task, cell, FULL)
    held = [repeat == fold for repeat in folds for fold in range(FOLDS)]
    fitted = executor.map(
        "Cross-validating the final model",
        fitter,
        {str(k): arguments(np.flatnonzero(~rows), task.seed + k) for k, rows in enumerate(held)},
        returns=Pipeline,
        share=0.25,
    )
    return tuple(map(HeldOutFit, map(np.flatnonzero, held), fitted.values()))


def _held_out(task: Task, fits: tuple[HeldOutFit, ...]) -> Floats:
    """Each patient's mean over the repeats, so that a patient's repeats move together."""
    total = np.zeros(len(task.values))
    for fit in fits:
        total[fit.rows] += fit.predictor.risk(task.values[fit.rows])
    return total * FOLDS / len(fits)


def _contest(committee: Floats, comparison: Comparison, truth: Truth) -> _Contest:
    """Reductions often keep the same features, and then enter once."""
    entrants: list[Candidate | None] = [None]
    risks, handicaps, entered = [committee], [0.0], set()
    for candidate, risk in zip(comparison.candidates, comparison.risks, strict=True):
        if candidate.holds_rows or np.isnan(risk).any() or risk.tobytes() in entered:
            continue
        entered.add(risk.tobytes())
        gain = compare_auc(risk, committee, truth).gain
        entrants.append(candidate)
        risks.append(risk)
        handicaps.append(max(LEAST_GAIN, STANDARD_ERRORS * (gain.high - gain.value) / Z95))
    return _Contest(tuple(entrants), np.array(risks), np.array(handicaps), truth)


def _methods(repeats: int, comparison: Comparison, winner: Candidate | None) -> tuple[str, ...]:
    return (
        f"The starting model was {DESCRIPTION}. Its penalties were fixed beforehand, and it used "
        "follow-up times and censored patients where the outcome had them.",
        "For it, numbers were limited to their 1st and 99th centiles, skewed amounts were logged, "
        "and missing values were filled by deterministic chained equations.",
        f"It was assessed by {repeats} × {FOLDS}-fold cross-validation, as were "
        f"{len(comparison.candidates)} combinations of learner, setting and feature "
        "reduction. Imputation, filtering and reduction were redone inside each fold.",
        "A combination that stores no patient's row could replace the starting model by beating "
        f"its AUC by {STANDARD_ERRORS:g} standard errors and at least {LEAST_GAIN}. "
        + (f"One did: {winner.label}." if winner else "None did."),
        "The AUC was corrected for that choice by bootstrap bias-corrected cross-validation "
        "(Tsamardinos 2018).",
        "Risks were calibrated on the held-out predictions. Their stability comes from "
        "refits on resampled patients.",
    )
