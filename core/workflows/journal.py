"""A worker's line to the registry: its heartbeat, its progress and its finished tasks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.errors import InputError
from core.workflows.registry import Session, writing
from db import runs
from db.tables.base import now
from db.tables.runs import Run

BEAT_SECONDS = 0.5
_TRUST_IN_OUTLOOK = 0.05  # the first estimate counts as much as this share of the run, timed


class ReleasedError(Exception):
    """The run is no longer this worker's: it was cancelled, or the registry was restored."""


def own_run(session: Session, token: str) -> Run:
    """Every write by a worker starts here, so none can follow a cancellation or an erasure."""
    if run := runs.held_by(session, token):
        return run
    raise ReleasedError


class RunJournal:
    """Training only touches memory. A thread writes what has gathered, twice a second."""

    def __init__(self, token: str, kept: dict[str, bytes], *, done_before: float) -> None:
        self._token = token
        self._kept = kept
        self._done_before = done_before
        self._started = time.monotonic()
        self._stage, self._done = "Starting", 0.0
        self._unsaved: dict[str, bytes] = {}
        self._failure: InputError | None = None
        self._lock = threading.Lock()

    def advance(self, stage: str, share: float) -> None:
        if self._failure:
            raise self._failure
        self._stage, self._done = stage, self._done + share

    def keep(self, key: str, result: bytes) -> None:
        with self._lock:
            self._unsaved[key] = result

    def recall(self, key: str) -> bytes | None:
        return self._kept.get(key)

    @contextmanager
    def beating(self, on_release: Callable[[], None]) -> Iterator[None]:
        """`on_release` is called from the thread, since the main one may be deep in a task."""
        stop = threading.Event()

        def beat() -> None:
            try:
                while not stop.wait(BEAT_SECONDS):
                    self._save()
                self._save()
            except ReleasedError:
                on_release()
            except InputError as error:
                self._failure = error

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _save(self) -> None:
        done = min(max(self._done, self._done_before), 0.99)
        with self._lock:
            unsaved, self._unsaved = self._unsaved, {}
        with writing() as session:
            run = own_run(session, self._token)
            runs.keep(session, run.id, unsaved)
            run.stage, run.progress, run.heartbeat_at = self._stage, done, now()
            seconds = time.monotonic() - self._started + _TRUST_IN_OUTLOOK * run.expected_seconds
            run.seconds_left = (1 - done) * seconds / (done - self._done_before + _TRUST_IN_OUTLOOK)
