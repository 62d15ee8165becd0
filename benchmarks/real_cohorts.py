"""Import the public cohorts untouched, and compare with the counts that their publishers give.

usage: python -m benchmarks.real_cohorts DATA_FOLDER
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.cohorts.build import Built, build_cohort
from core.cohorts.input_reading import read_inputs
from core.cohorts.outcome import EVENT
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.files import File


@dataclass(frozen=True)
class Expected:
    files: str
    patients: int
    events: dict[str, int]
    leaks: tuple[str, ...] = ()
    problems: dict[str, int] = field(default_factory=dict)  # at least so many rows, by kind


COHORTS = [
    Expected("maastro-stage3/*anonymized.csv", 548, {"death": 456}, ("survmonth", "survyear")),
    Expected(
        "maastro-stage3/*Converted.csv",
        548,
        {"death": 456},
        ("survmonth", "survyear"),
        {"zero for missing": 487},
    ),
    Expected("lung1/*.csv", 422, {"death": 373}, problems={"impossible": 9}),
    # Three of the 780 dated relapses fall before treatment.
    Expected(
        "radcure/*.xlsx",
        3346,
        {"death": 1058, "recurrence": 777},
        ("Length FU", "Cause of Death", "Local", "Regional", "Distant", "2nd Ca"),
        {"outcome": 3},
    ),
    Expected(
        "nsclc-radiogenomics/*.csv",
        211,
        {"recurrence": 54, "death": 63},
        ("Recurrence Location", "Time to Death (days)"),
    ),
    Expected("riht-dvh/*training.csv", 378, {"g2": 97}, ("g1_event", "g1_time")),
    Expected("riht-dvh/*validation.csv", 49, {"g2": 21}, ("g1_event", "g1_time")),
    Expected("riht-dvh/*.csv", 427, {"g2": 118}, problems={"site coding": 1}),
    Expected("rotterdam-gbsg/rotterdam.csv", 2982, {"recurrence": 1518, "death": 1272}),
    Expected("rotterdam-gbsg/gbsg.csv", 686, {"rfs": 299}),
    Expected("rotterdam-gbsg/*.csv", 3668, {"rfs": 2012}),
]


def cohort_misses(built: Built, expected: Expected) -> Iterator[str]:
    cohort = built.cohort
    if len(cohort) != expected.patients:
        yield f"{len(cohort)} patients"
    events = {n: int((o.follow_up.status == EVENT).sum()) for n, o in cohort.outcomes.items()}
    if not expected.events.items() <= events.items():
        yield f"events {events}"
    yield from (f"{v.name} is a predictor" for v in cohort.predictors if v.name in expected.leaks)
    for kind, least in expected.problems.items():
        found = sum(len(p.line) or 1 for p in built.report.problems if p.kind == kind)
        if found < least:
            yield f"{found} problems of kind '{kind}'"


def task_misses(path: Path) -> Iterator[str]:
    """Every clinical column is a predictor, and scoring reads the file as import did."""
    table = read_table(File.read(path))
    built = build_cohort([table], parse_spec(path.with_suffix(".toml").read_text()))
    cohort = built.cohort
    clinical = set(table.columns) - {"id", "set", "event", "days"}
    yield from (f"{name} is left out" for name in clinical - {v.name for v in cohort.predictors})
    yield from (f"{p.column}: {p.what}" for p in built.report.problems if len(p.line))
    inputs = read_inputs(table, cohort.variables, cohort.id_column)
    if not np.array_equal(inputs.values, cohort.values, equal_nan=True):
        yield "scoring reads other values"


def main(folder: Path) -> int:
    misses = {path.name: list(task_misses(path)) for path in sorted(folder.glob("tasks/*.csv"))}
    for expected in COHORTS:
        paths = sorted((folder / "cohorts").glob(expected.files))
        built = build_cohort([read_table(File.read(path)) for path in paths])
        misses[expected.files] = list(cohort_misses(built, expected))
    for name, found in misses.items():
        print(f"{name}: {'; '.join(found) or 'as expected'}")
    return int(any(misses.values()))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
