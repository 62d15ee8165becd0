"""Small files for the tests of reading and import."""

import csv
import io
from datetime import date, timedelta

import numpy as np

from core.cohorts.build import build_cohort
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.cohorts.tables.table import Table
from core.files import File

N = 120
DAYS = np.random.default_rng(1).integers(30, 1800, N)
DIED = np.random.default_rng(2).random(N) < 0.45
START = [date(2015, 1, 5) + timedelta(days=11 * i) for i in range(N)]


def read(text, name="patients.csv", encoding="utf-8"):
    return read_table(File(name, text.encode(encoding)))


def as_csv(columns, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([columns, *zip(*columns.values(), strict=True)])
    return out.getvalue()


def table(columns):
    return Table.from_rows(
        list(columns), zip(*(map(str, c) for c in columns.values()), strict=True)
    )


def build(source, spec=""):
    given = read(source) if isinstance(source, str) else table(source)
    return build_cohort([given], parse_spec(spec))


def drawn(*options, seed=0):
    """N values that have nothing to do with the outcome."""
    return [options[i] for i in np.random.default_rng(seed + 10).integers(len(options), size=N)]


def spread(low, high, digits=1):
    return [f"{value:.{digits}f}" for value in np.random.default_rng(9).uniform(low, high, N)]


def by_outcome(event, otherwise):
    return [event if died else otherwise for died in DIED]


def with_ids(columns):
    return {"id": [f"P{i:03d}" for i in range(N)], **columns}


def with_outcome(columns):
    return with_ids({"dead": DIED.astype(int), "survival_days": DAYS, **columns})


def variable(built, name):
    return next(v for v in built.cohort.variables if v.name == name)


def shown(built, name):
    return [variable(built, name).show(value) for value in built.cohort.column(name)]


def problems(built):
    return {(p.column, p.kind): p.line.tolist() for p in built.report.problems}
