"""The Cohorts page's work with patients' records: browse, save, delete and erase."""

import streamlit as st

from core.evaluation.characteristics import Filter, main_keys
from core.text import for_markdown
from core.workflows import cohorts, erasure, explore
from core.workflows.access import Person, may
from core.workflows.cohorts import CohortRecord
from core.workflows.explore import Selection
from dashboard.formats import counted, moment
from dashboard.navigation import link
from dashboard.panels.cohorts.inputs import choose_column, choose_columns, state_key
from dashboard.widgets import confirmed, notify, problems

_FIRST_COLUMNS, _MOST_COLUMNS = 40, 100
_ID = st.column_config.TextColumn(pinned=True)
_ERASURES = "cohorts-erasures"


def patients(person: Person, selection: Selection, filters: list[Filter]) -> None:
    search_place, order_place, way_place, columns_place = st.columns([2, 2, 1.5, 3])
    search = search_place.text_input("Id contains", key=state_key(selection, "search"))
    with order_place:
        order_by = choose_column(selection, "Order by", "order", none="The file's order")
    way = way_place.selectbox("From", ["Lowest", "Highest"], disabled=order_by is None)
    with columns_place:
        keys = choose_columns(
            selection,
            "Columns",
            "listed",
            default=(),
            most=_MOST_COLUMNS,
            placeholder="The main ones",
        )
    page_key = state_key(selection, f"page-{hash((search, order_by, way, *filters))}")
    listed = explore.list_patients(
        person,
        selection.record.label,
        filters,
        keys or main_keys(selection.described)[:_FIRST_COLUMNS],
        search=search,
        order_by=order_by,
        descending=way == "Highest",
        page=st.session_state.get(page_key, 1),
    )
    if not listed.matching:
        st.info("No id among these patients contains that.")
        return
    st.dataframe(listed.frame, hide_index=True, placeholder="Unknown", column_config={"Id": _ID})
    with st.container(horizontal=True, vertical_alignment="center"):
        last = listed.first + len(listed.frame)
        st.caption(f"Patients {listed.first + 1:,} to {last:,} of {listed.matching:,}.")
        if listed.pages > 1:
            st.pagination(listed.pages, key=page_key)


def save(person: Person, selection: Selection, filters: list[Filter]) -> None:
    with (
        st.popover("Save as a cohort", icon=":material/save:"),
        st.form("save-cohort", border=False),
        problems(),
    ):
        name = st.text_input("Name of the new cohort", f"{selection.record.name}-subset")
        if any(one.key in selection.outcome_keys for one in filters):
            st.warning(
                "These patients are chosen by their outcome, so risks learnt from them mislead."
            )
        if st.form_submit_button(f"Save {counted(len(selection), 'patient')}", type="primary"):
            saved = explore.save_selection(person, selection.record.label, filters, name)
            notify(f"Saved {saved.label}, with {counted(saved.patients, 'patient')}.")
            st.query_params["cohort"] = saved.label
            st.rerun()


def manage(person: Person, record: CohortRecord) -> None:
    erased = f" Erased since: {counted(record.erased, 'patient')}." if record.erased else ""
    made = f"{record.label} was made by {record.created_by} on {moment(record.created_at)}"
    st.markdown(
        for_markdown(f"{made}, with {counted(len(record.predictors), 'predictor')}.{erased}")
    )
    link("train", "Train a model on it", cohort=record.label)
    if may(person, "model"):
        consequence = f"{record.label} will be gone for good. Its other versions stay."
        with problems():
            if confirmed("Delete this cohort", consequence, key=f"delete-cohort-{record.key}"):
                cohorts.delete_cohort(person, record.label)
                notify(f"Deleted {record.label}.")
                st.query_params.pop("cohort", None)
                st.rerun()
    if may(person, "own"):
        _erase(person, record)


def _erase(person: Person, record: CohortRecord) -> None:
    st.subheader("Erase a patient", anchor=False)
    st.caption("From every cohort, score and worklist. Backups made earlier still hold them.")
    done = st.session_state.setdefault(_ERASURES, 0)  # a new key empties the box
    identifier = st.text_input("The patient's id", key=f"{_ERASURES}-{done}", width=320)

    def ask(reach: erasure.Erasure) -> None:
        points = [f"- {what}: {for_markdown(found)}" for what, found in reach.effects.items()]
        st.warning("\n".join(["**This cannot be undone.**", *points]))
        label = f"Erase {for_markdown(identifier)}"
        if not st.button(label, type="primary", key=f"erase-{hash(identifier)}"):
            st.stop()

    if identifier.strip():
        is_here = identifier.strip() in cohorts.cohort_ids(person, record.label)
        erasure.erase_patient(person, identifier, found_in=[record.label] * is_here, confirm=ask)
        notify("The patient has been erased.")
        st.session_state[_ERASURES] += 1
        st.rerun()
