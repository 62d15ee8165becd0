"""Edit one patient on a worklist, in a dialog."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from uuid import uuid4

import streamlit as st

from core.reporting.clinic.worklist import score_remarks
from core.surveillance.differences import day_text, score_text
from core.surveillance.entry import CLOSED, Edit, Entry, Status
from core.surveillance.policy import Policy, RiskGroup
from core.surveillance.recall import Need, as_frame, recall_list
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.models import load_model
from core.workflows.worklist.edits import ConflictError, EntryRecord, open_entry, save_edit
from core.workflows.worklist.review import WorklistRecord
from dashboard.formats import moment
from dashboard.navigation import go_to
from dashboard.panels.patient.state import WANTED
from dashboard.widgets import notify, problems, show_problem, simulated_badge, table

OPEN = "worklist-open"
_EARLIEST = date(1980, 1, 1)
_OVERRIDES: dict[RiskGroup | None, str] = {
    None: "As the model says",
    "high": "Override: high risk",
    "low": "Override: low risk",
}


@dataclass(frozen=True)
class _Opened:
    seen: EntryRecord
    draft: Edit  # what the fields start from
    conflict: str = ""
    stamp: str = field(default_factory=lambda: uuid4().hex)  # gives the fields fresh keys


def open_patient(person: Person, worklist: str, key: int) -> None:
    seen = open_entry(person, worklist, key)
    st.session_state[OPEN] = _Opened(seen, Edit.of(seen.entry))


def show_editor(person: Person, record: WorklistRecord) -> None:
    opened = st.session_state.get(OPEN)
    if opened and opened.seen.worklist == record.name:
        entry = opened.seen.entry
        born = f"born {day_text(entry.born)}" if entry.born else ""
        title = for_markdown(" · ".join(filter(None, [entry.patient_id, entry.name, born])))
        st.dialog(title, width="large", on_dismiss=_close)(_dialog)(person, record)


def _dialog(person: Person, record: WorklistRecord) -> None:
    opened: _Opened = st.session_state[OPEN]
    seen = opened.seen
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(for_markdown(_standing(seen.entry, record.policy.policy)), width="content")
        simulated_badge(record.simulated)
    inputs = load_model(person, record.policy.policy.model).inputs
    if remarks := score_remarks(seen.entry.score_note, inputs):
        st.caption(for_markdown(remarks))
    if opened.conflict:
        show_problem(opened.conflict)
    edit = _fields(opened)
    with st.container(horizontal=True):
        saving = st.button("Save", type="primary")
        if st.button(
            "See their risk", icon=":material/person:", disabled=edit != Edit.of(seen.entry)
        ):
            _close()
            st.session_state[WANTED] = seen.entry.patient_id, record.name
            go_to("patient")
    if saving:
        with problems():
            _save(person, seen, edit)
    with st.expander("History"):
        rows = [
            {"When": moment(c.at), "Who": c.person, "How": c.source, "What": c.what}
            | {"Before": c.before, "After": c.after}
            for c in seen.history
        ]
        table(rows)


def _fields(opened: _Opened) -> Edit:
    draft, stamp, today = opened.draft, opened.stamp, date.today()
    left, middle, right = st.columns(3)
    with left:
        scan = _day("Record a scan done on", None, today, key=f"scan-{stamp}")
        kept = st.multiselect(
            "Scans on record",
            draft.scans,
            draft.scans,
            day_text,
            key=f"scans-{stamp}",
            placeholder="None",
        )
    with middle:
        status = st.selectbox(
            "Status", Status, list(Status).index(draft.status), key=f"status-{stamp}"
        )
        status_on, due = None, draft.due_by_hand
        if status in CLOSED:
            known = draft.status_on if status == draft.status else None
            status_on = _day(f"{status} on", known, today, key=f"on-{status}-{stamp}")
        else:
            latest = today + timedelta(days=3650)
            due = _day("Next scan, if set by hand", due, latest, key=f"due-{stamp}")
    with right:
        override = st.selectbox(
            "Group",
            list(_OVERRIDES.values()),
            list(_OVERRIDES).index(draft.override),
            key=f"override-{stamp}",
        )
        group = next(group for group, label in _OVERRIDES.items() if label == override)
        reason = ""
        if group:
            reason = st.text_input(
                "Reason for the override",
                draft.override_reason,
                500,
                f"reason-{stamp}",
                autocomplete="off",
            )
    note = st.text_area("Note", draft.note, height=68, key=f"note-{stamp}")
    scans = tuple(sorted({*kept, *filter(None, [scan])}))
    return Edit(scans, status, status_on, due, note, group, reason)


def _day(label: str, value: date | None, latest: date, *, key: str) -> date | None:
    earliest, latest = min(_EARLIEST, value or latest), max(latest, value or latest)
    return st.date_input(label, value, earliest, latest, key=key, format="DD/MM/YYYY")


def _save(person: Person, seen: EntryRecord, edit: Edit) -> None:
    """After a conflict the fields hold both people's changes, and the next save is knowing."""
    try:
        save_edit(person, seen, edit)
    except ConflictError as conflict:
        draft = edit.rebased(Edit.of(seen.entry), Edit.of(conflict.current.entry))
        st.session_state[OPEN] = _Opened(conflict.current, draft, str(conflict))
    else:
        _close()
        notify(f"Saved {seen.entry.patient_id}.")
    st.rerun()


def _standing(entry: Entry, policy: Policy) -> str:
    row = recall_list(as_frame([entry]), policy, today=date.today()).iloc[0]
    parts = [score_text(entry)]
    if entry.last_fraction:
        parts.append(f"Last fraction {day_text(entry.last_fraction)}")
    if row["need"] in (Need.OVERDUE, Need.SOON, Need.LATER):
        overdue = f", {row['days_overdue']:.0f} days overdue" if row["need"] == Need.OVERDUE else ""
        parts.append(f"Next scan {day_text(row['due'])}{overdue}")
    else:
        parts.append(str(row["need"]))
    return " · ".join(parts)


def _close() -> None:
    st.session_state.pop(OPEN, None)
