"""Where the registry holds an id, and which of those records belong to one person."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.surveillance.identity import cohort_facts, entry_facts, people_among
from core.workflows.cohorts import unpack_cohort
from core.workflows.registry import Session
from core.workflows.worklist.rows import to_entry
from db import cohorts, worklists
from db.tables.cohorts import CohortVersion
from db.tables.surveillance import Worklist


@dataclass(frozen=True)
class Place:
    """A patient's row in a cohort version, or their entry on a worklist."""

    label: str  # the cohort version's, or the worklist's name
    cohort: CohortVersion | None
    row: int  # in the cohort, or the entry's key

    @property
    def names(self) -> set[str]:
        """What a person may call it."""
        return {self.label, self.cohort.name} if self.cohort else {self.label}


def places_by_person(session: Session, key: int) -> list[list[Place]]:
    """Cohorts before worklists, and the newest of each first."""
    places, facts = [], []
    for cohort, row in cohorts.rows_of(session, key):
        places.append(Place(cohort.label, cohort, row))
        facts.append(cohort_facts(unpack_cohort(cohort), row))
    for worklist, entry in worklists.holding(session, key):
        places.append(Place(session.get_one(Worklist, worklist).name, None, entry))
        facts.append(entry_facts(to_entry(worklists.entries(session, worklist, key=entry)[0])))
    return [[places[index] for index in person] for person in people_among(facts)]


def in_words(places: Iterable[Place]) -> str:
    return ", ".join(f"{'cohort' if p.cohort else 'worklist'} {p.label}" for p in places)
