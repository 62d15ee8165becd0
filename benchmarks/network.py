"""Chen's protocol: its speed, its honesty on noise, and its accuracy on a real cohort.

python -m benchmarks.network kernel             per iteration, against NumPy on 450 networks at once
python -m benchmarks.network demo [--jobs N]    the paper's whole analysis on the demo
python -m benchmarks.network shuffled           Algorithm A on the demo, with shuffled outcomes
python -m benchmarks.network riht DATA_FOLDER   two hospitals, from their raw V-columns
"""

import argparse
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from core.cohorts.build import build_cohort
from core.cohorts.demos.pneumonitis import dose_demo
from core.cohorts.dose.variables import add_dose
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.evaluation.discrimination import auc_interval
from core.evaluation.weights import weigh
from core.files import File
from core.training.development import at_test_site, develop
from core.training.executor import executing
from core.training.network import protocol
from core.training.network.ensemble import Architecture, Trainer
from core.training.settings import Settings
from core.training.train import train
from tests.core.training.network import oracle
from tests.core.training.network.samples import planted

LEAST_SPEED_UP = 10
MOST_SECONDS, MOST_MB = 180, 1000
SHUFFLES, MOST_FROM_CHANCE = 5, 0.07

RIHT_SPEC = """
id = "StudyID"
ignore = ["g1_event", "g1_time"]

[outcomes.hypothyroidism]
event = "g2_event"
time = "g2_time"
unit = "years"
horizon_days = 1096
"""


def kernel(_):
    """192 construction and 24 validation patients, 6 inputs and 4 hidden nodes, on one core."""
    sample = planted([0.8, 0.5, 0.4, -0.4, 0.3, 0.3], patients=216, groups=9)
    trainer, architecture = Trainer(sample), Architecture(tuple(range(6)), 4)
    iterations = trainer.train(architecture).iterations.sum()
    compiled = _least_seconds(lambda: trainer.train(architecture), repeats=200) / iterations
    print(f"Kernel: {compiled * 1e6:.2f} µs per iteration")

    starts = np.tile(trainer.starts(architecture), (1, 10, 1)).reshape(450, -1)
    validates = np.repeat(np.arange(9), 50)[:, None] == sample.group
    signs = np.array(([0] * 7 + [1]) * 4 + [0])
    speed_ups = {}
    for precision in ("float64", "float32"):
        arrays = (starts, signs, sample.features, sample.event, ~validates, validates)
        cast = [array.astype(precision) for array in arrays]
        seconds = _least_seconds(lambda c=cast: oracle.train(*c, iterations=49), repeats=5)
        batched = seconds / (450 * 50)
        speed_ups[precision] = batched / compiled
        print(f"NumPy, {precision}: {batched * 1e6:.2f} µs, {batched / compiled:.1f} times as long")
    return speed_ups["float64"] >= LEAST_SPEED_UP


def demo(options):
    cohort = dose_demo().cohort
    with _measured() as used, _executor(options) as executor:
        outcome = train(cohort, Settings("chen"), executor).results.outcomes[0]
    network, effort = outcome.network, outcome.network.effort
    print(f"{len(cohort)} patients × {network.features} inputs; {outcome.description}")
    dose_alone = network.dose_alone.cross_validation.auc
    print(f"AUC {outcome.headline.show()}; dose alone {dose_alone.show()}")
    print(
        f"{effort.architectures:,} architectures, {effort.networks:,} networks, "
        f"{effort.iterations / effort.networks:.0f} iterations each, "
        f"{effort.capped / effort.networks:.2%} at the cap"
    )
    print("{seconds:.0f} s, {cpu_seconds:.0f} CPU-s, {mb:.0f} MB in all processes".format(**used))
    return used["seconds"] < MOST_SECONDS and used["mb"] < MOST_MB


def shuffled(options):
    development = develop(dose_demo().cohort, Settings("chen"))
    task = replace(development.task(development.outcomes[0]), model_only=True)
    areas = []
    with _executor(options) as executor:
        for seed in range(SHUFFLES):
            order = np.random.default_rng(seed).permutation(len(task.values))
            fit = protocol.run(replace(task, follow_up=task.follow_up.take(order)), executor)
            areas.append(fit.headline.value)
            print(f"Shuffle {seed}: AUC {fit.headline.show()}", flush=True)
    print(f"Mean AUC {np.mean(areas):.3f}")
    return abs(np.mean(areas) - 0.5) < MOST_FROM_CHANCE


def riht(options):
    paths = sorted((options.data / "cohorts" / "riht-dvh").glob("*.csv"))
    tables = [read_table(File(path.name, path.read_bytes())) for path in paths]
    cohort = add_dose(build_cohort(tables, parse_spec(RIHT_SPEC)).cohort)
    test_site = cohort.site_names[-1]
    is_test = at_test_site(cohort, test_site)
    follow_up = cohort.outcomes["hypothyroidism"].follow_up
    development, external = (
        auc_interval(cohort.column("thyroid_mean_gy")[rows], weigh(follow_up.take(rows)))
        for rows in (~is_test, is_test)
    )
    print(f"| method | development AUC ({(~is_test).sum()}) | other hospital ({is_test.sum()}) |")
    print(f"| mean thyroid dose alone | {development.show()} | {external.show()} |")
    headlines = []
    for name in ("chen", "recommended"):
        settings = Settings(name, test_site=test_site, organ="thyroid" if name == "chen" else None)
        with _executor(options) as executor:
            outcome = train(cohort, settings, executor).results.outcomes[0]
        headlines.append(outcome.headline)
        print(f"| {name} | {outcome.headline.show()} | {outcome.external.auc.show()} |")
        print(outcome.description, file=sys.stderr)
    return all(headline.low > 0.5 for headline in headlines)


def _executor(options):
    return executing(jobs=options.jobs, scheduler=None, journal=None)


def _least_seconds(call, *, repeats):
    times = []
    with executing(jobs=1, scheduler=None, journal=None):
        for _ in range(repeats):
            start = time.process_time()
            call()
            times.append(time.process_time() - start)
    return min(times)


@contextmanager
def _measured():
    """The time taken, and the peak memory of this process and its workers together."""
    used, cpu, done = {"mb": 0.0}, {}, threading.Event()

    def watch():
        while not done.wait(0.2):
            processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
            found = [p.as_dict(["pid", "memory_info", "cpu_times"]) for p in processes]
            used["mb"] = max(used["mb"], sum(p["memory_info"].rss for p in found) / 1e6)
            cpu.update({p["pid"]: p["cpu_times"].user + p["cpu_times"].system for p in found})

    start = time.perf_counter()
    threading.Thread(target=watch, daemon=True).start()
    yield used
    done.set()
    used.update(seconds=time.perf_counter() - start, cpu_seconds=sum(cpu.values()))


if __name__ == "__main__":
    checks = {check.__name__: check for check in (kernel, demo, shuffled, riht)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.check == "riht" and not arguments.data:
        parser.error("riht needs the data folder")
    sys.exit(0 if checks[arguments.check](arguments) else 1)
