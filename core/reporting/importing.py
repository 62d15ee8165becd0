"""What an import decided and what it found wrong, as tables."""

import pandas as pd

from core.cohorts.cohort import Cohort
from core.cohorts.report import ImportReport
from core.evaluation.characteristics import outcome_title


def problem_summary(report: ImportReport) -> pd.DataFrame:
    """One row for each fault of each column."""
    rows = [
        (p.column, _sentence(p.what), len(p.line) or None, report.where(p), p.action)
        for p in report.problems
    ]
    frame = pd.DataFrame(rows, columns=["Column", "Problem", "Rows", "Where", "What was done"])
    return frame.astype({"Rows": "Int64"})


def problem_cells(report: ImportReport) -> pd.DataFrame:
    """One row for each cell, to take back to whoever keeps the file."""
    rows: list[tuple[object, ...]] = []
    for p in report.problems:
        files = [report.files[file] for file in p.file.tolist()]
        cells = list(zip(files, p.line.tolist(), p.values, strict=True)) or [("", None, "")]
        rows += [
            (file, line, p.column, text, _sentence(p.what), p.action) for file, line, text in cells
        ]
    frame = pd.DataFrame(
        rows, columns=["File", "Row", "Column", "Value", "Problem", "What was done"]
    )
    return frame.astype({"Row": "Int64"})


def patient_rows(cohort: Cohort, ids: list[str], *, most: int = 50) -> pd.DataFrame:
    """The first patients as a model will see them."""
    columns = [("Id", ids[:most])]
    if cohort.site_names:
        columns.append(("Site", [(*cohort.site_names, "Unknown")[s] for s in cohort.site[:most]]))
    for outcome in cohort.outcomes.values():
        labels, reasons = outcome.follow_up.label[:most], outcome.reason[:most]
        said = [
            outcome.reasons[reason] if reason >= 0 else "Yes" if label else "No"
            for label, reason in zip(labels, reasons, strict=True)
        ]
        columns.append((outcome_title(outcome), said))
    for variable, values in zip(cohort.variables, cohort.values[:most].T, strict=True):
        if not variable.left_out:
            title = f"{variable.label} ({variable.unit})" if variable.unit else variable.label
            columns.append((title, list(map(variable.show, values))))
    return pd.DataFrame(dict(columns))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
