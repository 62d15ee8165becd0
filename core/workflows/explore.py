"""Exploring a cohort: choosing patients by filters, listing them, and saving them as a cohort."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.arrays import Bools, Ints
from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Outcome
from core.cohorts.report import ImportReport
from core.errors import InputError
from core.evaluation.characteristics import (
    SMALLEST_GROUP,
    Characteristic,
    Filter,
    characteristics,
    outcome_key,
)
from core.workflows import audit, cohorts, labels
from core.workflows.access import Person, may, require
from core.workflows.cohorts import CohortRecord

MOST_GROUPS = 12
PAGE_ROWS = 100

_NO_ONE = "No patient passes these filters. Widen or remove one."
_FILTERED_OUT = "outside the filters"


@dataclass(frozen=True)
class Selection:
    """The patients who pass the filters. Columns are cut down to them only when asked for."""

    record: CohortRecord
    cohort: Cohort  # the whole of it
    described: dict[str, Characteristic]
    rows: Ints
    smallest_group: int  # that this person may see a summary of

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def outcome_keys(self) -> list[str]:
        return [outcome_key(name) for name in self.cohort.outcomes]

    def column(self, key: str) -> Characteristic:
        whole = self.described[key]
        return whole if len(self) == len(self.cohort) else whole.take(self.rows)

    def outcome(self, name: str) -> Outcome:
        return self.cohort.outcomes[name].take(self.rows)

    def groups(self, key: str | None, *, bands: int = 2, unknown: bool = False) -> dict[str, Bools]:
        """The rarest of many levels are pooled. A group too small to be shown is left out."""
        if key is None:
            return {"All patients": np.ones(len(self), bool)}
        groups = self.column(key).groups(bands=bands, unknown=unknown)
        if len(groups) > MOST_GROUPS:
            rare = sorted(groups, key=lambda label: -groups[label].sum())[MOST_GROUPS - 1 :]
            groups[f"{len(rare)} others"] = np.any([groups.pop(label) for label in rare], axis=0)
        return {label: rows for label, rows in groups.items() if rows.sum() >= self.smallest_group}


@dataclass(frozen=True)
class PatientPage:
    frame: pd.DataFrame
    first: int  # its first row's place among those that match, from 0
    matching: int

    @property
    def pages(self) -> int:
        return math.ceil(self.matching / PAGE_ROWS)


def select(person: Person, name: str, filters: Sequence[Filter] = ()) -> Selection:
    """For a viewer, filters may not narrow a cohort until its summaries are patients' rows."""
    record = cohorts.cohort_record(person, name)
    cohort = cohorts.load_cohort(person, record.label)
    described = characteristics(cohort)
    rows = _passing(described, filters, len(cohort))
    smallest = 1 if may_see_rows(person) else SMALLEST_GROUP
    if 0 < len(rows) < smallest:
        raise InputError(
            f"Fewer than {smallest} patients are chosen, so a summary would show their records. "
            "Widen the filters, or ask a clinician or a modeller."
        )
    if filters and not len(rows):
        raise InputError(_NO_ONE)
    return Selection(record, cohort, described, rows, smallest)


def may_see_rows(person: Person) -> bool:
    return may(person, "clinic", "model")


def selection_report(person: Person, selection: Selection) -> ImportReport:
    """The import's report, with those outside the filters counted as set aside."""
    report = cohorts.load_report(person, selection.record.label)
    return report.take(selection.rows, reason=_FILTERED_OUT)


def list_patients(
    person: Person,
    name: str,
    filters: Sequence[Filter],
    keys: Sequence[str],
    *,
    search: str = "",
    order_by: str | None = None,
    descending: bool = False,
    page: int = 1,
) -> PatientPage:
    """One page of the patients whose id contains `search`. The look is logged."""
    stored = cohorts.load_patients(person, name)
    described = characteristics(stored.cohort)
    rows = _passing(described, filters, len(stored.ids))
    if wanted := search.strip().casefold():
        rows = rows[[wanted in stored.ids[row].casefold() for row in rows]]
    if order_by is not None:
        values = described[order_by].values[rows]
        rows = rows[np.argsort(-values if descending else values, kind="stable")]
    first = PAGE_ROWS * max(0, min(page - 1, (len(rows) - 1) // PAGE_ROWS))
    shown = rows[first : first + PAGE_ROWS]
    columns: dict[str, object] = {"Id": [stored.ids[row] for row in shown]}
    for one in (described[key].take(shown) for key in keys):
        title = f"{one.title} [{one.variable.name}]" if one.title in columns else one.title
        columns[title] = one.values if one.is_number else list(map(one.show, one.values))
    audit.record_alone(person, "listed patients", stored.record.label)
    return PatientPage(pd.DataFrame(columns), first, len(rows))


def save_selection(
    person: Person, name: str, filters: Sequence[Filter], new_name: str
) -> CohortRecord:
    """Store the patients who pass the filters as a cohort of their own."""
    require(person, "model")
    new_name = labels.checked_name(new_name)
    if any(record.name == new_name for record in cohorts.list_cohorts(person)):
        raise InputError(f'There is already a cohort named "{new_name}". Choose another name.')
    source = cohorts.cohort_record(person, name)
    built = cohorts.load_built(person, source.label)
    rows = _passing(characteristics(built.cohort), filters, len(built.ids))
    if not len(rows):
        raise InputError(_NO_ONE)
    subset = replace(
        built,
        cohort=_without_empty_sites(built.cohort.take(rows)),
        ids=[built.ids[row] for row in rows],
        report=built.report.take(rows, reason=f"{_FILTERED_OUT} on {source.label}"),
    )
    return cohorts.store_cohort(person, new_name, subset)


def _passing(
    described: dict[str, Characteristic], filters: Sequence[Filter], patients: int
) -> Ints:
    kept = np.ones(patients, bool)
    for one in filters:
        if one.key not in described:
            raise InputError(f'This cohort has no column "{one.key}". Remove that filter.')
        kept &= one.keeps(described[one.key].values)
    return np.flatnonzero(kept)


def _without_empty_sites(cohort: Cohort) -> Cohort:
    present = np.unique(cohort.site[cohort.site >= 0])
    return replace(
        cohort,
        site_names=tuple(cohort.site_names[code] for code in present),
        site=np.where(cohort.site < 0, -1, np.searchsorted(present, cohort.site)),
    )
