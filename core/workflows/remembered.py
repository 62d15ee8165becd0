"""Choices kept for next time, such as a spec or a structure's aliases. Never a patient's data."""

from core.workflows.access import Person, require
from core.workflows.registry import reading, writing
from db import remembered


def get(person: Person, key: str) -> str | None:
    require(person, "view")
    with reading() as session:
        return remembered.get(session, key)


def put(person: Person, key: str, value: str) -> None:
    require(person, "model")
    with writing() as session:
        remembered.put(session, key, value)
