"""How a command, a call and a click are timed, and the row that reports one."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from tests.browser.driver import Tab

RADRISK = Path(sys.executable).with_name("radrisk")

# A process's peak memory starts from its parent's, so the parent is this small one.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / per_megabyte)
sys.exit(status)
"""
_STOPWATCH = """
window.watch = {acted: 0, drawn: 0};
for (const kind of ['pointerdown', 'keydown', 'change'])
    addEventListener(kind, event => { watch.acted = event.timeStamp }, true);
const drawn = () => requestAnimationFrame(() => { watch.drawn = performance.now() });
const changes = {subtree: true, childList: true, attributeFilter: ['data-test-script-state']};
new MutationObserver(drawn).observe(document, changes);
"""
_STILL = "performance.now() - Math.max(watch.acted, watch.drawn) > 300"


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float  # of all its processes
    megabytes: float  # of the largest

    def __str__(self) -> str:
        return f"{show(self.seconds)}, {self.cpu_seconds:.3g} CPU-s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Row:
    work: str
    measured: object
    result: str = ""
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = "" if self.met else ": MISSED"
        return f"| {self.work} | {self.measured} | {self.result} | {self.target}{verdict} |"


class TimedTab(Tab):
    """Timed by the browser's own clock, so that the driver's waits do not count."""

    def __init__(self, browser, url):
        super().__init__(browser, url)
        self.context.add_init_script(_STOPWATCH)

    def time(self, action: Callable[..., object], *arguments: object) -> float:
        """Seconds from the last press, upload or page load in `action` to the last frame drawn."""
        action(*arguments)
        self.page.wait_for_function(_STILL, polling=100)
        self.settle()
        return max(0, self.page.evaluate("watch.drawn - watch.acted") / 1000)


def command(*words: object, repeats: int = 1) -> Usage:
    """The whole command, from start to exit: the median of its repeats."""
    launch, figures = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)], []
    for _ in range(repeats):
        done = subprocess.run(launch, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"This failed: {' '.join(map(str, words))}\n{done.stderr}")
        figures.append(map(float, done.stdout.split()))
    return Usage(*map(statistics.median, zip(*figures, strict=True)))


def radrisk(*words: object, repeats: int = 1) -> Usage:
    return command(RADRISK, *words, repeats=repeats)


def call(work: Callable[[], object], *, repeats: int = 5, clock=time.process_time) -> float:
    """The median seconds of a call in this process: CPU time, unless given another clock."""
    seconds = []
    with threadpool_limits(1):  # as in the product's processes
        for _ in range(repeats):
            started = clock()
            work()
            seconds.append(clock() - started)
    return statistics.median(seconds)


def waited(work: Callable[[], object]) -> float:
    return call(work, repeats=1, clock=time.perf_counter)


def all_megabytes(work: Future[Usage]) -> float:
    """The peak memory of this process's descendants together, sampled until `work` is done."""
    peak = 0
    while not wait([work], timeout=0.5).done:
        with suppress(psutil.Error):
            found = [p.memory_full_info() for p in psutil.Process().children(recursive=True)]
            peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in found))
    return peak / 2**20


def within(work: str, seconds: float, most: float) -> Row:
    return Row(work, show(seconds), target=f"{most:g} s", met=seconds <= most)


def show(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 2 else 1}f} s"
