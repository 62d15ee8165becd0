"""The structure names that this centre has settled, kept for the next file."""

from pydantic import TypeAdapter

from core.dose.aliases import Alias, learn
from core.dose.plan import Plan, Region
from core.workflows import audit, remembered
from core.workflows.access import Person
from core.workflows.registry import writing

_KEY = "structure aliases"


def list_aliases(person: Person) -> tuple[Alias, ...]:
    stored = remembered.get(person, _KEY)
    return TypeAdapter(tuple[Alias, ...]).validate_json(stored) if stored else ()


def remember_alias(person: Person, organ: str, region: Region, plan: Plan) -> None:
    with writing() as session:
        _store(person, learn(list_aliases(person), organ, region, plan))
        audit.record(session, person, "remembered structure", organ)


def forget_alias(person: Person, alias: Alias) -> None:
    with writing() as session:
        _store(person, tuple(kept for kept in list_aliases(person) if kept != alias))
        audit.record(session, person, "forgot structure", alias.organ)


def _store(person: Person, aliases: tuple[Alias, ...]) -> None:
    remembered.put(person, _KEY, TypeAdapter(tuple[Alias, ...]).dump_json(aliases).decode())
