"""What the shell knows about this browser tab before any page runs."""

from dataclasses import dataclass

import streamlit as st

from core.workflows.access import Person


@dataclass(frozen=True)
class Compute:
    """Where the runs started from this dashboard do their work."""

    jobs: int | None = None
    scheduler: str | None = None


def begin(person: Person, compute: Compute) -> None:
    st.session_state["session-person"], st.session_state["session-compute"] = person, compute


def current_person() -> Person:
    person: Person = st.session_state["session-person"]
    return person


def current_compute() -> Compute:
    compute: Compute = st.session_state["session-compute"]
    return compute
