import io
import zipfile

import pytest

from core.errors import InputError
from core.files import File
from core.workflows import lifecycle, registry
from core.workflows.models import list_models
from core.workflows.scoring import score_file
from core.workflows.sharing import export_model, import_model
from tests import samples
from tests.people import OWNER


def test_another_hospital_scores_identically(run, tmp_path, monkeypatch):
    patients = samples.as_file(samples.lung_table(40, seed=9))
    lifecycle.approve_model(OWNER, run.model)
    here, data = score_file(OWNER, run.model, patients), export_model(OWNER, run.model)
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        assert not any(b"PT-0" in packed.read(name) for name in packed.namelist())
    registry.close()
    monkeypatch.setenv("RADRISK_HOME", str(tmp_path / "elsewhere"))
    record = import_model(OWNER, File("model", data))
    assert (record.label, record.status, record.origin) == (run.model, "candidate", "imported")
    assert score_file(OWNER, record.label, patients).equals(here)


def test_an_import_never_becomes_a_version_of_a_local_model(run):
    file = File("model", export_model(OWNER, run.model))
    assert import_model(OWNER, file).label == "lung-recurrence-imported@1"
    assert import_model(OWNER, file).label == "lung-recurrence-imported@1"
    assert import_model(OWNER, file, name="theirs").label == "theirs@1"
    for taken in ("lung-recurrence", "quantec"):
        with pytest.raises(InputError, match="Choose another name"):
            import_model(OWNER, file, name=taken)


def test_a_model_with_patients_rows_is_refused_with_the_best_that_can_go():
    run = samples.store_run(samples.trained(holds_rows=True))
    command = "radrisk train lung@1 --protocol hindocha --outcome recurrence --test-site South"
    with pytest.raises(InputError, match=f"holds patients' rows.*{command} --seed 0 --shareable"):
        export_model(OWNER, run.model)
    other = samples.add_run(samples.trained(), "lung").model
    with pytest.raises(InputError, match=f"radrisk model export {other} --out"):
        export_model(OWNER, run.model)


def test_a_retired_model_is_not_exported_in_silence(run):
    lifecycle.retire_model(OWNER, run.model)
    with pytest.raises(InputError, match="is retired"):
        export_model(OWNER, run.model)
    assert export_model(OWNER, run.model, retired=True).startswith(b"PK")


def test_a_damaged_file_leaves_nothing_behind(run):
    with pytest.raises(InputError, match="not a usable RadRisk model file"):
        import_model(OWNER, File("model", export_model(OWNER, run.model)[:-100]))
    assert len(list_models(OWNER, published=False)) == 1
