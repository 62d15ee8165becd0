"""The counts, the filters and the list."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.reporting.blocks import file_stem
from core.reporting.clinic.patient import ROUNDING
from core.reporting.clinic.worklist import listing, reconciliation
from core.reporting.clinic.worklist_exports import headline_counts
from core.surveillance.entry import Status
from core.surveillance.recall import Need
from core.workflows.access import Person
from core.workflows.models import load_model
from core.workflows.worklist.exports import export_printout, export_workbook
from core.workflows.worklist.review import Review, WorklistRecord, review
from dashboard.formats import counted, moment
from dashboard.panels.worklist.editor import open_patient, show_editor
from dashboard.widgets import download

DAY = st.column_config.DateColumn(format="D MMM YYYY")
_CLICK, _SHOW = "worklist-click", "worklist-show"
_COUNT_STYLE = "<style>.st-key-worklist-counts strong {display: block; font-size: 1.7rem}</style>"
_FILTERS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "Everyone on follow-up": lambda rows: rows["active"],
    "Overdue": lambda rows: rows["need"] == Need.OVERDUE,
    "Due within 4 weeks": lambda rows: rows["need"] == Need.SOON,
    "New": lambda rows: rows["new"],
    "Changed group": lambda rows: rows["moved"],
    "Could not be scored": lambda rows: rows["active"] & rows["group"].isna(),
    "Missing from sheet": lambda rows: rows["active"] & rows["missing"],
    "No treatment date": lambda rows: rows["need"] == Need.NO_DATE,
    "Booked": lambda rows: rows["status"] == Status.BOOKED,
    "Did not attend": lambda rows: rows["status"] == Status.DID_NOT_ATTEND,
    "Under investigation": lambda rows: rows["status"] == Status.INVESTIGATING,
    "No longer on follow-up": lambda rows: ~rows["active"],
    "Everyone": lambda rows: rows["active"] | True,
}
_GROUPS = {"Both groups": None, "High risk": "high", "Low risk": "low"}


def show_review(person: Person, record: WorklistRecord) -> None:
    found = review(person, record.name)
    _show_counts(headline_counts(found.counts))
    if found.counts.no_date:
        st.warning(
            f"No scan can fall due for {counted(found.counts.no_date, 'patient')} with no "
            "treatment date. Add the last fraction to the next sheet, or set a date by hand."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = _filtered(found)
        stem = file_stem(f"{record.name} {found.today}", simulated=record.simulated)
        download("Workbook", partial(export_workbook, person, record.name), f"{stem}.xlsx")
        download("List to print", partial(export_printout, person, record.name), f"{stem}.html")
    _show_list(person, record, rows)
    st.caption(
        f"{len(rows):,} shown: click an id to open the patient. {reconciliation(found.counts)} "
        f"Last updated {moment(found.updates[0].at)}."
    )
    show_editor(person, record)


def _show_counts(counts: dict[str, int]) -> None:
    """Each count is a button that shows those patients. A second click shows everyone again."""
    state = st.session_state
    st.html(_COUNT_STYLE)
    places = st.container(key="worklist-counts").columns(len(counts))
    for place, (label, number) in zip(places, counts.items(), strict=True):
        chosen = state.get(_SHOW) == label
        place.button(
            f"**{number:,}** {label}",
            key=f"count-{label}",
            on_click=state.update,
            args=({_SHOW: next(iter(_FILTERS)) if chosen else label},),
            type="primary" if chosen else "secondary",
            width="stretch",
        )


def _filtered(found: Review) -> pd.DataFrame:
    """A search looks through everyone, so that a filter never hides the patient who is sought."""
    rows = found.rows
    view = _filter("Show", list(_FILTERS), key=_SHOW, width=220)
    group = _GROUPS[_filter("Group", list(_GROUPS), key="worklist-group", width=150)]
    sought = st.text_input(
        "Find",
        key="worklist-find",
        placeholder="Id or name",
        autocomplete="off",
        icon=":material/search:",
        label_visibility="collapsed",
        width=200,
        persist_state="session",
    ).strip()
    if sought:
        who = rows["patient_id"] + " " + rows["name"]
        return rows[who.str.contains(sought, case=False, regex=False)]
    rows = rows[_FILTERS[view](rows)]
    return rows[rows["group"] == group] if group else rows


def _filter(label: str, options: list[str], *, key: str, width: int) -> str:
    return st.selectbox(
        label, options, key=key, label_visibility="collapsed", width=width, persist_state="session"
    )


def _show_list(person: Person, record: WorklistRecord, rows: pd.DataFrame) -> None:
    """A click carries the patient's id, so neither sorting nor a newer list can misdirect it."""
    if rows.empty:
        st.info("Nobody on the list matches.")
        return
    keys = dict(zip(rows["patient_id"], rows.index.tolist(), strict=True))

    def clicked() -> None:
        if key := keys.get(st.session_state[_CLICK].label):
            open_patient(person, record.name, key)

    inputs = load_model(person, record.policy.policy.model).inputs
    table = listing(rows, inputs).reset_index(drop=True)
    unused = [] if rows["name"].any() else ["Name"]
    unused += [] if rows["born"].notna().any() else ["Date of birth"]
    unused += [name for name in ("Flags", "Note") if not table[name].any()]
    unused += [] if rows["risk"].isna().all() else ["About the score"]
    unused += [] if rows["days_overdue"].notna().any() else ["Days overdue"]
    st.dataframe(
        table.drop(columns=unused),
        hide_index=True,
        height="content" if len(table) <= 11 else 400,
        placeholder="",
        key="worklist-table",
        column_config={
            "Id": st.column_config.ButtonColumn(key=_CLICK, on_click=clicked, pinned=True),
            "Risk in 100": st.column_config.NumberColumn(help=ROUNDING),
            **dict.fromkeys(["Date of birth", "Next scan", "Last scan"], DAY),
        },
    )
