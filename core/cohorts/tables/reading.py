"""The one reader of tables: CSV, TSV, xlsx, xls, ods and Parquet, told apart by their content."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from core.cohorts.tables import workbook_process
from core.cohorts.tables.cells import fold
from core.cohorts.tables.layout import MAX_COLUMNS, Row, check_size, find_table
from core.cohorts.tables.stacking import stack
from core.cohorts.tables.table import Cells, Table, header_key
from core.errors import InputError
from core.files import MAX_BYTES, File

FILE_TYPES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods", "parquet")

_SEPARATORS = "\t;|,"
_WORKBOOK_SECONDS = 120
_NOT_DATA = re.compile(r"diction|read ?me|codebook|codes|legend|notes|instruct|^key$|about|lookup")


def read_table(file: File, *, sheet: str = "") -> Table:
    """Without a `sheet`, a workbook gives its fullest one, with any that have the same header."""
    _check_bytes(file, len(file.data))
    if file.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(file, sheet)
    if file.data.startswith(b"PAR1"):
        return _read_parquet(file)
    return _read_text(file)


def _read_text(file: File) -> Table:
    check_size(file.name, max(file.data.count(b"\n"), file.data.count(b"\r")) - 100, 1)
    text = file.text().removeprefix("\ufeff") if file.data.strip() else ""
    if "\0" in text.rstrip("\0") or re.match(r"\s*(%PDF|<[?!a-z]|\{\s*\"|\[\s*\{)", text[:200]):
        raise InputError(f"{file.name} is not a table. Save it as CSV or as an Excel workbook.")
    stated = re.match(r'"?sep=(.)"?\r?\n', text)
    separator = stated[1] if stated and stated[1] in _SEPARATORS else _separator(text)
    rows = _text_rows(file.name, text.rstrip("\0\x1a"), separator)
    return find_table(file.name, islice(rows, 1 if stated else 0, None), separator=separator)


def _separator(text: str) -> str:
    """The one that cuts the most lines into the same number of cells."""
    lines = re.sub(r'"[^"]*"', "x", text[:500_000]).splitlines()[:200]

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0) + counts.total()

    return max(_SEPARATORS, key=agreeing)


def _text_rows(name: str, text: str, separator: str) -> Iterator[Row]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    read = width = 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num > read + 1 and any(
                _holds_rows(cell, separator, width) for cell in cells
            ):
                raise csv.Error
            read, width = reader.line_num, max(width, len(cells))
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"Line {read + 1} of {name} has a quotation mark that is never closed, or a cell too "
            "long to be data. Correct that line."
        ) from error


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines is really rows, swallowed after a stray quotation mark."""
    whole_rows = sum(line.count(separator) == width - 1 for line in cell.splitlines()[1:])
    unspaced = len(re.findall(re.escape(separator) + r"\S", cell))  # prose has a space there
    return width > 1 and (whole_rows >= 2 or unspaced >= width - 1)


def _read_workbook(file: File, wanted: str) -> Table:
    sheets = _sheets(file)
    if wanted:
        named = [name for name in sheets if fold(name) == fold(wanted)]
        if not named:
            raise InputError(
                f"{file.name} has no sheet '{wanted}'. Use one of: {', '.join(sheets)}."
            )
        return _sheet_table(file.name, sheets[named[0]])
    filled = {name: lines for name, lines in sheets.items() if lines}
    data = [name for name in filled if not _NOT_DATA.search(fold(name))] or list(filled)
    if not data:
        return _sheet_table(file.name, [])
    tables, errors = {}, []
    for name in data:
        try:
            tables[name] = _sheet_table(file.name, filled[name])
        except InputError as error:
            errors.append((len(filled[name]), error))
    fullest = max(tables.values(), key=lambda table: len(table) * len(table.cells), default=None)
    if fullest is None or any(rows > len(fullest) + 50 for rows, _ in errors):
        raise max(errors, key=lambda failure: failure[0])[1]
    header = set(map(header_key, fullest.columns))
    alike = [name for name in tables if set(map(header_key, tables[name].columns)) == header]
    table = fullest if len(alike) == 1 else stack([replace(tables[n], name=n) for n in alike])
    notes = table.notes
    if len(filled) > 1:
        others = ", ".join(name for name in filled if name not in alike)
        notes += (
            f"Read from {file.name}: sheet {', '.join(alike)}{others and f'; not {others}'}.",
        )
    return replace(table, name=file.name, notes=notes)


def _sheet_table(name: str, lines: list[bytes]) -> Table:
    return find_table(name, ((line, cells) for line, cells in map(json.loads, lines)))


def _sheets(file: File) -> dict[str, list[bytes]]:
    """Each visible sheet's rows, as lines of JSON."""
    try:
        if file.data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                _check_bytes(file, sum(member.file_size for member in archive.infolist()))
        command = [sys.executable, "-P", workbook_process.__file__]
        printed = subprocess.run(
            command, input=file.data, capture_output=True, check=True, timeout=_WORKBOOK_SECONDS
        ).stdout
    except (
        zipfile.BadZipFile,
        ValueError,
        NotImplementedError,
        subprocess.SubprocessError,
    ) as error:
        raise InputError(
            f"{file.name} cannot be opened as a workbook: it is damaged, has a password, or has "
            "cells far outside its table. Copy the table into a new workbook, or save it as CSV."
        ) from error
    sheets: dict[str, list[bytes]] = {}
    rows: list[bytes] = []
    for line in printed.splitlines():
        if line.startswith(b'"'):
            rows = sheets[json.loads(line)] = []
        else:
            rows.append(line)
    return sheets


def _read_parquet(file: File) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(io.BytesIO(file.data))
        about = parquet.metadata
        if about.num_columns > MAX_COLUMNS:
            raise InputError(
                f"{file.name} has over {MAX_COLUMNS:,} columns. Remove those not needed."
            )
        check_size(file.name, about.num_rows, about.num_columns)
        groups = range(about.num_row_groups)
        _check_bytes(file, sum(about.row_group(group).total_byte_size for group in groups))
        names = parquet.schema_arrow.names
        content = pq.ParquetFile(io.BytesIO(file.data), read_dictionary=names).read(
            use_threads=False
        )
        content.validate(full=True)
        cells = {}
        for name, column in zip(content.column_names, content.columns, strict=True):
            if name.startswith("__index_level_"):
                continue
            coded = column.dictionary_encode().combine_chunks()
            values = coded.dictionary
            if pa.types.is_float32(values.type):
                values = values.cast(pa.string()).cast(pa.float64())
            texts = [workbook_process.cell_text(value).strip() for value in values.to_pylist()]
            codes = coded.indices.cast(pa.int32()).fill_null(len(texts)).to_numpy()
            used = Cells([*texts, ""], codes).take(np.arange(len(codes)))
            cells[" ".join(name.split())] = used.rewrite(used.texts)
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        raise InputError(
            f"{file.name} is not a flat Parquet table. Write it again, or save it as CSV."
        ) from error
    if not cells or not content.num_rows:
        raise InputError(f"{file.name} has no rows. Add one row for each patient.")
    return Table(file.name, cells, np.arange(content.num_rows) + 1)


def _check_bytes(file: File, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{file.name} holds more than {MAX_BYTES >> 20} MB. Split it into smaller files."
        )
