"""Who is at this browser tab."""

import streamlit as st

from core.workflows.access import Person

PERSON = "person"


def current_person() -> Person:
    """The shell puts the person here, from the sign-in, before any page runs."""
    person: Person = st.session_state[PERSON]
    return person
