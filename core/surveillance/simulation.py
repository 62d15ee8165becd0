"""Two weeks' sheets for simulated patients on follow-up. No row is a real patient."""

from datetime import date

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.cohorts.demos.nsclc import simulated_table
from core.cohorts.tables.dates import to_date, to_days
from core.files import File
from core.models.model import Model
from core.models.scoring import score
from core.surveillance.entry import Status
from core.surveillance.held_inputs import table_inputs
from core.surveillance.policy import Policy

_STATUSES = {
    "": 0.95,
    Status.INVESTIGATING: 0.02,
    Status.TRANSFERRED: 0.015,
    Status.DISCHARGED: 0.015,
}


def simulated_sheets(
    model: Model, policy: Policy, *, today: date, patients: int = 330, seed: int = 1
) -> tuple[File, File]:
    """The second has new patients, results that were awaited, and a few rows left out."""
    rng = np.random.default_rng(seed)
    table = simulated_table(patients, seed=seed, today=today, years_ago=(0.12, 2.1))
    sheet = pd.DataFrame({column: table.column(column) for column in table.columns})
    sheet["id"] = [f"DEMO-{number:04d}" for number in range(1, patients + 1)]
    risk = score(model, table_inputs(table, model.inputs, "id")).risks[policy.outcome]
    ended, now = table.dates("last_fraction_date"), to_days(today)
    stopped = np.fmin(table.dates("recurrence_date"), table.dates("death_date"))
    behind = rng.random(patients) < 0.12
    scanned_until = np.fmin(stopped, now - behind * rng.uniform(20, 110, patients))
    sheet["last_scan_date"] = [
        _last_scan(end + policy.schedule(policy.group(own)).days, until)
        for end, own, until in zip(ended, risk, scanned_until, strict=True)
    ]
    clear = np.isnan(stopped)
    status = rng.choice(list(_STATUSES), patients, p=list(_STATUSES.values())).astype(object)
    status[behind] = rng.choice(["", Status.BOOKED, Status.DID_NOT_ATTEND], behind.sum())
    sheet["status"] = np.where(clear, status, "")
    sheet["discharge_date"] = np.where(sheet["status"] == Status.DISCHARGED, str(today), "")
    sheet["transfer_date"] = np.where(sheet["status"] == Status.TRANSFERRED, str(today), "")

    inputs = [variable.name for variable in model.inputs if variable.name in sheet]
    thin, left_out = np.split(rng.permutation(np.flatnonzero(clear))[:7], [4])
    awaited = np.argsort(np.abs(risk - policy.threshold))[:24]
    sheet.loc[thin, inputs[2:]] = ""
    last_week = sheet.drop(index=np.argsort(ended)[-6:])
    last_week.loc[last_week.index.intersection(awaited), ["suv_primary", "tumour_size_mm"]] = ""
    return _as_file(last_week), _as_file(sheet.drop(index=left_out))


def _last_scan(due: Floats, until: float) -> str:
    done = due[due <= until]
    return to_date(done[-1]).isoformat() if len(done) else ""


def _as_file(sheet: pd.DataFrame) -> File:
    return File("simulated sheet.csv", sheet.to_csv(index=False).encode())
