"""Who is acting, and what their role allows."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from core.errors import NotAllowedError

Permission = Literal["view", "clinic", "model", "own"]


class Role(StrEnum):
    VIEWER = "viewer"
    CLINICIAN = "clinician"
    MODELLER = "modeller"
    OWNER = "owner"


@dataclass(frozen=True)
class Person:
    name: str
    role: Role


COMMAND_LINE = Person("command line", Role.OWNER)

_ROLES: dict[Permission, tuple[Role, ...]] = {
    "view": tuple(Role),  # read summaries, results and reports
    "clinic": (Role.CLINICIAN, Role.OWNER),  # look up patients and keep worklists
    "model": (Role.MODELLER, Role.OWNER),  # import, train, validate and export
    "own": (Role.OWNER,),  # approve, erase, back up and manage users
}


def may(person: Person, *permissions: Permission) -> bool:
    """Whether the person has any one of the permissions."""
    return any(person.role in _ROLES[permission] for permission in permissions)


def require(person: Person, *permissions: Permission) -> None:
    if not may(person, *permissions):
        roles = [role for role in Role if any(role in _ROLES[p] for p in permissions)]
        raise NotAllowedError(
            f"This needs the role of {' or '.join(roles)}, and yours is {person.role}. "
            "Ask the owner to do it, or to give you that role."
        )
