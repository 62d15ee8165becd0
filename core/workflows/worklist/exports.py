"""A worklist as a workbook, or as a list to print. Each export is logged."""

from core.reporting.clinic.worklist_exports import Snapshot, meeting_list, workbook
from core.workflows import audit
from core.workflows.access import Person
from core.workflows.worklist.review import review


def export_workbook(person: Person, name: str) -> bytes:
    return workbook(_snapshot(person, name))


def export_printout(person: Person, name: str) -> bytes:
    return meeting_list(_snapshot(person, name)).encode()


def _snapshot(person: Person, name: str) -> Snapshot:
    found = review(person, name)
    audit.record_alone(person, "exported worklist", name)
    policy = found.record.policy
    return Snapshot(name, policy.label, policy.policy, policy.simulated, found.today, found.rows)
