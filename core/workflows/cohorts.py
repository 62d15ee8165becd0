"""Storing, listing, loading and deleting cohort versions."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core import archive
from core.cohorts.cohort import Cohort
from core.errors import InputError
from core.workflows import audit, labels
from core.workflows.access import Person, require
from core.workflows.cache import StampCache
from core.workflows.cohort_records import CohortRecord as CohortRecord
from core.workflows.cohort_records import VariableSummary, statistics_of, summary_of
from core.workflows.registry import Session, reading, writing
from db import cohorts, patients, remembered, versions
from db.tables.cohorts import CohortVersion

if TYPE_CHECKING:
    from core.cohorts.build import Built
    from core.cohorts.report import ImportReport


@dataclass(frozen=True)
class Patients:
    """A cohort and its ids, read at one moment so that their rows agree."""

    record: CohortRecord
    cohort: Cohort
    ids: list[str]


@dataclass(frozen=True)
class Found:
    """One patient's row in one cohort version."""

    cohort: CohortRecord
    row: int
    id: str
    patient: int  # the surrogate key
    alone: Cohort  # the cohort cut down to this row


_contents: StampCache[Cohort] = StampCache(6)
_ids: StampCache[list[str]] = StampCache(6)


def store_cohort(person: Person, name: str, built: "Built") -> CohortRecord:
    """Add the next version of the cohort with this name."""
    require(person, "model")
    name = labels.checked_name(name)
    if len(built.ids) != len(built.cohort):
        raise ValueError(f"{len(built.ids)} ids for {len(built.cohort)} patients")
    columns = pack(built.cohort, built.report)
    with writing() as session:
        row = CohortVersion(
            name=name,
            version=remembered.next_version(session, "cohort", name),
            created_by=person.name,
            simulated=built.cohort.simulated,
            spec=built.spec.to_toml(),
            **columns,
        )
        session.add(row)
        session.flush()
        cohorts.add_members(session, row.id, _identifiers(built, row.label))
        audit.record(session, person, "imported cohort", row.label)
        return CohortRecord.of(row)


def list_cohorts(person: Person, *, all_versions: bool = False) -> list[CohortRecord]:
    """Newest first."""
    require(person, "view")
    with reading() as session:
        rows = versions.newest_first(session, CohortVersion)
        latest = {row.name: row for row in reversed(rows)}
        return [CohortRecord.of(row) for row in rows if all_versions or latest[row.name] is row]


def cohort_record(person: Person, name: str) -> CohortRecord:
    require(person, "view")
    with reading() as session:
        return CohortRecord.of(cohort_row(session, name))


def cohort_statistics(person: Person, name: str) -> list[VariableSummary]:
    require(person, "view")
    with reading() as session:
        return [VariableSummary(**v) for v in cohort_row(session, name).statistics["variables"]]


def load_cohort(person: Person, name: str) -> Cohort:
    """It holds no ids. A viewer is shown only what is computed from it."""
    require(person, "view")
    with reading() as session:
        return unpack_cohort(cohort_row(session, name))


def load_report(person: Person, name: str) -> "ImportReport":
    require(person, "view")
    with reading() as session:
        return unpack_report(cohort_row(session, name))


def cohort_ids(person: Person, name: str) -> list[str]:
    require(person, "clinic", "model")
    with reading() as session:
        return ids_of(session, cohort_row(session, name))


def load_patients(person: Person, name: str) -> Patients:
    require(person, "clinic", "model")
    with reading() as session:
        row = cohort_row(session, name)
        return Patients(CohortRecord.of(row), unpack_cohort(row), ids_of(session, row))


def load_built(person: Person, name: str) -> "Built":
    """All that was stored, for making another cohort from this one."""
    from core.cohorts.build import Built
    from core.cohorts.spec import parse_spec

    require(person, "model")
    with reading() as session:
        row = cohort_row(session, name)
        ids = ids_of(session, row)
        return Built(unpack_cohort(row), ids, parse_spec(row.spec), unpack_report(row))


def find_patient(
    person: Person, identifier: str, *, among: Collection[str] | None = None
) -> list[Found]:
    """The id in the latest version of each cohort, or of those `among`, newest first. Logged."""
    require(person, "clinic")
    identifier = identifier.strip()
    current = {record.key: record for record in list_cohorts(person)}
    with reading() as session:
        key = patients.key_of(session, identifier)
        if key is None:
            return []
        found = [
            Found(current[version.id], row, identifier, key, _only(unpack_cohort(version), row))
            for version, row in cohorts.rows_of(session, key)
            if version.id in current and (among is None or version.label in among)
        ]
    if found:
        subject = ", ".join(place.cohort.label for place in found)
        audit.record_alone(person, "looked up patient", subject, patient=key)
    return found


def delete_cohort(person: Person, name: str) -> CohortRecord:
    """Delete one version, and the ids that nothing else refers to."""
    require(person, "model")
    with writing() as session:
        row = cohort_row(session, name)
        refuse_if_needed(row.label, versions.dependants(session, row))
        record = CohortRecord.of(row)
        session.delete(row)
        session.flush()
        patients.remove_unused(session)
        audit.record(session, person, "deleted cohort", record.label)
    return record


def cohort_row(session: Session, label: str) -> CohortVersion:
    if row := versions.find(session, CohortVersion, *labels.split_label(label)):
        return row
    known = (row.label for row in versions.newest_first(session, CohortVersion))
    raise labels.unknown("cohort", label, known, "Import one first.")


def pack(cohort: Cohort, report: "ImportReport") -> dict[str, Any]:
    """The columns that depend on which patients there are."""
    return {
        "summary": summary_of(cohort),
        "statistics": statistics_of(cohort),
        "report": archive.dump(report),
        "content": archive.dump(cohort),
    }


def unpack_cohort(row: CohortVersion) -> Cohort:
    return _contents.get(row.stamp, lambda: archive.load(Cohort, row.content))


def unpack_report(row: CohortVersion) -> "ImportReport":
    from core.cohorts.report import ImportReport

    return archive.load(ImportReport, row.report)


def refuse_if_needed(label: str, dependants: dict[str, int]) -> None:
    if dependants:
        listed = ", ".join(f"{kind.replace('_', ' ')} ({n})" for kind, n in dependants.items())
        raise InputError(f"{label} cannot be deleted while these depend on it: {listed}.")


def _identifiers(built: "Built", label: str) -> list[str]:
    """Ids are shared between cohorts, so a row number standing in for one gets a label."""
    numbered = re.compile(r"[^@]*\brow \d+" if built.cohort.id_column else r"\d+")
    prefix = f"{label} " if built.cohort.id_column else f"{label} row "
    return [prefix + text if numbered.fullmatch(text) else text for text in built.ids]


def ids_of(session: Session, row: CohortVersion) -> list[str]:
    return _ids.get(row.stamp, lambda: cohorts.identifiers(session, row.id))


def _only(cohort: Cohort, row: int) -> Cohort:
    return cohort.take(np.array([row]))
