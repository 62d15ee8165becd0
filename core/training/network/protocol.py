"""Chen's protocol: Algorithm A measures the search, and Algorithm B gives the stored model."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Ints
from core.evaluation.discrimination import auc_interval, compare_auc, youden_threshold
from core.evaluation.weights import Truth, weigh
from core.models.model import Discriminant
from core.models.predictor import Pipeline
from core.models.shapes import Network
from core.training.calibrating import steady_calibration
from core.training.executor import Executor
from core.training.network import analysis, wording
from core.training.network.results import DoseAlone, Effort, NetworkResults
from core.training.network.search import Found, search
from core.training.network.study import GROUPS, Study, TrainingSet, retrain
from core.training.preparation import feature_labels
from core.training.refits import fit_refits
from core.training.task import Fit, HeldOutFit, Task

_SLOPE_SD = 1.0  # a searched network overfits, so its slope is only loosely held near 1


def run(task: Task, executor: Executor) -> Fit:
    study, truth = Study.of(task), weigh(task.follow_up)
    everyone, folds = study.training_set(np.arange(len(truth))), study.folds()
    compare = not task.model_only and not everyone.is_dose.all()
    compare = compare and all(fold.is_dose.any() for fold in folds)

    searches = {"B": _among_all(everyone)} | {f"A{k}": _among_all(f) for k, f in enumerate(folds)}
    if compare:
        searches |= {f"dose{k}": (fold.sample, fold.is_dose) for k, fold in enumerate(folds)}
    share = 1.0 if task.model_only else 0.96
    found = executor.map("Growing networks", search, searches, returns=Found, share=share)

    stored, hidden = everyone.pipeline(found["B"]), found["B"].architecture.hidden
    tested = [fold.pipeline(found[f"A{k}"]) for k, fold in enumerate(folds)]
    output = study.held_out(tested)
    centiles = np.percentile(stored.risk(study.values[everyone.rows]), np.arange(101))
    calibration = steady_calibration(output, truth, slope_sd=_SLOPE_SD)
    fit = Fit(
        predictor=stored,
        calibration=calibration,
        description=wording.description(feature_labels(task.variables, stored.preparation), hidden),
        headline=auc_interval(output, truth),
        held_out=calibration.apply(output),
        methods=(),
        discriminant=Discriminant(youden_threshold(output, truth), len(everyone.rows), centiles),
    )
    if task.model_only:
        return fit

    def resampled(rows: Ints, seed: int) -> tuple[Any, ...]:
        narrow = study.training_set(rows).like(stored.preparation)
        return narrow.preparation, replace(narrow.sample, seed=seed), hidden

    results = _results(study, everyone, folds, found, truth, executor)
    return replace(
        fit,
        methods=wording.methods(results, censored=task.follow_up.days is not None),
        held_out_fits=tuple(
            HeldOutFit(np.flatnonzero(study.group == k), one) for k, one in enumerate(tested)
        ),
        refits=fit_refits(retrain, resampled, task.follow_up, executor, seed=task.seed, share=0.01),
        network=results,
    )


def _among_all(training: TrainingSet) -> tuple[Any, ...]:
    return training.sample, np.ones_like(training.is_dose)


def _results(
    study: Study,
    everyone: TrainingSet,
    folds: list[TrainingSet],
    found: dict[str, Found],
    truth: Truth,
    executor: Executor,
) -> NetworkResults:
    def searches(name: str) -> list[Found]:
        return [found[f"{name}{k}"] for k in range(GROUPS)]

    def pipelines(name: str) -> list[Pipeline]:
        return [fold.pipeline(one) for fold, one in zip(folds, searches(name), strict=True)]

    dose_alone = None
    if "dose0" in found:
        dose_alone = DoseAlone(
            analysis.cross_validation(study, folds, searches("dose"), truth),
            compare_auc(study.held_out(pipelines("A")), study.held_out(pipelines("dose")), truth),
        )
    final = found["B"]
    stored, example = everyone.pipeline(final), final.shape.members[0].shape
    assert isinstance(example, Network)
    return NetworkResults(
        features=len(everyone.is_dose),
        dose_features=int(everyone.is_dose.sum()),
        folds=GROUPS,
        inputs=feature_labels(study.variables, stored.preparation),
        example=example,
        growth=analysis.growth(final, feature_labels(study.variables, everyone.preparation)),
        history=found["A0"].history,
        all_variables=analysis.cross_validation(study, folds, searches("A"), truth),
        dose_alone=dose_alone,
        exclusions=analysis.exclusions(
            study, folds, stored, truth, executor, hidden=final.architecture.hidden, share=0.03
        ),
        fills=analysis.random_fills(study, pipelines("A"), truth),
        effort=sum((one.effort for one in found.values()), Effort()),
    )
