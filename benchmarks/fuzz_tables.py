"""Damage tables and specs at random: each must be refused clearly, or import and score.

usage: python -m benchmarks.fuzz_tables [ROUNDS]
"""

import io
import random
import resource
import signal
import sys
import warnings
import zipfile
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

from core import archive
from core.cohorts.build import build_cohort
from core.cohorts.demos.nsclc import simulated_table
from core.cohorts.input_reading import read_inputs
from core.cohorts.spec import ColumnSpec, OutcomeSpec, Spec, parse_spec
from core.cohorts.tables.reading import read_table
from core.errors import InputError
from core.files import File
from core.spreadsheets import to_workbook

MEMORY_BYTES, CPU_SECONDS_EACH = 3 * 2**30, 10

ODD_CELLS = [
    *[
        "0",
        "1",
        "2",
        "-1",
        "999",
        "1e308",
        "1e-320",
        "nan",
        "inf",
        "1,234",
        "1.234",
        "x",
        "+",
        "-",
        "None",
        "²",
        "٣",
        "T9",
        "<5",
        "20-50",
        "G2",
        "Dead",
    ],
    *["", " ", '"', "\n", "\0", "=1+1", "31/02/2020", "01/02/03", "0001-01-01", "5 cm", "ECOG 0-1"],
    *["9" * 400, "1 " * 3000, "a" * 9000, "😀", "Total", "0.5", "44000"],
]
ODD_HEADERS = [
    *[
        "id",
        "site",
        "status",
        "event",
        "time",
        "days",
        "dob",
        "grade",
        "sex",
        "age",
        "stage",
        "N",
        "dose",
        "fx",
        "pneumonitis",
        "alive",
    ],
    *["", "_", "()", "%", "OS months", "Status (1=dead)", "source file", "bed", "x" * 9000],
]
ODD_VALUES = [
    *["0", "1", "-1", "1e308", "nan", "true", "[]", "[[1]]", "{}", "1979-05-27"],
    *[f'"{text}"' for text in ["", "number", "ordinal", "category", "predictor", "stage", "dose"]],
    *['"death"', '"years"', '","', '["a", "A", 1]', '{ 1 = "" }', '{ T1 = "IIIA" }', "9" * 5000],
]


@cache
def sample() -> pd.DataFrame:
    table = simulated_table(40)
    frame = pd.DataFrame({name: table.column(name) for name in table.columns})
    return frame.assign(pneumonitis=[str(n % 4) for n in range(40)], months=frame["age"])


def damaged_table(rng: random.Random) -> bytes:
    frame = sample().iloc[: rng.choice([1, 3, 40])]
    frame = frame[rng.sample(list(frame), rng.randint(1, frame.shape[1]))].copy()
    for _ in range(rng.choice([0, 2, 8])):
        odd, column = rng.sample(ODD_CELLS, rng.randint(1, 3)), rng.randrange(frame.shape[1])
        for row in rng.sample(range(len(frame)), rng.choice([1, len(frame)])):
            frame.iloc[row, column] = rng.choice(odd)
    form = rng.random()
    if form < 0.1:
        return damaged_bytes(frame.to_parquet(), rng)
    if form < 0.15:
        return damaged_workbook(to_workbook({"Data": frame}), rng)
    frame.columns = [rng.choice(ODD_HEADERS) if rng.random() < 0.2 else name for name in frame]
    text = frame.to_csv(index=False, sep=rng.choice(",;\t"), escapechar="\\")
    data = text.encode(rng.choice(["utf-8", "utf-16"]))
    return damaged_bytes(data, rng) if form < 0.35 else data


def damaged_bytes(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([0, 1, 5])):
        cut = rng.randrange(len(data) + 1)
        data = data[:cut] + rng.randbytes(2) + data[cut + rng.choice([2, 2, 2, 0, 99, 10**6]) :]
    return data


def damaged_workbook(data: bytes, rng: random.Random) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, damaged_bytes(part, rng) if rng.random() < 0.15 else part)
    return damaged_bytes(packed.getvalue(), rng) if rng.random() < 0.3 else packed.getvalue()


def odd_spec(rng: random.Random) -> str:
    def column() -> str:
        return f'"{rng.choice(list(sample()))}"'

    def settings(section: type[Spec | OutcomeSpec | ColumnSpec], most: int) -> list[str]:
        keys = rng.sample(list(section.model_fields), rng.randint(0, most))
        return [f"{key} = {rng.choice([column(), rng.choice(ODD_VALUES)])}" for key in keys]

    lines = settings(Spec, 1)
    if rng.random() < 0.4:
        lines += [
            "[outcomes.x]",
            f"{rng.choice(['event', 'dates'])} = {column()}",
            *settings(OutcomeSpec, 2),
        ]
    if rng.random() < 0.6:
        lines += [
            f"[columns.{column()}]",
            f'kind = "{rng.choice(["number", "ordinal", "category"])}"',
        ]
        lines += settings(ColumnSpec, 1)
    text = "\n".join(lines)
    return damaged_bytes(text.encode(), rng).decode("latin-1") if rng.random() < 0.1 else text


def try_import(data: bytes, spec: str) -> str:
    try:
        table = read_table(File("fuzz", data))
        built = build_cohort([table], parse_spec(spec))
    except InputError:
        return "refused"
    cohort = built.cohort
    assert len(cohort) == len(set(built.ids)) == built.report.patients
    assert not np.isinf(cohort.values).any()
    for outcome in cohort.outcomes.values():
        flow = built.report.flow(outcome)
        assert flow.analysed + sum(flow.excluded.values()) == len(cohort)
    archive.load(type(cohort), archive.dump(cohort))
    parse_spec(built.spec.to_toml())
    if len(cohort) == len(table):
        again = read_inputs(table, cohort.variables, cohort.id_column)
        assert np.array_equal(again.values, cohort.values, equal_nan=True)
    return "imported"


def fuzz(rounds: int) -> Counter[str]:
    """Even seeds damage the table, and odd ones the spec."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    clean = sample().to_csv(index=False).encode()
    results: Counter[str] = Counter()
    for seed in range(rounds):
        rng = random.Random(seed)
        case = (clean, odd_spec(rng)) if seed % 2 else (damaged_table(rng), "")
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_EACH)
        try:
            results[f"{'spec' if seed % 2 else 'table'} {try_import(*case)}"] += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    signal.setitimer(signal.ITIMER_PROF, 0)
    return results


if __name__ == "__main__":
    for result, count in sorted(fuzz(int(sys.argv[1]) if sys.argv[1:] else 10_000).items()):
        print(f"{result}: {count}")
