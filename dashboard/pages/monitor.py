"""Watch a model in use: outcomes against predictions, and how today's patients differ."""

import streamlit as st

from core.reporting.clinic.monitoring import watch_section
from core.reporting.differences import differences_section
from core.workflows.access import Person
from core.workflows.monitoring import monitor
from core.workflows.worklist.review import list_worklists
from dashboard.panels.worklist.picker import pick_worklist
from dashboard.sections import show
from dashboard.widgets import empty_state, heading


def render(person: Person) -> None:
    heading("Monitor", "Does the model still hold for the patients on follow-up?")
    records = list_worklists(person)
    if not records:
        advice = "This page fills as recurrences and deaths are recorded on a worklist."
        empty_state("There is no worklist yet", advice, page="worklist", action="Start a worklist")
        return
    record = pick_worklist(records)
    from_treatment = st.toggle(
        "This list holds everyone who was treated, so count outcomes from before they joined too",
        value=record.simulated,
        key=f"monitor-everyone-{record.key}",
        persist_state="session",
    )
    if from_treatment:
        st.caption("If the model learnt from some of these patients, their outcomes flatter it.")
    found = monitor(person, record.name, from_treatment=from_treatment)
    sections = [watch_section(found.watch), differences_section(found.differences)]
    show(sections, key="monitor", simulated=record.simulated)
