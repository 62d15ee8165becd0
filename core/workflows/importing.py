"""Importing a centre's files as a cohort, with a preview first if wanted."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from core.cohorts.build import Built, build_cohort
from core.cohorts.proposal.completion import match_columns
from core.cohorts.spec import Spec, parse_spec
from core.cohorts.tables.reading import read_table
from core.cohorts.tables.stacking import stack
from core.cohorts.tables.table import Table, header_key
from core.errors import InputError
from core.files import File
from core.workflows import labels, remembered
from core.workflows.access import Person, require
from core.workflows.cohorts import CohortRecord, store_cohort
from core.workflows.dose import Attached, attach_dvhs
from core.workflows.registry import writing

_LATEST_HEADERS = "spec/latest headers"


@dataclass(frozen=True)
class Imported:
    record: CohortRecord
    built: Built
    dose_notes: list[str]


def import_cohort(
    person: Person,
    files: Sequence[File],
    name: str,
    *,
    spec: Spec | None = None,
    dvh: Sequence[File] = (),
) -> Imported:
    labels.checked_name(name)
    table = read_files(person, files, sheet=spec.sheet if spec else "")
    attached = preview(person, table, spec, dvh=dvh)
    return Imported(store_cohort(person, name, attached.built), attached.built, attached.notes)


def read_files(person: Person, files: Sequence[File], *, sheet: str = "") -> Table:
    require(person, "model")
    if not files:
        raise InputError("There is no file to import. Give a CSV file or a workbook.")
    return stack([read_table(file, sheet=sheet) for file in files])


def preview(
    person: Person, table: Table, spec: Spec | None, *, dvh: Sequence[File] = ()
) -> Attached:
    """The cohort as it would be stored. Nothing is written."""
    require(person, "model")
    return attach_dvhs(person, build_cohort([table], spec), dvh)


def store_previewed(
    person: Person, name: str, built: Built, table: Table, choices: Spec
) -> CohortRecord:
    """Only the person's `choices` are remembered. The rest depends on the next file's values."""
    with writing():
        record = store_cohort(person, name, built)
        remembered.put(person, _choices_key(_headers(table)), choices.to_toml())
        remembered.put(person, _LATEST_HEADERS, "\n".join(_headers(table)))
    return record


def remembered_choices(person: Person, table: Table) -> Spec | None:
    """Those made for a file with these columns, or for the last file if it had nearly the same."""
    require(person, "model")
    own = _headers(table)
    text = remembered.get(person, _choices_key(own))
    if text is None:
        headers = set((remembered.get(person, _LATEST_HEADERS) or "").split("\n"))
        alike = len(headers & own) >= 0.8 * len(headers | own)
        text = remembered.get(person, _choices_key(headers)) if alike else None
    if not text:
        return None
    choices = parse_spec(text)
    present = {name: column for name, column in choices.columns.items() if table.find(name)}
    try:
        return match_columns(choices.but(columns=present), table)
    except InputError:
        return None


def _headers(table: Table) -> set[str]:
    return set(map(header_key, table.columns))


def _choices_key(headers: set[str]) -> str:
    return f"spec/{hashlib.sha256(repr(sorted(headers)).encode()).hexdigest()[:32]}"
