"""A simulated pneumonitis cohort, shaped like Chen's (2007): 235 patients, 34 with the event.

It has whole lung and heart DVHs, which give the paper's 66 dose variables, and clinical columns
that give its 27 others. No real patient is in it.
"""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cohorts.build import Built, build_cohort
from core.cohorts.dose.variables import add_dose
from core.cohorts.spec import parse_spec
from core.cohorts.tables.table import Table
from core.dose.curve import CurveSet
from core.dose.metric import DoseMetric, measure
from core.dose.organs import HEART, LUNG

EVENT_SHARE = 34 / 235

_DOSE_GY = np.arange(0, 95.5, 0.5)
_SPEC = """
id = "Patient"
site = ""

[outcomes.pneumonitis]
kind = "pneumonitis"
label = "grade 2+ pneumonitis"
event = "Pneumonitis grade"
min_grade = 2

[columns]
Dose = { meaning = "dose", use = "browse", why = "The DVH already describes the dose." }
Fractions = { meaning = "fractions", use = "browse", why = "The DVH already describes the dose." }
"Twice daily" = { meaning = "none" }
Surgery = { meaning = "none", use = "predictor" }
FEV1 = { meaning = "fev1", label = "FEV1", unit = "L" }
"FEV1 %" = { meaning = "fev1", label = "FEV1 % predicted", unit = "%" }
DLCO = { meaning = "dlco", label = "DLCO", unit = "mL/min/mmHg" }
"DLCO %" = { meaning = "dlco", label = "DLCO % predicted", unit = "%" }
"""


def dose_demo(*, patients: int = 235, seed: int = 2) -> Built:
    """Risk rises with mean lung dose, V16, a low DLCO or FEV1, and chemotherapy beforehand."""
    random = np.random.default_rng(seed)
    columns = _clinical_columns(patients, random)
    lower = columns["Lobe"] != "Upper"
    curves = {
        LUNG: _curves(columns["Dose"], random, in_field=0.13 + 0.02 * lower, in_bath=0.34),
        HEART: _curves(columns["Dose"], random, in_field=0.04 + 0.08 * lower, in_bath=0.25),
    }
    columns["Pneumonitis grade"] = _grades(columns, curves[LUNG], random)
    cells = {name: values.astype(str) for name, values in columns.items()}
    untested = random.random(patients) < 0.2
    for name in ("FEV1", "FEV1 %", "DLCO", "DLCO %"):
        cells[name][untested] = ""
    table = Table.from_rows(list(cells), np.column_stack(list(cells.values())).tolist())
    built = build_cohort([table], parse_spec(_SPEC), simulated=True)
    return replace(built, cohort=add_dose(built.cohort, curves))


def _clinical_columns(patients: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    def pick(shares: dict[str, float]) -> np.ndarray:
        return random.choice(list(shares), patients, p=list(shares.values()))

    def normal(mean: float | Floats, sd: float, low: float, high: float) -> Floats:
        return random.normal(mean, sd, patients).clip(low, high)

    sex, twice_daily = pick({"Female": 0.45, "Male": 0.55}), pick({"No": 0.75, "Yes": 0.25})
    age = normal(64, 10, 30, 88)
    build = np.where(sex == "Male", 1.15, 0.85) * (1 - 0.008 * (age - 64))
    fev1_percent = normal(67, 20, 20, 125)
    dlco_percent = normal(35 + 0.45 * fev1_percent, 17, 20, 125)
    fraction_gy = np.where(twice_daily == "Yes", 1.6, 2.0)
    fractions = (normal(66, 8, 40, 86) / fraction_gy).round()
    return {
        "Patient": np.array([f"SIM-P{number:03d}" for number in range(1, patients + 1)]),
        "Age": age.round().astype(int),
        "Sex": sex,
        "Race": pick({"White": 0.76, "Black": 0.19, "Other": 0.05}),
        "Stage": pick({"I": 0.12, "II": 0.08, "IIIA": 0.35, "IIIB": 0.35, "IV": 0.1}),
        "Lobe": pick({"Upper": 0.62, "Middle": 0.1, "Lower": 0.28}),
        "Side": pick({"Left": 0.43, "Right": 0.57}),
        "Position": pick({"Central": 0.6, "Peripheral": 0.4}),
        "Histology": pick(
            {"Adenocarcinoma": 0.25, "Squamous": 0.3, "Large cell": 0.08}
            | {"Small cell": 0.12, "Not otherwise specified": 0.25}
        ),
        "Chemotherapy": pick(
            {"None": 0.28, "Before": 0.3, "Concurrent": 0.24}
            | {"Before and concurrent": 0.12, "Concurrent and after": 0.06}
        ),
        "Surgery": pick({"No": 0.83, "Yes": 0.17}),
        "Twice daily": twice_daily,
        "FEV1": (fev1_percent / 100 * build * normal(2.8, 0.3, 2, 3.6)).round(2),
        "FEV1 %": fev1_percent.round().astype(int),
        "DLCO": (dlco_percent / 100 * build * normal(22, 2.5, 15, 29)).round(1),
        "DLCO %": dlco_percent.round().astype(int),
        "Dose": (fractions * fraction_gy).round(1),
        "Fractions": fractions.astype(int),
    }


def _curves(
    prescribed_gy: Floats, random: np.random.Generator, *, in_field: Floats, in_bath: float
) -> CurveSet:
    """Three parts of an organ: inside the fields, in their entry and exit paths, and scatter."""
    shape = (len(prescribed_gy), 1)
    relative = _DOSE_GY / prescribed_gy[:, None]
    size = random.lognormal(0, 0.2, shape)
    field = (in_field[:, None] * size * random.lognormal(0, 0.3, shape)).clip(max=0.28)
    bath = (in_bath * size * random.lognormal(-0.3, 0.3, shape)).clip(max=0.42)

    def falling(middle: Floats, width: float) -> Floats:
        return np.asarray((1 + np.exp(-middle / width)) / (1 + np.exp((relative - middle) / width)))

    volume = (
        field * falling(random.uniform(0.8, 0.97, shape), 0.06)
        + bath * falling(random.uniform(0.2, 0.55, shape), 0.12)
        + (1 - field - bath) * np.exp(-relative / random.uniform(0.02, 0.06, shape))
    )
    return CurveSet(_DOSE_GY, np.where(relative <= 1.08, volume, 0).round(5))


def _grades(
    columns: dict[str, np.ndarray], lung: CurveSet, random: np.random.Generator
) -> np.ndarray:
    mean_gy, v16 = measure([DoseMetric(LUNG, "mean"), DoseMetric(LUNG, "v", 16)], lung).T
    injury = (
        0.17 * mean_gy
        + 0.06 * v16
        - 0.055 * columns["DLCO %"]
        - 0.5 * columns["FEV1"]
        + 1.0 * np.char.startswith(columns["Chemotherapy"], "Before")
        + random.logistic(size=len(mean_gy))
    )
    least_by_grade = np.quantile(injury, [0.7, 1 - EVENT_SHARE, 0.97])
    return np.asarray(np.digitize(injury, least_by_grade))
