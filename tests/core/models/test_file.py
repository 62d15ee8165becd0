from dataclasses import replace

import numpy as np
import pytest

from benchmarks.fuzz_model_file import fuzz
from core import archive
from core.errors import InputError
from core.models.cohort_values import model_inputs
from core.models.file import ModelFile, export_model, import_model
from core.models.scoring import predict
from tests.core.training.quick import family, single


def test_an_exported_family_scores_identically():
    cohort, trained = family()
    file = import_model(export_model(trained.model, "ours"))
    values = model_inputs(trained.model, cohort).values
    assert file.name == "ours"
    for name, risk in predict(trained.model, values).items():
        np.testing.assert_array_equal(predict(file.model, values)[name], risk)


def test_a_newer_format_is_refused_with_advice():
    newer = archive.dump(ModelFile("radrisk-model", 2, "next", single()[1].model))
    with pytest.raises(InputError, match="Upgrade RadRisk"):
        import_model(newer)


def test_a_model_that_lacks_an_input_is_refused():
    model = single()[1].model
    short = replace(model, inputs=model.inputs[:-1], spreads=model.spreads[:-1])
    with pytest.raises(InputError, match="a feature does not fit"):
        import_model(export_model(short, "short"))


def test_damaged_files_are_refused_clearly_or_still_score():
    outcomes = fuzz(export_model(single()[1].model, "ours"), 100)
    assert outcomes["refused"] > 40
    assert outcomes["refused"] + outcomes["scored"] == 100
