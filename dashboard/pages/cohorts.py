"""Cohorts: filter a cohort, and see it from every side. Only the open view is worked out."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from core.evaluation.characteristics import Filter
from core.text import for_markdown
from core.workflows import explore
from core.workflows.access import Person, may
from core.workflows.explore import Selection
from dashboard.formats import counted, predicted
from dashboard.panels.cohorts import records, views
from dashboard.panels.cohorts.inputs import choose_filters
from dashboard.pickers import pick_cohort
from dashboard.widgets import heading, problems, simulated_badge


def render(person: Person) -> None:
    heading("Cohorts", "See who is in a cohort. The filters apply to everything on this page.")
    left, right = st.columns(2)
    with left:
        record = pick_cohort(person)
    if record is None:
        return
    whole = explore.select(person, record.label)
    filters = choose_filters(whole, right)
    selection = explore.select(person, record.label, filters) if filters else whole
    _show_counts(person, selection, filters)

    tabs: dict[str, Callable[[], None]] = {
        "Distributions": lambda: views.distributions(selection),
        "Table 1": lambda: views.table_one(selection),
        "Survival": lambda: views.survival(selection),
        "Missing values": lambda: views.missing_values(selection),
        "Correlations": lambda: views.correlations(selection),
        "Patient flow": lambda: views.flow(person, selection),
    }
    if not len(selection):  # every patient has been erased
        tabs = {}
    if explore.may_see_rows(person):
        tabs["Patients"] = lambda: records.patients(person, selection, filters)
    tabs["Manage" if may(person, "model") else "About"] = lambda: records.manage(person, record)
    opened = st.tabs(list(tabs), key="cohorts-view", on_change="rerun")
    for tab, draw in zip(opened, tabs.values(), strict=True):
        if tab.open:
            with tab, problems():
                draw()


def _show_counts(person: Person, selection: Selection, filters: list[Filter]) -> None:
    everyone = counted(len(selection.cohort), "patient")
    patients = f"{len(selection):,} of {everyone}" if filters else everyone
    events = [
        f"{predicted(outcome.endpoint)}: {np.nansum(outcome.follow_up.label[selection.rows]):,.0f}"
        for outcome in selection.cohort.outcomes.values()
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(" · ".join([f"**{patients}**", *map(for_markdown, events)]))
        simulated_badge(selection.record.simulated)
        if filters and may(person, "model"):
            records.save(person, selection, filters)
