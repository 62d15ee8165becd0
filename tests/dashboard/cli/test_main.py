import subprocess
import sys

import pytest

from tests import samples

LEARNING = {"scipy", "sklearn", "lifelines", "statsmodels", "xgboost", "numba", "joblib"}
PAGES = {"plotly", "streamlit", "alembic"}


def imported_by(*arguments):
    code = (
        "import atexit, sys; from dashboard.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_help_imports_no_library_of_any_weight():
    modules = imported_by("--help")
    assert "typer" in modules
    assert not modules & (LEARNING | PAGES | {"numpy", "pandas", "sqlalchemy", "pydantic", "rich"})


def test_score_imports_no_learning_library(run, tmp_path):
    samples.lung_table(1).to_csv(tmp_path / "one.csv", index=False)
    modules = imported_by("score", run.model, tmp_path / "one.csv")
    assert "core.models.scoring" in modules
    assert not modules & (LEARNING | PAGES)


def test_options_alone_go_to_serve(radrisk):
    assert "radrisk serve" in radrisk("--port", "none").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent"], 'no cohort "absent"'),
        (["train", "lung", "--test-site", "East", "--json"], "North"),
        (["train", "lung", "--protocol", "best"], "recommended"),
        (["score", "lung-recurrance", "x.csv"], "Choose one of: lung-recurrence@1"),
        (["score", "lung-recurrence", "absent.csv"], "Cannot open absent.csv"),
        (["score", "lung-recurrence"], "Give a table"),
        (["score", "quantec"], "DVH files"),
        (["model", "import", __file__], "not a usable RadRisk model file"),
        (["model", "export", "lung-recurrence", "--out", "/absent/model"], "Cannot write"),
        (["run", "resume", "9"], "no run 9"),
        (["run", "delete", "1", "--yes"], "made lung-recurrence@1"),
        (["cohort", "delete", "lung", "--yes"], "cannot be deleted"),
        (["erase", "nobody"], "no patient"),
        (["restore", "absent"], "no file absent"),
    ],
)
def test_bad_input_gets_a_message_and_nothing_on_stdout(radrisk, run, arguments, message):
    done = radrisk(*arguments)
    assert (done.code > 0, done.out) == (True, "")
    assert message in done.err


def test_a_fault_shows_no_traceback(radrisk, monkeypatch):
    monkeypatch.delenv("RADRISK_DEBUG")
    monkeypatch.setattr("core.workflows.models.list_models", lambda person: 1 / 0)
    done = radrisk("model", "list")
    assert done.code == 1
    assert "ZeroDivisionError" in done.err and "Traceback" not in done.err
