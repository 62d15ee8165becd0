"""Prints a workbook's visible sheets as JSON. `reading` runs this as a process of its own,
because a damaged or sparse workbook can make the library ask for any amount of memory and abort.
"""

import contextlib
import io
import json
import sys
from datetime import datetime

MAX_MEMORY_BYTES = 2 * 2**30


def main() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has the limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            print(json.dumps(sheet.name))
            rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for line, row in enumerate(rows, 1):
                if row.count("") < len(row):
                    print(json.dumps([line, [cell_text(cell) for cell in row]]))


def cell_text(cell: object) -> str:
    """A typed cell as text that can be read in only one way."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e18:
            return str(int(cell))
        text = repr(cell)
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # not thousands
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


if __name__ == "__main__":
    main()
