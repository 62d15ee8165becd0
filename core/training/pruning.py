"""Cut a fitted model down to the inputs that it reads, so that nobody is asked for the rest."""

from dataclasses import fields, replace

import numpy as np

from core.arrays import Ints
from core.models.predictor import Pipeline


def inputs_read(pipeline: Pipeline) -> Ints:
    """Chained equations read every feature, and not just those that the learner gets."""
    return np.unique(_trimmed(pipeline).preparation.source)


def restricted(pipeline: Pipeline, inputs: Ints) -> Pipeline | None:
    """The same function of these inputs alone, or None if it reads others."""
    if not np.isin(inputs_read(pipeline), inputs).all():
        return None
    places = np.zeros(inputs.max() + 1, np.int64)
    places[inputs] = np.arange(len(inputs))
    return moved(_trimmed(pipeline), places)


def moved(pipeline: Pipeline, places: Ints) -> Pipeline:
    """The same function, where its input number k is now at `places[k]`."""
    preparation = pipeline.preparation
    return replace(pipeline, preparation=replace(preparation, source=places[preparation.source]))


def _trimmed(pipeline: Pipeline) -> Pipeline:
    preparation, kept = pipeline.preparation, pipeline.preparation.kept
    if preparation.equations:
        return pipeline
    names = {field.name for field in fields(preparation)} - {"equations", "kept"}
    arrays = {name: getattr(preparation, name)[kept] for name in names}
    return replace(pipeline, preparation=replace(preparation, kept=np.arange(len(kept)), **arrays))
