"""`radrisk train`: against caret, on two cores, and as a cohort grows longer or wider."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.simulation import HORIZON_DAYS
from benchmarks.speed.bench import Bench
from benchmarks.speed.timing import Row, Usage, all_megabytes, command, radrisk
from core.cohorts.demos.pneumonitis import dose_demo
from core.workflows.access import COMMAND_LINE
from core.workflows.cohorts import store_cohort

FASTER_THAN_CARET = {"hindocha": 5, "recommended": 10}


def against_caret(bench: Bench) -> Iterator[Row]:
    task = bench.data / "tasks" / "stage3-os.csv"
    cohort, caret = bench.cohort(task, "--spec", task.with_suffix(".toml")), _caret(bench, task)
    absent = "not run: give --rscript and --caret, or --caret-seconds"
    yield Row(f"caret on {cohort}", f"{caret:.0f} CPU-s" if caret else absent, met=bool(caret))
    for protocol, least in FASTER_THAN_CARET.items():
        work, one = f"`{protocol}` on {cohort}", _train(cohort, protocol, jobs=1)
        ratio = caret / one.cpu_seconds if caret else float("nan")
        yield Row(f"{work}, 1 core", one, f"{ratio:.1f} × caret", f"{least} ×", ratio >= least)
        yield _on_two_cores(work, cohort, protocol, one)


def more_patients(bench: Bench) -> Iterator[Row]:
    for protocol in FASTER_THAN_CARET:
        before = None
        for patients in (400, 4000, 40_000):
            cohort, work = bench.task(patients, seed=1), f"`{protocol}` on {patients:,} patients"
            usage = _train(cohort, protocol, jobs=1)
            if before:
                ratio = usage.cpu_seconds / before.cpu_seconds
                met = ratio <= 12 and usage.megabytes < 2000
                yield Row(f"{work}, 1 core", usage, f"{ratio:.1f} × the time", "12 ×, 2 GB", met)
                yield _on_two_cores(work, cohort, protocol, usage)
            else:
                yield Row(f"{work}, 1 core", usage)
            before = usage


def many_predictors(bench: Bench) -> Iterator[Row]:
    cohort = bench.task(300, seed=1, radiomics=1000)
    for protocol in FASTER_THAN_CARET:
        usage = _train(cohort, protocol, jobs=2)
        work = f"`{protocol}` on 300 patients with 1,000 predictors, 2 cores"
        yield Row(work, usage, target="180 s", met=usage.seconds < 180)


def chens_demo(_: Bench) -> Iterator[Row]:
    cohort = store_cohort(COMMAND_LINE, "pneumonitis", dose_demo()).label
    with ThreadPoolExecutor() as pool:
        run = pool.submit(radrisk, "train", cohort, "--protocol", "chen", "--jobs", 2)
        megabytes, usage = all_megabytes(run), run.result()
    result, met = f"{megabytes:.0f} MB in all", usage.seconds < 180 and megabytes < 1000
    yield Row("`chen` on the dose demo, 2 cores", usage, result, "180 s, 1 GB", met)


def _on_two_cores(work: str, cohort: str, protocol: str, one: Usage) -> Row:
    two = _train(cohort, protocol, jobs=2)
    ratio = one.seconds / two.seconds
    return Row(f"{work}, 2 cores", two, f"{ratio:.2f} × one core", "1.7 ×", ratio >= 1.7)


def _caret(bench: Bench, task: Path) -> float | None:
    caret = bench.caret
    if caret.cpu_seconds or not (caret.script.exists() and shutil.which(caret.rscript)):
        return caret.cpu_seconds
    one_thread = ("env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
    arguments = (caret.script, task, HORIZON_DAYS, 0, bench.folder / "caret.json")
    return command(*one_thread, caret.rscript, *arguments).cpu_seconds


def _train(cohort: str, protocol: str, *, jobs: int) -> Usage:
    return radrisk("train", cohort, "--protocol", protocol, "--test-site", "test", "--jobs", jobs)
