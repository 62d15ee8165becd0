"""Deal the patients into Chen's ten groups, and prepare each training set from its own rows."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.variable import Variable
from core.models.predictor import Pipeline
from core.models.preparation import Preparation
from core.training.folds import assign_folds
from core.training.network.ensemble import Architecture, Sample, Trainer
from core.training.network.search import Found
from core.training.network.variables import is_dose, searched, sign
from core.training.preparation import fit_preparation
from core.training.task import Task

GROUPS = 10


@dataclass(frozen=True)
class TrainingSet:
    rows: Ints  # of the study
    preparation: Preparation
    sample: Sample  # has the preparation's kept features
    is_dose: Bools  # for each of those

    def pipeline(self, found: Found) -> Pipeline:
        """What a search of this sample found, as a function of a patient's inputs."""
        kept = self.preparation.kept[list(found.architecture.inputs)]
        return Pipeline(replace(self.preparation, kept=kept), found.shape)

    def like(self, other: Preparation) -> "TrainingSet":
        """With only the features that `other` keeps, or those of them that vary here."""
        wanted = set(_feature_keys(other))
        columns = np.flatnonzero([key in wanted for key in _feature_keys(self.preparation)])
        sample = self.sample
        return TrainingSet(
            self.rows,
            replace(self.preparation, kept=self.preparation.kept[columns]),
            replace(sample, features=sample.features[:, columns], signs=sample.signs[columns]),
            self.is_dose[columns],
        )


@dataclass(frozen=True)
class Study:
    """A patient whose follow-up is too short for a label is tested, but never trained on."""

    variables: tuple[Variable, ...]
    values: Floats  # NaN throughout for a variable that is not searched
    label: Floats
    group: Ints
    seed: int

    @classmethod
    def of(cls, task: Task) -> "Study":
        values = np.where(searched(task.variables, task.organ), task.values, np.nan)
        group = assign_folds(task.follow_up, folds=GROUPS, repeats=1, seed=task.seed)[0]
        return cls(task.variables, values, task.follow_up.label, group, task.seed)

    def training_set(self, rows: Ints) -> TrainingSet:
        rows = rows[~np.isnan(self.label[rows])]
        preparation = fit_preparation(self.variables, self.values[rows], style="mean")
        sources = [self.variables[index] for index in preparation.source[preparation.kept]]
        sample = Sample(
            preparation.transform(self.values[rows]),
            self.label[rows],
            self.group[rows],
            np.array([sign(variable) for variable in sources]),
            self.seed,
        )
        return TrainingSet(rows, preparation, sample, np.array([is_dose(v) for v in sources]))

    def folds(self) -> list[TrainingSet]:
        """Fold k leaves out group k."""
        return [self.training_set(np.flatnonzero(self.group != k)) for k in range(GROUPS)]

    def held_out(self, pipelines: list[Pipeline]) -> Floats:
        """Each patient's output from the fold that left them out."""
        output = np.empty(len(self.group))
        for k, pipeline in enumerate(pipelines):
            output[self.group == k] = pipeline.risk(self.values[self.group == k])
        return output


def retrain(preparation: Preparation, sample: Sample, hidden: int) -> Pipeline:
    """Networks on all of the sample's features, with no search."""
    architecture = Architecture(tuple(range(len(sample.signs))), hidden)
    return Pipeline(preparation, Trainer(sample).train(architecture).shape())


def _feature_keys(preparation: Preparation) -> list[tuple[int, float]]:
    kept = preparation.kept
    levels = np.nan_to_num(preparation.level[kept], nan=-np.inf)
    return list(zip(preparation.source[kept].tolist(), levels.tolist(), strict=True))
