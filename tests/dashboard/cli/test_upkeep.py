"""The commands that list and change what is in the registry."""

import io
import json

from tests import samples


def test_a_model_goes_through_its_life(radrisk, run, tmp_path):
    def listed():
        models = json.loads(radrisk("model", "list", "--json").out)["models"]
        return {model["model"]: model["status"] for model in models if model["created_at"]}

    assert radrisk("model", "approve", "lung-recurrence").out == "Approved lung-recurrence@1.\n"
    assert radrisk("model", "export", run.model, "--out", tmp_path / "model").code == 0
    imported = json.loads(radrisk("model", "import", tmp_path / "model", "--json").out)["model"]
    assert listed() == {run.model: "approved", imported: "candidate"}
    radrisk("model", "retire", run.model, "--reason", "Superseded")
    radrisk("model", "delete", imported, "--yes")
    assert listed() == {run.model: "retired"}
    shown = json.loads(radrisk("model", "show", run.model, "--json").out)
    assert (shown["cohort"], shown["settings"]["test_site"]) == ("lung@1", "South")
    assert shown["history"][-1]["reason"] == "Superseded"
    assert "Superseded" in radrisk("model", "show", run.model).out


def test_every_list_marks_what_is_simulated(radrisk):
    samples.store_run(samples.trained(), cohort="demo", simulated=True)
    for command in (["model", "list"], ["run", "list"], ["cohort", "list"]):
        assert "@1 (simulated)" in radrisk(*command).out
    assert "Simulated data" in radrisk("run", "show", 1).out
    assert json.loads(radrisk("cohort", "show", "demo", "--json").out)["simulated"] is True


def test_erasing_shows_what_will_go_and_waits_for_a_yes(radrisk, run, monkeypatch):
    def patients():
        return json.loads(radrisk("cohort", "list", "--json").out)["cohorts"][0]["patients"]

    for answer in ("", "n\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        declined = radrisk("erase", "PT-00001")
        assert "Cohorts that lose the patient: lung@1" in declined.err
        assert (declined.code, patients()) == (1, 150)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "Earlier backups" in radrisk("erase", "PT-00001").err
    assert patients() == 149


def test_backup_prints_the_file_that_restore_takes(radrisk, run):
    backup = radrisk("backup").out.strip()
    radrisk("model", "delete", run.model, "--yes")
    assert run.model not in radrisk("model", "list").out
    assert radrisk("restore", backup).code == 0
    assert run.model in radrisk("model", "list").out
