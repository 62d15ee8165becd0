"""Write tables for a spreadsheet to open, with text kept as text."""

import io
from collections.abc import Mapping

import pandas as pd

from core.text import for_spreadsheet


def to_csv(table: pd.DataFrame) -> str:
    texts = table.select_dtypes(exclude=["number", "bool", "datetime"]).columns
    safe = table.copy()
    for name in texts:
        safe[name] = safe[name].map(_literal)
    return str(safe.rename(columns=_literal).to_csv(index=False, lineterminator="\n"))


def to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Text goes into string cells, so formulae do not run and ids keep their leading zeros."""
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        for name, table in sheets.items():
            sheet = writer.book.add_worksheet(name)
            # Without this, text of the form {=...} is written as an array formula.
            sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else 0)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit()
    return buffer.getvalue()


def _literal(cell: object) -> object:
    return for_spreadsheet(cell) if isinstance(cell, str) else cell
