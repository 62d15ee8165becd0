"""Read new patients in the terms of a model's inputs, just as its cohort was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats
from core.cohorts.derived import RULES
from core.cohorts.inputs import Inputs
from core.cohorts.proposal.names import ID, says
from core.cohorts.sources import Reading
from core.cohorts.tables.table import Table
from core.cohorts.values import Fault, Read, read_cells, read_dates
from core.cohorts.variable import Variable
from core.errors import InputError

IMPOSSIBLE_RESULT = Fault("impossible", "its dates are impossible together")


@dataclass(frozen=True)
class Finding:
    """Rows whose cell in `column` has the same fault."""

    column: str
    fault: Fault
    rows: list[int]


@dataclass(frozen=True)
class Values:
    values: Floats
    findings: list[Finding] = field(default_factory=list)


def read_inputs(table: Table, variables: Sequence[Variable], id_column: str | None) -> Inputs:
    """Variables that come from a DVH are left unknown, for `fill_dose`."""
    wanted = [variable for variable in variables if variable.dose is None]
    absent = [variable for variable in wanted if not supplies(table, variable)]
    if absent and len(absent) == len(variables):
        raise InputError(
            f"{table.name} has none of the columns that the model needs. Name them as the "
            f"cohort's file did: {_needs(absent)}."
        )
    values = np.full((len(table), len(variables)), np.nan)
    general = [f"The file has no column for {_needs(absent)}"] if absent else []
    used = {_own_column(table, variable) for variable in wanted}
    general += [
        f"Two columns are named {name}, and the first was read"
        for name in table.repeated
        if name in used
    ]
    notes = {row: list(general) for row in range(len(table))} if general else {}
    for place, variable in enumerate(variables):
        if variable.dose is None:
            read = read_variable(table, variable)
            values[:, place] = read.values
            _add_notes(notes, table, read.findings)
    shifted = "The row has more cells than the header, so its values may be in the wrong columns"
    return Inputs(_ids(table, id_column), values, notes, dict.fromkeys(table.overlong, shifted))


def supplies(table: Table, variable: Variable) -> bool:
    """Whether the table has the variable's own column, or all that it is worked out from."""
    return bool(_own_column(table, variable) or _parts(table, variable))


def read_variable(table: Table, variable: Variable) -> Values:
    source = variable.source
    read = Values(np.full(len(table), np.nan))
    if own := _own_column(table, variable):
        read = read_column(
            table, own, variable, Reading() if source.derivation else source.reading()
        )
    if not (columns := _parts(table, variable)):
        return read
    rule = RULES[source.derivation]
    parts = [
        read_column(table, column, part, source.reading(place))
        for place, (column, part) in enumerate(zip(columns, rule.parts, strict=True))
    ]
    worked_out = rule.combine([part.values for part in parts])
    if variable.levels:
        worked_out[~np.isin(worked_out, [level.code for level in variable.levels])] = np.nan
    needed = np.isnan(read.values)
    impossible = needed & np.isnan(worked_out) & ~np.isnan(sum(part.values for part in parts))
    findings = read.findings + [finding for part in parts for finding in part.findings]
    if impossible.any():
        findings.append(
            Finding(variable.name, IMPOSSIBLE_RESULT, np.flatnonzero(impossible).tolist())
        )
    return Values(np.where(needed, worked_out, read.values), findings)


def read_column(table: Table, column: str, variable: Variable | None, reading: Reading) -> Values:
    """With no variable, it is read as dates. A file in another dialect is read in its own."""
    cells = table.cells[column]
    if variable is None:
        # The cohort's order holds, unless this file shows one that the cohort's file did not.
        shown = table.order_of(column)
        read = read_dates(
            cells, shown if shown not in ("", reading.file_date_order) else reading.date_order
        )
    else:
        as_imported = table.decimal in ("", reading.file_decimal)
        read = read_cells(
            cells, variable, reading, reading.decimal if as_imported else table.decimal
        )
    return Values(read.values, findings_of(table, column, read))


def findings_of(table: Table, column: str, read: Read) -> list[Finding]:
    codes = table.cells[column].codes
    places: dict[Fault, list[int]] = {}
    for place, fault in read.faults.items():
        places.setdefault(fault, []).append(place)
    return [
        Finding(column, fault, np.flatnonzero(np.isin(codes, texts)).tolist())
        for fault, texts in places.items()
    ]


def _own_column(table: Table, variable: Variable) -> str | None:
    source = variable.source
    names = (variable.name,) if source.derivation else (*source.columns[:1], variable.name)
    return next(filter(None, map(table.find, names)), None)


def _parts(table: Table, variable: Variable) -> list[str]:
    rule = RULES.get(variable.source.derivation)
    found = [column for column in map(table.find, variable.source.columns) if column]
    complete = rule and len(found) == len(variable.source.columns) == len(rule.parts)
    return found if complete else []


def _needs(variables: Sequence[Variable]) -> str:
    names = [
        f"{v.name} (or {' and '.join(v.source.columns)})" if v.source.derivation else v.name
        for v in variables[:20]
    ]
    return ", ".join(names) + (f" and {len(variables) - 20} more" if len(variables) > 20 else "")


def _add_notes(notes: dict[int, list[str]], table: Table, findings: Sequence[Finding]) -> None:
    for finding in findings:
        fault, cells = finding.fault, table.cells.get(finding.column)
        written: dict[str, str] = {}
        for row in finding.rows:
            text = f" '{cells.texts[cells.codes[row]][:40]}'" if cells else ""
            if text not in written:
                shown = "".join(letter if letter.isprintable() else " " for letter in text)
                action = fault.action[0].lower() + fault.action[1:]
                written[text] = f"{finding.column}{shown}: {fault.what}, so {action}"
            if written[text] not in notes.setdefault(row, []):
                notes[row].append(written[text])


def _ids(table: Table, id_column: str | None) -> list[str]:
    """Where neither the cohort nor this file has an id column, the row's number serves."""
    found = table.find(id_column or "id") or next((c for c in table.columns if says(ID, c)), None)
    if found:
        return table.column(found)
    if id_column and len(table) > 1:
        table.require(id_column)
    return [f"row {line}" for line in table.lines.tolist()]
