import json
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from core.workflows import runs
from core.workflows.cohorts import store_cohort
from tests import samples
from tests.people import OWNER
from tests.servers import wait_for


@pytest.fixture
def train_as(monkeypatch, radrisk):
    """`radrisk train`, with the worker's part done beforehand."""

    def call(result, *options):
        stored = samples.store_run(result)
        monkeypatch.setattr(runs, "start_run", lambda *_, **__: stored.id)
        return radrisk("train", "lung", *options)

    return call


def test_json_has_the_fixed_keys(train_as):
    outcome = samples.trained().results.outcomes[0]
    printed = json.loads(train_as(samples.trained(), "--json").out)
    assert printed["model"] == "lung-recurrence@1"
    assert printed["internal"]["auc"] == outcome.headline.value
    assert printed["internal"]["auc_interval"] == [outcome.headline.low, outcome.headline.high]
    assert printed["external"]["auc"] == outcome.external.auc.value
    assert [(c["learner"], c["reduction"], c["auc"]) for c in printed["grid"]] == [
        (cell.learner, cell.reduction, cell.auc) for cell in outcome.grid.cells
    ]


def test_a_failed_cell_is_null_and_no_test_site_gives_no_external(train_as):
    result = samples.trained()
    (outcome,) = result.results.outcomes
    failed = replace(outcome.grid.cells[0], auc=float("nan"), failure="Singular matrix")
    outcome = replace(outcome, external=None, grid=replace(outcome.grid, cells=(failed,)))
    result = replace(result, results=replace(result.results, outcomes=(outcome,)))
    printed = json.loads(train_as(result, "--json").out, parse_constant=pytest.fail)
    assert "external" not in printed
    assert (printed["grid"][0]["auc"], printed["grid"][0]["failure"]) == (None, "Singular matrix")


def test_the_summary_gives_the_model_the_headline_and_the_verdict(train_as):
    outcome = samples.trained().results.outcomes[0]
    printed = train_as(samples.trained()).out
    for part in ("lung-recurrence@1", outcome.headline.show(), outcome.verdict.sentences[0]):
        assert part in printed


def test_ctrl_c_cancels_the_run_and_leaves_no_process():
    store_cohort(OWNER, "lung", samples.lung_cohort())
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from dashboard.cli.main import main; main()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code, "train", "lung", "--json"], **pipes) as cli:
        assert "0% Run 1" in cli.stderr.readline()
        wait_for(lambda: runs.run_status(OWNER, 1).state == "running")
        (worker,) = psutil.Process(cli.pid).children()
        cli.send_signal(signal.SIGINT)
        out, err = cli.communicate()
    assert (cli.returncode, out) == (130, "")
    assert err.endswith("was cancelled. To go on from where it stopped: radrisk run resume 1\n")
    assert not worker.is_running()
    assert runs.run_status(OWNER, 1).state == "cancelled"
