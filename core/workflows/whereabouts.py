"""Where the registry holds an id, and which of those records belong to one person."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from core.surveillance.identity import Facts, cohort_facts, entry_facts, same_person
from core.workflows.cohorts import ids_of, unpack_cohort
from core.workflows.registry import Session
from core.workflows.worklist.rows import to_entry
from db import cohorts, worklists
from db.tables.cohorts import CohortVersion
from db.tables.surveillance import Worklist

_OTHERS_COMPARED = 8


@dataclass(frozen=True)
class Place:
    """A patient's row in a cohort version, or their entry on a worklist."""

    source: CohortVersion | Worklist
    row: int  # in the cohort, or the entry's key

    @property
    def cohort(self) -> CohortVersion | None:
        return self.source if isinstance(self.source, CohortVersion) else None

    @property
    def label(self) -> str:
        return self.cohort.label if self.cohort else self.source.name

    @property
    def names(self) -> set[str]:
        """What a person may call it."""
        return {self.label, self.source.name}


def places_by_person(session: Session, key: int) -> list[list[Place]]:
    """Cohorts before worklists, and the newest of each first."""
    places = [Place(cohort, row) for cohort, row in cohorts.rows_of(session, key)]
    for worklist, entry in worklists.holding(session, key):
        places.append(Place(session.get_one(Worklist, worklist), entry))
    facts = {place: _facts(session, place) for place in places}

    def is_same(ours: Place, theirs: Place) -> bool:
        return same_person(facts[ours], facts[theirs], others=_others(session, ours, theirs))

    people: list[list[Place]] = []
    for place in places:
        alike = [person for person in people if any(is_same(place, other) for other in person)]
        joined = sorted([place, *(other for person in alike for other in person)], key=places.index)
        people = [*(person for person in people if person not in alike), joined]
    return sorted(people, key=lambda person: places.index(person[0]))


def in_words(places: Iterable[Place]) -> str:
    return ", ".join(f"{'cohort' if p.cohort else 'worklist'} {p.label}" for p in places)


def _facts(session: Session, place: Place) -> Facts:
    if place.cohort:
        return cohort_facts(unpack_cohort(place.cohort), place.row)
    return entry_facts(to_entry(worklists.entries(session, place.source.id, key=place.row)[0]))


def _others(session: Session, ours: Place, theirs: Place) -> Iterator[tuple[Facts, Facts]]:
    """Both records of a few other ids that the two sources share. Nothing is read until asked."""
    here, there = _rows_by_id(session, ours), _rows_by_id(session, theirs)
    shared = (name for name, row in here.items() if name in there and row != ours.row)
    for name in islice(shared, _OTHERS_COMPARED):
        yield (
            _facts(session, Place(ours.source, here[name])),
            _facts(session, Place(theirs.source, there[name])),
        )


def _rows_by_id(session: Session, place: Place) -> dict[str, int]:
    if place.cohort:
        return {name: row for row, name in enumerate(ids_of(session, place.cohort))}
    return worklists.entry_keys(session, place.source.id)
