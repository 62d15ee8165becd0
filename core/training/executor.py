"""Runs a protocol's tasks in parallel, reporting progress and keeping what is finished."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from core import archive

T = TypeVar("T")


class Journal(Protocol):
    """Where a run's progress and finished tasks go. Either write may raise to stop the run."""

    def advance(self, stage: str, share: float) -> None:
        """Another `share` of the whole run is done."""

    def keep(self, key: str, result: bytes) -> None: ...

    def recall(self, key: str) -> bytes | None: ...


@dataclass(frozen=True)
class Executor:
    """A task is a module-level function of numbers alone, with its own seed among them.

    So its result is the same on any worker, and no identifier leaves the process.
    """

    jobs: int = 1
    journal: Journal | None = None
    _path: tuple[str, ...] = field(default=(), repr=False)
    _share: float = field(default=1.0, repr=False)

    def part(self, name: str, share: float) -> "Executor":
        """An executor for a named part, which is this `share` of the present one's work."""
        return replace(self, _path=(*self._path, name), _share=self._share * share)

    def map(
        self,
        stage: str,
        task: Callable[..., T],
        arguments: Mapping[str, tuple[Any, ...]],
        *,
        returns: type[T],
        share: float,
    ) -> dict[str, T]:
        """Run `task` on each set of arguments. `stage` is shown, and is unique within a part."""
        keys = {name: "/".join((*self._path, stage, name)) for name in arguments}
        label = ": ".join((*self._path, stage))
        step = self._share * share / max(1, len(arguments))
        results: dict[str, T] = {}
        if self.journal:
            kept = {name: self.journal.recall(key) for name, key in keys.items()}
            results = {name: archive.load(returns, data) for name, data in kept.items() if data}
            self.journal.advance(label, step * len(results))
        calls = [
            joblib.delayed(_call)(name, task, arguments[name])
            for name in arguments
            if name not in results
        ]
        for name, result in joblib.Parallel(self.jobs, return_as="generator_unordered")(calls):
            results[name] = result
            if self.journal:
                self.journal.keep(keys[name], archive.dump(result, returns))
                self.journal.advance(label, step)
        return {name: results[name] for name in arguments}


@contextmanager
def executing(
    *, jobs: int | None, scheduler: str | None, journal: Journal | None
) -> Iterator[Executor]:
    """An executor on local cores (all of them by default), with one thread for each."""
    with threadpool_limits(1), joblib.parallel_config("loky", inner_max_num_threads=1):
        yield Executor(jobs or joblib.cpu_count(), journal)


def _call(name: str, task: Callable[..., T], arguments: tuple[Any, ...]) -> tuple[str, T]:
    return name, task(*arguments)
