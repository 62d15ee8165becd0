"""Files that each past format wrote still open, and give the scores that they gave then."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from core.files import File
from core.models.file import FORMAT_VERSION
from core.workflows import cohorts, models, runs
from core.workflows.scoring import score_file
from core.workflows.sharing import import_model
from core.workflows.worklist.review import review
from db.schema import FORMAT
from tests.people import OWNER

FOLDERS = [Path(__file__).parent / str(number) for number in range(1, FORMAT + 1)]

each_format = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def assert_scores_as_before(folder, model):
    scored = score_file(OWNER, model, File.read(folder / "patients.csv"))
    kept = pd.read_csv(folder / "scores.csv").query("model == @model").reset_index(drop=True)
    columns = [name for name in scored if name.startswith(("id", "risk", "group"))]
    assert len(kept) == 12
    pd.testing.assert_frame_equal(scored[columns], kept[columns], rtol=0, atol=1e-7)


@each_format
def test_a_registry_opens_with_all_that_it_held(folder, home):
    home.mkdir()
    shutil.copy(folder / "registry.sqlite", home)
    built = cohorts.load_built(OWNER, "lung@1")
    assert len(built.cohort) == len(built.ids) == built.report.patients == 150
    assert len(review(OWNER, "follow-up").rows) == 150
    stored = runs.list_runs(OWNER)
    assert len(stored) == 6
    for run in stored:
        assert_scores_as_before(folder, run.model)
        outcome = runs.load_results(OWNER, run.id).outcomes[0]
        assert outcome.headline == run.auc
        assert len(models.load_held_out(OWNER, run.model)[outcome.endpoint.name].risk) == 150


@each_format
def test_a_model_file_imports(folder):
    assert_scores_as_before(folder, import_model(OWNER, File.read(folder / "model.radrisk")).label)


def test_every_format_of_model_file_has_a_sample():
    found = {
        json.loads(zipfile.ZipFile(folder / "model.radrisk").read("content.json"))["version"]
        for folder in FOLDERS
    }
    assert found == set(range(1, FORMAT_VERSION + 1))
