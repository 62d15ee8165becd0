"""Dose: a cohort's DVHs, adding more, and the structure names that are remembered."""

import streamlit as st

from core.dose.curve import Curve
from core.dose.spread import FEWEST_PATIENTS
from core.reporting.dose import cohort_figure
from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.aliases import forget_alias, list_aliases
from core.workflows.cohorts import CohortRecord, list_cohorts
from core.workflows.dose_views import cohort_curves, patient_curve
from dashboard.formats import predicted
from dashboard.panels.dose.adding import add_to
from dashboard.pickers import pick_cohort
from dashboard.widgets import chart, empty_state, heading, notify, problems, simulated_badge


def render(person: Person) -> None:
    heading("Dose", "A cohort's dose-volume histograms, and the variables computed from them.")
    records = sorted(list_cohorts(person, all_versions=True), key=lambda record: not record.organs)
    if not (record := pick_cohort(person, records)):
        return
    simulated_badge(record.simulated)
    if not may(person, "model"):
        _curves(person, record)
        return
    titles = ["DVHs", "Add DVHs", "Structure names"]
    first = titles[0 if record.organs else 1]
    curves, adding, names = st.tabs(titles, default=first, key=f"dose-tabs-{record.label}")
    with curves:
        _curves(person, record)
    with adding, problems():
        add_to(person, record)
    with names:
        _aliases(person)


def _curves(person: Person, record: CohortRecord) -> None:
    if not record.organs:
        advice = "A modeller can add planning-system exports or DICOM-RT files, under Add DVHs."
        empty_state("This cohort has no DVHs", advice)
        return
    first, second, third = st.columns(3)
    organ = first.selectbox("Organ", record.organs, format_func=str.capitalize)
    labels = {outcome.name: predicted(outcome) for outcome in record.outcomes}
    outcome = second.selectbox("Medians by", list(labels), format_func=lambda name: labels[name])
    patient = None
    if may(person, "clinic", "model"):
        key = f"dose-patient-{record.label}"
        if identifier := third.text_input("Patient id", key=key, autocomplete="off"):
            with problems():
                patient = _looked_up(person, record, organ, identifier)
    found = cohort_curves(person, record.label, organ, outcome)
    chart(cohort_figure(organ, found.groups, found.each, patient), key="dvhs", name="dvhs")
    caption = (
        f"{found.patients:,} of {record.patients:,} patients have a {organ} DVH. A coloured line "
        "is a median, and its band holds the middle half of the group. Doses are physical."
    )
    if not all(found.groups.values()):
        caption += f" A group of under {FEWEST_PATIENTS} patients has no median."
    st.caption(for_markdown(caption))
    if patient:
        figures = f"mean dose {patient.mean_gy:.1f} Gy, V20 {patient.percent_at(20):.0f}%"
        st.markdown(f"This patient: {figures}.")


def _looked_up(person: Person, record: CohortRecord, organ: str, identifier: str) -> Curve:
    """Kept between reruns, so that one look-up is one line in the audit log."""
    wanted = (record.stamp, organ, identifier)
    if st.session_state.get("dose-looked-up") != wanted:
        st.session_state["dose-curve"] = patient_curve(person, record.label, organ, identifier)
        st.session_state["dose-looked-up"] = wanted
    curve: Curve = st.session_state["dose-curve"]
    return curve


def _aliases(person: Person) -> None:
    st.caption(
        "Usual names for the lungs and the heart are recognised. Any other that you settle is kept "
        "here, and used for later files on every page and command."
    )
    aliases = list_aliases(person)
    if not aliases:
        empty_state("No name is remembered yet", "Settle a plan under Add DVHs to add one.")
    for index, alias in enumerate(aliases):
        text, action = st.columns([5, 1], vertical_alignment="center")
        rivals = f", rather than {' or '.join(map(str, alias.over))}" if alias.over else ""
        text.text(f"{alias.organ.capitalize()}: {alias.region}{rivals}")
        if action.button("Forget", key=f"forget-{index}"):
            forget_alias(person, alias)
            notify(f"Forgot {alias.region}.")
            st.rerun()
