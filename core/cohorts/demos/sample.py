"""A workbook to try RadRisk with, from import to a worklist. No row is a real patient."""

from datetime import date

import pandas as pd

from core.cohorts.cohort import SIMULATED_COLUMN
from core.cohorts.demos.nsclc import simulated_table
from core.spreadsheets import to_workbook

_PATIENTS = 600


def sample_workbook(*, today: date) -> bytes:
    """Its records run to `today`, so that it serves as a cohort and as a weekly sheet."""
    table = simulated_table(_PATIENTS, seed=2, today=today, years_ago=(0.2, 5.0))
    sheet = pd.DataFrame({column: table.column(column) for column in table.columns})
    sheet["id"] = [f"SAMPLE-{number:04d}" for number in range(1, _PATIENTS + 1)]
    sheet["last_scan_date"] = sheet["last_seen_date"]
    sheet[SIMULATED_COLUMN] = "Yes"
    return to_workbook({"Simulated patients": sheet})
