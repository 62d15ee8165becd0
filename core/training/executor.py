"""Runs a protocol's tasks in parallel, reporting progress and keeping what is finished."""

import pickle
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Protocol, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from core import archive
from core.collector import collect_rarely
from core.training.cluster import on_cluster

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
        costs: Mapping[str, float] | None = None,
    ) -> dict[str, T]:
        """Run `task` on each set of arguments. `stage` is shown, and is unique within a part.

        Give `costs` for tasks of unequal length: the longest start first, and count for more.
        """
        keys = {name: "/".join((*self._path, stage, name)) for name in arguments}
        label = ": ".join((*self._path, stage))
        cost = costs or dict.fromkeys(arguments, 1.0)
        step = self._share * share / (sum(cost.values()) or 1)
        results: dict[str, T] = {}
        if self.journal:
            kept = {name: self.journal.recall(key) for name, key in keys.items()}
            results = {name: archive.load(returns, data) for name, data in kept.items() if data}
            self.journal.advance(label, step * sum(cost[name] for name in results))
        waiting = sorted(
            (name for name in arguments if name not in results), key=lambda n: -cost[n]
        )
        calls = (
            joblib.delayed(_call)(name, pickle.dumps((task, arguments[name], returns)))
            for name in waiting
        )
        parallel = joblib.Parallel(self.jobs, return_as="generator_unordered", batch_size=1)
        with warnings.catch_warnings(), closing(parallel(calls)) as finished:
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")  # on a cancel
            for name, data in finished:
                results[name] = archive.load(returns, data)
                if self.journal:
                    self.journal.keep(keys[name], data)
                    self.journal.advance(label, step * cost[name])
        return {name: results[name] for name in arguments}


@contextmanager
def executing(
    *, jobs: int | None, scheduler: str | None, journal: Journal | None
) -> Iterator[Executor]:
    """An executor on a Dask cluster, or on local cores (all by default) with one thread each."""
    workers = on_cluster(scheduler) if scheduler else _on_cores(jobs or joblib.cpu_count())
    with workers as count, _thread_pools().limit(limits=1):
        yield Executor(count, journal)


@contextmanager
def _on_cores(jobs: int) -> Iterator[int]:
    """The workers load their libraries while this process loads its own."""
    with joblib.parallel_config("loky", inner_max_num_threads=1, initializer=collect_rarely):
        calls = [joblib.delayed(_use_one_thread)() for _ in range(jobs)]
        starting = joblib.Parallel(jobs, return_as="generator")(calls)
        _thread_pools()
        list(starting)
        yield jobs


def _call(name: str, call: bytes) -> tuple[str, bytes]:
    """Arguments and results travel as bytes, even within one process.

    An array's layout in memory sways the last digit of a sum. This way it is the same for any
    number of jobs, and for a result that is recalled after a resume.
    """
    task, arguments, returns = pickle.loads(call)
    _use_one_thread()
    return name, archive.dump(task(*arguments), returns)


def _use_one_thread() -> None:
    """A cluster's workers may have been started with more, which would change the sums' order."""
    _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    """Only loaded libraries are seen. scikit-learn loads SciPy's BLAS and its own OpenMP."""
    import sklearn  # noqa: F401

    return ThreadpoolController()
