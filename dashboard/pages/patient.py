"""Look up one patient in clinic. Leaving the page forgets them."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.patient import Case, Lookup, form_models, look_up
from dashboard.panels.patient.form import show_form, topic
from dashboard.panels.patient.notices import mention_candidates, no_model
from dashboard.panels.patient.outlook import show_case
from dashboard.panels.patient.state import FOUND, WANTED, forget, visit
from dashboard.widgets import heading

_FIND, _FORM = "Find by id", "Blank form"


def render(person: Person) -> None:
    heading("Patient")
    state = st.session_state
    if "patient-way" not in state:
        forget()
    if wanted := state.pop(WANTED, None):
        forget()
        identifier, worklist = wanted
        state["patient-id"] = identifier
        state[FOUND] = identifier, look_up(person, identifier, worklist=worklist), None
    records = form_models(person)
    if not records:
        no_model(person)
        return
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    way = bar.segmented_control(
        "How to find the patient",
        [_FIND, _FORM],
        default=_FIND,
        required=True,
        key="patient-way",
        on_change=forget,
        label_visibility="collapsed",
    )
    if way == _FORM:
        show_form(person, records, bar)
        return
    identifier = bar.text_input(
        "Patient id",
        key="patient-id",
        placeholder="Patient id, then Enter",
        autocomplete="off",
        icon=":material/search:",
        label_visibility="collapsed",
        width=280,
    ).strip()
    if identifier:
        _show_lookup(person, identifier, bar)
        return
    forget()
    st.caption("Type the id of a patient on a worklist or in a cohort, or use the blank form.")
    if all(record.simulated for record in records):
        st.caption("To try it with a simulated patient, type DEMO-0001.")
        mention_candidates(person)


def _show_lookup(person: Person, identifier: str, bar: DeltaGenerator) -> None:
    """The look-up is kept while the id stays the same, so that it is logged once."""
    state = st.session_state
    if state.get(FOUND, ("",))[0] != identifier:
        forget()
        state[FOUND] = identifier, look_up(person, identifier), None
    found: Lookup = state[FOUND][1]
    if found.people:
        chosen = st.radio(
            "This id may belong to different people. Whose record do you want?",
            found.people,
            index=None,
            format_func=lambda places: f"The patient in {for_markdown(places)}",
            key=f"patient-who-{visit()}",
        )
        if chosen is None:
            return
        if state[FOUND][2] != chosen:
            state[FOUND] = identifier, look_up(person, identifier, chosen=chosen), chosen
        found = state[FOUND][1]
    who = f"{visit()}-{state[FOUND][2]}"
    if found.identifier is None:
        st.info(
            "No worklist or cohort has this id. Check its leading zeros, or use the blank form."
        )
    elif not found.cases:
        no_model(person, title="No approved model fits this patient")
    else:
        place = 0
        if len(found.cases) > 1:
            place = bar.segmented_control(
                "Risk of",
                range(len(found.cases)),
                default=0,
                required=True,
                format_func=lambda place: _topic(found.cases[place]),
                key=f"patient-case-{who}",
                label_visibility="collapsed",
            )
        show_case(person, found.cases[place], found.identifier, visit=f"{who}-{place}")


def _topic(case: Case) -> str:
    """No two of a patient's cases predict just the same things, so these differ."""
    return for_markdown(topic(case.record))
