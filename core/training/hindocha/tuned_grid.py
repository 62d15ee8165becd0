"""The paper's heatmap: each learner tuned on each reduction, and tried on validation patients."""

from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Ints
from core.training.executor import Executor
from core.training.grid.candidates import Candidate
from core.training.grid.reductions import REDUCTIONS, FeatureSet, first_equals, reduce
from core.training.hindocha.tuning import tune
from core.training.learners.learner import Sample, Setting, describe_failure, fitting
from core.training.learners.table import LEARNERS


@dataclass(frozen=True)
class Trial:
    """How one learner fared on one set of features."""

    risk: Floats  # of the validation patients; NaN if it failed
    setting: Setting = field(default_factory=dict)
    note: str = ""
    failure: str = ""


@dataclass(frozen=True)
class TunedCell:
    candidate: Candidate
    columns: Ints
    trial: Trial


def tune_grid(
    sample: Sample, validation: Floats, executor: Executor, *, share: float
) -> list[TunedCell]:
    """Learner by learner. Reductions that keep the same features share one search."""
    kept = executor.map(
        "Reducing features",
        reduce,
        {name: (name, sample) for name in REDUCTIONS},
        returns=FeatureSet,
        share=0.03 * share,
    )
    names = list(kept)
    twin = {name: names[k] for name, k in zip(names, first_equals([*kept.values()]), strict=True)}
    searches = [(learner, name) for learner in LEARNERS for name in names if twin[name] == name]
    trials = executor.map(
        "Tuning learners",
        _try,
        {f"{name} {on}": (name, sample, kept[on], validation) for name, on in searches},
        returns=Trial,
        share=0.97 * share,
        costs={
            f"{name} {on}": LEARNERS[name].cost * (20 + len(kept[on].columns))
            for name, on in searches
        },
    )
    cells = []
    for learner in LEARNERS:
        for reduction, features in kept.items():
            trial = trials[f"{learner} {twin[reduction]}"]
            candidate = Candidate(learner, reduction, trial.setting)
            cells.append(TunedCell(candidate, features.columns, trial))
    return cells


def _try(name: str, sample: Sample, kept: FeatureSet, validation: Floats) -> Trial:
    learner, part, unknown = LEARNERS[name], sample.keep(kept.columns), np.nan * validation[:, 0]
    if kept.failure:
        return Trial(unknown, failure=kept.failure)
    try:
        with fitting():
            tuned = tune(learner, part)
            (fit,) = learner.fit(part, [tuned.setting])
            risk = fit.checked_risk(validation.take(kept.columns, axis=1))
    except Exception as error:
        return Trial(unknown, failure=describe_failure(error))
    return Trial(risk, tuned.setting, f"{learner.note(len(part))} {tuned.note}".strip())
