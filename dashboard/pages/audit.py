"""The Audit page: who did what, and when."""

import pandas as pd
import streamlit as st

from core.spreadsheets import to_csv
from core.workflows import audit
from core.workflows.access import Person
from dashboard.widgets import download, empty_state, heading

_SHOWN = 1000


def render(person: Person) -> None:
    heading("Audit", "Who imported, trained, approved, looked up, overrode and exported.")
    who, action = st.session_state.get("audit-who"), st.session_state.get("audit-action")
    log = audit.read_log(person, who=who, action=action, limit=_SHOWN)
    if not log.people:
        empty_state("Nothing has happened yet", "Every action is listed here as it is done.")
        return

    def whole_log() -> str:
        entries = audit.read_log(person, who=who, action=action, limit=None).entries
        audit.record_alone(person, "exported audit log", f"{len(entries):,} entries")
        return to_csv(_table(entries))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, options, key in [("Who", log.people, "who"), ("Action", log.actions, "action")]:
            st.selectbox(
                label, options, None, key=f"audit-{key}", placeholder="All", persist_state="session"
            )
        download("Download", whole_log, "audit.csv")
    st.dataframe(_table(log.entries), hide_index=True, height=min(500, 38 + 35 * len(log.entries)))
    latest = f"The latest {_SHOWN:,} are shown, and the download has them all. "
    st.caption((latest if len(log.entries) == _SHOWN else "") + "Entries cannot be changed.")


def _table(entries: list[audit.LogEntry]) -> pd.DataFrame:
    rows = [
        (f"{e.at.astimezone():%Y-%m-%d %H:%M:%S %Z}", e.person, e.action, e.subject, e.patient)
        for e in entries
    ]
    return pd.DataFrame(rows, columns=["When", "Who", "Action", "Subject", "Patient"])
