"""A run's process: starting it detached, and telling whether it lives.

A worker locks a file named by its token before its run is written, and the system frees the lock
however the worker ends. So a run is never without a live worker unless that worker has died.
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from core.errors import InputError

_NICENESS = 5
_READY = b"ready\n"
_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# SIGTERM spares joblib's resource tracker, which then removes the pool's shared memory.
_GUARD = "import os, signal; os.read(0, 1); os.killpg(0, signal.SIGTERM)"

_reapers: dict[str, threading.Thread] = {}


@contextmanager
def new_worker(home: Path) -> Iterator[str]:
    """Start a worker and give its token. When the block ends, it looks for its run."""
    token = uuid4().hex
    log = log_file(home, token)
    try:
        log.parent.mkdir(mode=0o700, exist_ok=True)
        log.touch(mode=0o600)
        with log.open("ab") as errors:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "core.workflows.worker", str(home), token],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=log.parent,
                env=os.environ | _ENVIRONMENT | {"RADRISK_HOME": str(home)},
                start_new_session=True,
                umask=0o077,
            )
    except OSError as error:
        raise InputError(f"Cannot start the run in {home}: {error.strerror}.") from error
    _reapers[token] = threading.Thread(target=process.wait, daemon=True)
    _reapers[token].start()
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        if process.stdout.readline() != _READY:
            raise InputError(f"The run's process did not start. The reason is in {log}.")
        yield token


def is_alive(home: Path, token: str) -> bool:
    path = _lock_file(home, token)
    if not path.exists():
        return False
    from filelock import FileLock, Timeout

    try:
        with FileLock(path, mode=0o600, blocking=False):
            return False
    except Timeout:
        return True


def wait_for_exit(token: str, *, seconds: float) -> None:
    """Reap a worker that this process started, so that its CPU time counts as this command's."""
    if reaper := _reapers.pop(token, None):
        reaper.join(seconds)


def log_file(home: Path, token: str) -> Path:
    return home / "workers" / f"{token}.log"


def remove_files(home: Path, token: str) -> None:
    """For a worker whose run is no longer its own."""
    for path in (log_file(home, token), _lock_file(home, token)):
        with suppress(OSError):
            path.unlink()


@contextmanager
def as_worker(home: Path, token: str) -> Iterator[None]:
    """The worker's side of `new_worker`."""
    from filelock import FileLock

    with FileLock(_lock_file(home, token), mode=0o600):
        if sys.platform != "win32":
            _yield_to_the_pages()
            _end_children_with_this_process()
        os.write(sys.stdout.fileno(), _READY)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        sys.stdin.read()
        yield


def _yield_to_the_pages() -> None:
    """Linux may share the cores out by session first, so the worker's own session is niced too."""
    niceness = os.nice(_NICENESS)
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(niceness))


def _end_children_with_this_process() -> None:
    """A guard waits on a pipe that closes when this process dies, then ends the whole group."""
    guard = subprocess.Popen([sys.executable, "-I", "-S", "-c", _GUARD], stdin=subprocess.PIPE)
    atexit.register(guard.wait)
    atexit.register(guard.kill)


def _lock_file(home: Path, token: str) -> Path:
    return log_file(home, token).with_suffix(".lock")
