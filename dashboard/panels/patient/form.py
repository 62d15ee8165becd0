"""A blank form with one model's inputs. The form and its result are never on show together."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.cohorts.outcome import FAMILY
from core.cohorts.variable import Variable
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.models import ModelRecord, load_model
from core.workflows.patient import form_case
from dashboard.navigation import link
from dashboard.panels.patient.notices import mention_candidates
from dashboard.panels.patient.outlook import show_case
from dashboard.panels.patient.state import ANSWERS, SCORED, forget, visit
from dashboard.widgets import simulated_badge

_UNKNOWN = "Unknown"
_COLUMNS = 4
_MOST_INPUTS = 120


def show_form(person: Person, records: Sequence[ModelRecord], bar: DeltaGenerator) -> None:
    real = [record for record in records if not record.simulated]
    offered, record = real or records, (real or records)[0]
    if len(offered) > 1:
        record = bar.selectbox(
            "Risk of",
            offered,
            format_func=lambda record: f"{topic(record)} · {record.cohort or record.label}",
            key="patient-topic",
            on_change=forget,
            label_visibility="collapsed",
            width=420,
        )
    state = st.session_state
    if state.get(SCORED) == record.label:
        bar.button("Change the answers", on_click=state.pop, args=(SCORED,), icon=":material/edit:")
        bar.button("Next patient", on_click=forget, icon=":material/person_add:")
        show_case(person, form_case(person, record.label, state[ANSWERS]), "", visit=visit())
        return
    if record.simulated:
        with bar:
            simulated_badge(True)
        mention_candidates(person)
        st.caption("This form uses the demo's model, so enter a made-up patient only.")
    _ask(person, record)


def topic(record: ModelRecord) -> str:
    labels = [endpoint.label for endpoint in record.endpoints]
    is_family = {endpoint.kind for endpoint in record.endpoints} == set(FAMILY)
    return "Recurrence and survival" if is_family else "; ".join(labels).capitalize()


def _ask(person: Person, record: ModelRecord) -> None:
    inputs = load_model(person, record.label).inputs
    if any(variable.dose for variable in inputs):
        link("plan", "This model uses dose figures. Plan check reads them from a DVH file.")
    if len(inputs) > _MOST_INPUTS:
        link("surveillance", f"{len(inputs)} inputs are too many to type. Score a file instead.")
        return
    names = {variable.name for variable in inputs}
    asked = [v for v in inputs if not (v.source.derivation and names >= set(v.source.columns))]
    earlier, answers = st.session_state.get(ANSWERS, {}), {}
    with st.form(f"patient-form-{visit()}", border=False, enter_to_submit=False):
        for start in range(0, len(asked), _COLUMNS):
            row = st.columns(_COLUMNS, vertical_alignment="bottom")
            for place, variable in zip(row, asked[start:], strict=False):
                with place:
                    answers[variable.name] = _answer(variable, earlier.get(variable.name))
        if st.form_submit_button("Show the risk", type="primary"):
            st.session_state.update({ANSWERS: answers, SCORED: record.label})
            st.rerun()


def _answer(variable: Variable, earlier: str | float | None) -> str | float | None:
    label = for_markdown(f"{variable.label} ({variable.unit})" if variable.unit else variable.label)
    key = f"patient-input-{visit()}-{variable.name}"
    if variable.levels:
        options = list(dict.fromkeys([_UNKNOWN, *(level.label for level in variable.levels)]))
        return st.selectbox(label, options, options.index(str(earlier or _UNKNOWN)), key=key)
    value = None if earlier is None else float(earlier)
    return st.number_input(label, value=value, step=1.0, format="%g", placeholder=_UNKNOWN, key=key)
