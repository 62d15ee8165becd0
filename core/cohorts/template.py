"""A workbook to fill in, whose columns import with no spec."""

import pandas as pd

from core.spreadsheets import to_workbook

COLUMNS = {
    "Patient ID": ("A code, not a name", "P0001"),
    "Hospital": ("Where the patient was treated", "North"),
    "Age": ("Years, at the first fraction", "72"),
    "Sex": ("Female or Male", "Female"),
    "Performance status": ("WHO or ECOG, 0 to 4", "1"),
    "Smoking": ("Never, Former or Current", "Former"),
    "BMI": ("kg/m²", "25.1"),
    "FEV1 (%)": ("Percent of predicted", "76"),
    "TLCO (%)": ("Percent of predicted", "60"),
    "T stage": ("TNM 8", "T2a"),
    "N stage": ("TNM 8", "N0"),
    "Stage": ("TNM 8", "IB"),
    "Histology": ("One spelling for each type", "Adenocarcinoma"),
    "Tumour size (mm)": ("The primary's largest diameter", "33"),
    "SUV primary": ("The maximum, on FDG PET", "10.4"),
    "PTV (cc)": ("Planning target volume", "218"),
    "Chemotherapy": ("None, Sequential or Concurrent", "None"),
    "Dose (Gy)": ("The total prescribed", "55"),
    "Fractions": ("Their number", "20"),
    "Planning scan date": ("Year, month, day", "2021-03-01"),
    "First fraction date": ("Outcomes are timed from here", "2021-03-19"),
    "Last fraction date": ("Year, month, day", "2021-04-15"),
    "Recurrence date": ("Blank if there was none", "2022-06-30"),
    "Death date": ("Blank if alive", ""),
    "Last seen date": ("The last visit or scan", "2023-09-12"),
}


def template_workbook() -> bytes:
    rows = [
        (
            "Any column",
            "One row for each patient. Add or remove columns freely. Leave unknowns blank",
            "",
        )
    ]
    rows += [(name, *about) for name, about in COLUMNS.items()]
    return to_workbook(
        {
            "Patients": pd.DataFrame(columns=list(COLUMNS)),
            "Instructions": pd.DataFrame(rows, columns=["Column", "What to enter", "Example"]),
        }
    )
