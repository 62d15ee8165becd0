"""A death recorded on one worklist stops recall on the others."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from core.surveillance.differences import differences
from core.surveillance.entry import Entry, Status
from core.surveillance.identity import dates_agree
from core.workflows.access import Person
from core.workflows.registry import Session
from core.workflows.worklist.rows import history_rows, to_entry, to_row
from db import worklists
from db.tables.base import now


def share_deaths(session: Session, person: Person, ids: Collection[str]) -> None:
    """For patients who have just died or joined."""
    rows = [r for r in worklists.sharing_a_status(session, Status.DIED) if r["patient_id"] in ids]
    dead = defaultdict(list)
    for row in rows:
        if row["status"] == Status.DIED:
            dead[row["patient_id"]].append(to_entry(row))
    for row in rows:
        before = to_entry(row)
        same = next((e for e in dead[before.patient_id] if _is_same(e, before)), None)
        if same and before.status != Status.DIED:
            after = replace(before, status=Status.DIED, died_on=same.died_on)
            key, version = row["id"], row["version"] + 1
            worklists.update_entries(session, [to_row(after, id=key, version=version)])
            found = differences(before, after)
            worklists.add_changes(
                session,
                history_rows(
                    found, person, "another worklist", now(), entry_id=key, version=version
                ),
            )


def _is_same(dead: Entry, other: Entry) -> bool:
    """Two lists may use one id for different people, or follow two treatments of one person."""
    return dead.born == other.born if dead.born and other.born else dates_agree(dead, other)
