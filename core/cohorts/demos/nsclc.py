"""A simulated NSCLC cohort, shaped like Table 1 of Hindocha 2022. No row is a real patient."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.quantities import DAYS_IN
from core.cohorts.tables.dates import to_date, to_days
from core.cohorts.tables.table import Cells, Table

_SITES = {"Site X": 0.52, "Site Y": 0.27, "Site Z": 0.21}

_TREATMENTS = np.array(["SBRT", "Conventional RT", "Chemo + RT"])
_SBRT, _CHEMO = 0, 2
# For each treatment, three schedules of dose in Gy, fractions and usual days.
_SCHEDULES = np.array(
    [
        [(55, 5, 10), (54, 3, 5), (60, 8, 17)],
        [(55, 20, 26), (55, 20, 26), (64, 32, 44)],
        [(64, 32, 44), (55, 20, 26), (66, 33, 45)],
    ]
)
_MISSING = {
    "performance_status": 0.03,
    "bmi": 0.17,
    "smoking": 0.04,
    "fev1_pct": 0.10,
    "tlco_pct": 0.16,
    "tumour_size_mm": 0.025,
    "suv_primary": 0.09,
    "nodal_avidity": 0.03,
    "nodal_sampling": 0.01,
}


@dataclass(frozen=True)
class _Patients:
    columns: dict[str, np.ndarray]
    treatment_days: Ints
    recurrence_risk: Floats  # log hazard ratios
    frailty: Floats


def simulated_table(
    patients: int = 722,
    *,
    seed: int = 0,
    today: date = date(2021, 3, 1),
    years_ago: tuple[float, float] = (2.0, 6.5),
) -> Table:
    """Treatment began `years_ago`, and records run to `today`."""
    rng = np.random.default_rng(seed)
    site = rng.choice(len(_SITES), patients, p=list(_SITES.values()))
    people = _patients(rng, external=site == 2)
    start = to_days(today) - np.round(rng.uniform(*years_ago, patients) * DAYS_IN["years"])
    columns = {
        "id": np.array([f"SIM-{number:04d}" for number in range(1, patients + 1)]),
        "site": np.array(list(_SITES))[site],
        **people.columns,
        "planning_scan_date": _dates(start - np.round(rng.gamma(12, 1.55, patients))),
        "first_fraction_date": _dates(start),
        "last_fraction_date": _dates(start + people.treatment_days),
    }
    for name, days in _course(rng, people, to_days(today) - start).items():
        columns[name] = _dates(start + np.round(days))
    cells = {}
    for name, values in columns.items():
        texts = [f"{v:g}" if isinstance(v, float) else str(v) for v in values.tolist()]
        lost = rng.random(patients) < _MISSING.get(name, 0)
        cells[name] = Cells.of(np.where(lost, "", texts).tolist())
    return Table("simulated patients", cells, np.arange(patients) + 2)


def _patients(rng: np.random.Generator, *, external: Bools) -> _Patients:
    """Two hidden traits, tumour burden and frailty, tie the columns together."""

    def noise(spread: float = 1.0) -> Floats:
        return rng.normal(0, spread, len(external))

    def yes_no(answer: Bools) -> np.ndarray:
        return np.where(answer, "Yes", "No")

    burden, frailty = noise() - 0.2 * external, noise() + 0.25 * external
    t_stage = 1 + np.digitize(0.85 * burden + noise(0.53), [-0.29, 0.39, 0.84])
    n_stage = np.digitize(0.6 * burden + noise(0.8) - 0.1 * external, [0.14, 0.4, 1.38])
    size_mm = np.clip(np.array([0, 19, 37, 55, 64])[t_stage] * np.exp(noise(0.24)), 6, 150)
    early = (n_stage == 0) & (t_stage <= 2) & (rng.random(len(burden)) < 0.8)
    fit = frailty + noise(0.7) < np.where(n_stage > 0, 0.9, -0.3)
    treatment = np.where(early, _SBRT, 1 + fit)
    schedule = rng.choice(3, len(burden), p=[0.55, 0.3, 0.15])
    dose_gy, fractions, days = _SCHEDULES[treatment, schedule].T
    margin_mm = np.where(early, 17, 38) + 7 * n_stage
    ptv_cc = np.pi / 6000 * (0.85 * size_mm + margin_mm) ** 3 * np.exp(noise(0.28))
    suv = 10 * np.exp(0.3 * burden + noise(0.55))
    status = np.digitize(0.7 * frailty + noise(0.71), [-0.95, 0.7])
    tissue = rng.choice(["Adenocarcinoma", "Squamous", "Other"], len(burden), p=[0.52, 0.39, 0.09])
    unproven = rng.random(len(burden)) < np.where(early, 0.34, 0.03) * (1 + 0.5 * external)
    avid = rng.random(len(burden)) < np.where(n_stage > 0, 0.9, 0.03)
    columns = {
        "age": np.round(np.clip(73.3 + 4.5 * frailty + noise(8.6) - 2 * external, 38, 95)),
        "sex": np.where(rng.random(len(burden)) < 0.55, "Male", "Female"),
        "performance_status": status,
        "bmi": np.round(np.clip(25.3 * np.exp(noise(0.18) - 0.02 * frailty), 14, 52), 1),
        "smoking": np.where(rng.random(len(burden)) < 0.08, "Never", "Ever"),
        "t_stage": np.char.add("T", t_stage.astype(str)),
        "n_stage": np.char.add("N", n_stage.astype(str)),
        "stage": _overall_stage(t_stage, n_stage),
        "fev1_pct": np.round(np.clip(75 - 12 * frailty + noise(20), 22, 150)),
        "tlco_pct": np.round(np.clip(60 - 9 * frailty + noise(16), 18, 125)),
        "tumour_size_mm": np.round(size_mm),
        "suv_primary": np.round(suv, 1),
        "nodal_avidity": yes_no(avid),
        "nodal_sampling": yes_no(rng.random(len(burden)) < np.where(avid, 0.55, 0.18)),
        "histology": np.where(unproven, "No pathology", tissue),
        "treatment": _TREATMENTS[treatment],
        "dose_gy": dose_gy,
        "fractions": fractions,
        "ptv_cc": np.round(ptv_cc, 1),
    }
    risk = 0.26 * np.log(ptv_cc / 170) + 0.35 * np.log(suv / 10) + 0.2 * (n_stage - 0.8)
    risk += 0.3 * np.log(size_mm / 33) - 0.25 * (treatment == _CHEMO) + noise(0.4)
    return _Patients(columns, days + rng.poisson(0.8, len(burden)), risk, frailty)


def _overall_stage(t_stage: Ints, n_stage: Ints) -> np.ndarray:
    """TNM 8, as far as T and N without their letters decide it."""
    by_t_and_n = [
        ["IA", "IIB", "IIIA", "IIIB"],
        ["IB", "IIB", "IIIA", "IIIB"],
        ["IIB", "IIIA", "IIIB", "IIIC"],
        ["IIIA", "IIIA", "IIIB", "IIIC"],
    ]
    return np.asarray(np.array(by_t_and_n)[t_stage - 1, n_stage])


def _course(rng: np.random.Generator, people: _Patients, open_days: Floats) -> dict[str, Floats]:
    """Days from the first fraction, NaN for what has not been recorded."""
    n, ended = len(open_days), people.treatment_days
    hazard = rng.exponential(size=n) / np.exp(people.recurrence_risk)
    # The hazard of recurrence peaks in the first year and dies away, so some are cured.
    recurs = 60 + 640 * (-np.log(np.maximum(1 - hazard / 0.95, 1e-9))) ** 0.8
    recurs[hazard >= 0.95] = np.inf
    after = rng.gamma(1.4, 300, n) / np.exp(0.3 * people.frailty + 0.35 * people.recurrence_risk)
    other = ended + rng.exponential(5400, n) / np.exp(0.55 * people.frailty)
    dies = np.minimum(recurs + after, other)
    lost = np.where(rng.random(n) < 0.09, rng.uniform(90, 730, n), np.inf)
    followed = np.minimum(open_days, lost)
    died = dies <= followed
    seen = np.maximum(
        np.minimum(dies, followed) - rng.exponential(22, n), np.minimum(ended, followed)
    )
    recurred = recurs <= np.where(died, dies, seen)
    return {
        "recurrence_date": np.where(recurred, recurs, np.nan),
        "death_date": np.where(died, dies, np.nan),
        "last_seen_date": np.where(recurred, np.maximum(seen, recurs), seen),
    }


def _dates(days: Floats) -> np.ndarray:
    return np.array(["" if np.isnan(day) else to_date(day).isoformat() for day in days])
