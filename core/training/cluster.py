"""Sends joblib's tasks to a Dask cluster that is already running."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module, metadata
from typing import Any

import joblib

from core.errors import InputError

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
_LIBRARIES = ("numpy", "scipy", "sklearn", "xgboost", "numba")


@contextmanager
def on_cluster(address: str) -> Iterator[int]:
    """Within this, joblib runs on the cluster. It gives the number of threads there."""
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            'Running on a cluster needs Dask. Install it with: pip install "radrisk[cluster]".'
        ) from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answered at {address} ({error}). Check the address, which looks "
            "like tcp://host:8786, and that the scheduler is running; or leave it out to use "
            "this machine's cores."
        ) from error
    with client:
        _check_workers(client, address)
        try:
            with joblib.parallel_config(_Backend(client)):
                yield sum(client.nthreads().values())
        except (CancelledError, distributed.KilledWorker) as error:
            raise InputError(
                f"The cluster at {address} stopped working: its scheduler was lost, or its workers "
                "keep dying. Check its logs and its workers' memory, then resume the run."
            ) from error


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Each task carries its own data, so the scheduler can rerun it when a worker is lost.

    joblib's own Dask backend keeps the only copy of large arguments on a worker, and waits for
    ever on a task that Dask has given up.
    """

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, n_jobs)  # with one, joblib would run the tasks in this process

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(func, key=f"radrisk-{uuid.uuid4().hex}")
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        raise InputError(
            f"The Dask scheduler at {address} has no workers. Start one with: dask worker {address}"
        ) from error
    here = _versions()
    for worker, there in client.run(_versions, on_error="return").items():
        if not isinstance(there, dict):
            raise InputError(
                f"The Dask worker at {worker} cannot load RadRisk ({there}). "
                "Install it on every worker, and restart them."
            )
        for name, version in here.items():
            if there.get(name) != version:
                raise InputError(
                    f"The Dask worker at {worker} has {name} {there.get(name)}, but this machine "
                    f"has {version}. Install the same versions on every worker, and restart them."
                )


def _versions() -> dict[str, str]:
    libraries = {name: import_module(name).__version__ for name in _LIBRARIES}
    return {"radrisk": metadata.version("radrisk"), **libraries}
