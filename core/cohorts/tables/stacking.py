"""Several files, or sheets, as one table."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from core.cohorts.tables.cells import EITHER_WAY, decimal_of, parse_number
from core.cohorts.tables.dates import looks_like_date, parse_date, to_date
from core.cohorts.tables.layout import check_size
from core.cohorts.tables.table import Cells, Table, header_key
from core.cohorts.tables.workbook_process import cell_text

FILE_COLUMN = "source file"


def stack(tables: Sequence[Table]) -> Table:
    """Columns are matched by name. `FILE_COLUMN` is added, to serve as the site."""
    if len(tables) == 1:
        return tables[0]
    names: dict[str, str] = {}
    for table in tables:
        for column in table.columns:
            names.setdefault(
                header_key(column) if table.find(header_key(column)) else column, column
            )
    check_size("The files together", sum(map(len, tables)), len(names))
    cells = {name: _joined([_settled(table, name) for table in tables]) for name in names.values()}
    files = _distinct([table.name for table in tables])
    origins = [
        table.origin.rewrite(f"{file}, {sheet}" for sheet in table.origin.texts)
        if table.origin
        else _constant(file, len(table))
        for file, table in zip(files, tables, strict=True)
    ]
    sites = _distinct([_stem(table.name) for table in tables])
    cells[FILE_COLUMN] = _joined(
        [_constant(site, len(table)) for site, table in zip(sites, tables, strict=True)]
    )
    starts = np.cumsum([0, *map(len, tables)]).tolist()
    return Table(
        name=", ".join(files),
        cells=cells,
        lines=np.concatenate([table.lines for table in tables]),
        overlong=frozenset(
            s + row for s, t in zip(starts, tables, strict=False) for row in t.overlong
        ),
        notes=tuple(note for table in tables for note in table.notes),
        origin=_joined(origins),
    )


def _settled(table: Table, name: str) -> Cells:
    """The column with its numbers and dates written so as not to depend on its file's dialect."""
    found = table.find(name)
    if found is None:
        return _constant("", len(table))
    cells = table.cells[found]
    if EITHER_WAY.search("\n".join(cells.texts)):
        decimal = decimal_of(cells.texts, table.decimal)
        numbers = [
            EITHER_WAY.fullmatch(text) and parse_number(text, decimal) for text in cells.texts
        ]
        pairs = zip(numbers, cells.texts, strict=True)
        return cells.rewrite(cell_text(number.value) if number else text for number, text in pairs)
    if any(map(looks_like_date, cells.texts[:20])) and (order := table.order_of(found)):
        days = [parse_date(text, order) if looks_like_date(text) else None for text in cells.texts]
        dated = zip(days, cells.texts, strict=True)
        return cells.rewrite(text if day is None else str(to_date(day)) for day, text in dated)
    return cells


def _joined(parts: Sequence[Cells]) -> Cells:
    starts = np.cumsum([0, *(len(part.texts) for part in parts)]).tolist()
    texts = [text for part in parts for text in part.texts]
    codes = np.concatenate([part.codes + start for part, start in zip(parts, starts, strict=False)])
    return Cells(texts, codes).rewrite(texts)


def _constant(text: str, rows: int) -> Cells:
    return Cells([text], np.zeros(rows, np.int32))


def _stem(name: str) -> str:
    path = PurePath(name)
    return path.stem if path.suffix[1:].isalpha() else name


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({i + 1})" if names.count(name) > 1 else name for i, name in enumerate(names)]
