"""The cohorts that a new registry starts with: one simulated, and one real."""

from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

from core.cohorts.build import Built, build_cohort
from core.cohorts.demos.nsclc import simulated_table
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.cohorts.tables.table import Cells
from core.files import File

# The North Central Cancer Treatment Group's advanced lung cancer cohort (Loprinzi 1994).
_NCCTG_SPEC = """
site = "inst"

[outcomes.death]
event = "status"
time = "time"
unit = "days"
horizon_days = 365

[columns]
sex.labels = { 1 = "Male", 2 = "Female" }
"ph.ecog".label = "Performance status"
"ph.karno".label = "Karnofsky score, by the physician"
"pat.karno".label = "Karnofsky score, by the patient"
"meal.cal" = { label = "Energy from meals", unit = "kcal" }
"wt.loss" = { label = "Weight lost in 6 months", unit = "lb" }
"""


def demo_cohorts() -> dict[str, Built]:
    return {
        "ncctg-lung": _ncctg_lung(),
        "demo-nsclc": build_cohort([simulated_table()], simulated=True),
    }


def _ncctg_lung() -> Built:
    """Found without importing lifelines, which takes seconds."""
    path = Path(str(distribution("lifelines").locate_file("lifelines/datasets/lung.csv")))
    table = read_table(File.read(path))
    ids = Cells.of(f"NCCTG-{number:03d}" for number in range(1, len(table) + 1))
    return build_cohort([replace(table, cells={"id": ids, **table.cells})], parse_spec(_NCCTG_SPEC))
