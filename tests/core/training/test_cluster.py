"""A real scheduler and two worker processes, on loopback and with no dashboard."""

import os
import signal
import socket
import sys
import time

import pytest
from distributed import LocalCluster

from core import archive
from core.errors import InputError
from core.training import cluster
from core.training.executor import Executor, executing
from core.training.hindocha import protocol as hindocha
from tests.core.training.planted import Notebook, keep_learners, planted_task

pytestmark = pytest.mark.xdist_group("cluster")


def loopback_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "allowed_failures": 1},
    )


@pytest.fixture(scope="module")
def running():
    with loopback_cluster(2) as started:
        yield started


class Saboteur(Notebook):
    """Kills a worker in the middle of the tuning."""

    def __init__(self, pid):
        super().__init__()
        self.pid = pid

    def keep(self, key, result):
        super().keep(key, result)
        if len(self.kept) == 10:
            os.kill(self.pid, signal.SIGKILL)


def test_the_result_equals_the_local_one_though_a_worker_is_killed(running, monkeypatch):
    keep_learners(monkeypatch, ["pls", "mda", "radial_svm"])
    task, journal = planted_task(), Saboteur(running.workers[0].pid)

    with executing(jobs=1, scheduler=running.scheduler_address, journal=journal) as executor:
        remote = hindocha.run(task, executor)

    assert running.workers[0].pid != journal.pid
    assert archive.dump(remote) == archive.dump(hindocha.run(task, Executor()))


def test_tasks_run_on_the_workers_and_their_errors_come_back(running):
    with executing(jobs=1, scheduler=running.scheduler_address, journal=None) as executor:
        pids = executor.map("Asking", os.getpid, {"pid": ()}, returns=int, share=0.5)
        with pytest.raises(ValueError, match="invalid literal"):
            executor.map("Reading", int, {"word": ("ten",)}, returns=int, share=0.5)

    assert pids["pid"] in {worker.pid for worker in running.workers.values()}


def test_workers_with_other_versions_are_refused(running, monkeypatch, tmp_path):
    info = tmp_path / "radrisk-0.1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: radrisk\nVersion: 0.1\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"has radrisk \d.* this machine has 0.1"):
        run_nothing(running.scheduler_address)


def test_a_task_that_kills_every_worker_is_a_clear_error(running):
    with (
        pytest.raises(InputError, match=r"stopped working.*resume"),
        executing(jobs=1, scheduler=running.scheduler_address, journal=None) as executor,
    ):
        executor.map("Dying", os._exit, {"exit": (1,)}, returns=int, share=1)


def test_losing_the_scheduler_is_a_clear_error():
    class Switch(Notebook):
        def keep(self, key, result):
            doomed.close()

    naps = {str(k): (0.05,) for k in range(40)}
    with (
        loopback_cluster(1) as doomed,
        pytest.raises(InputError, match=r"stopped working.*resume"),
        executing(jobs=1, scheduler=doomed.scheduler_address, journal=Switch()) as executor,
    ):
        executor.map("Sleeping", time.sleep, naps, returns=type(None), share=1)


def run_nothing(address):
    with executing(jobs=1, scheduler=address, journal=None):
        pass


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answered at {address}"):
            run_nothing(address)


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:port", "carrier-pigeon://127.0.0.1"])
def test_a_malformed_address_is_a_clear_error(address):
    with pytest.raises(InputError, match="tcp://host:8786"):
        run_nothing(address)


def test_a_scheduler_without_workers_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.3)
    with loopback_cluster(0) as empty, pytest.raises(InputError, match="has no workers"):
        run_nothing(empty.scheduler_address)


def test_without_dask_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"radrisk\[cluster\]"):
        run_nothing("any")
