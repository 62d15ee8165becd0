"""The saved policies, for the owner to approve."""

import streamlit as st

from core.reporting.clinic.policy import policy_lines
from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.models import load_model
from core.workflows.policies import PolicyRecord, approve_policy, delete_policy, list_policies
from core.workflows.worklist.review import list_worklists
from dashboard.formats import moment
from dashboard.navigation import may_open
from dashboard.panels.worklist.updates import begin_enrolment
from dashboard.widgets import confirmed, empty_state, notify, problems, simulated_badge

_COLOURS = {"approved": "green", "awaits approval": "orange", "model retired": "gray"}


def show_saved(person: Person) -> None:
    records, worklists = list_policies(person), list_worklists(person)
    if not records:
        empty_state("No policy has been saved", "Design one on the first tab, and save it there.")
    for record in records:
        users = [worklist.name for worklist in worklists if worklist.policy.key == record.key]
        with st.container(border=True), problems():
            _show(person, record, users)


def _show(person: Person, record: PolicyRecord, users: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{for_markdown(record.label)}**", width="content")
        st.markdown(
            f":{_COLOURS[record.state]}-badge[{record.state.capitalize()}]", width="content"
        )
        simulated_badge(record.simulated)
    st.markdown("  \n".join(map(for_markdown, policy_lines(record.policy))))
    policy, cautions = record.policy, [record.policy.caution]
    if record.model_status != "retired":
        cautions.insert(0, load_model(person, policy.model).head(policy.outcome).caution)
    for caution in filter(None, cautions):
        st.warning(for_markdown(caution), icon=":material/warning:")
    history = [f"Saved by {record.created_by}, {moment(record.created_at)}."]
    if record.approved_at:
        history.append(f"Approved by {record.approved_by}, {moment(record.approved_at)}.")
    if users:
        history.append(f"Used by {', '.join(users)}.")
    st.caption(for_markdown(" ".join(history)))
    with st.container(horizontal=True, vertical_alignment="center"):
        is_owner, key = may(person, "own"), record.key
        if (
            is_owner
            and record.state == "awaits approval"
            and st.button("Approve", f"approve-{key}", type="primary")
        ):
            approve_policy(person, record.label)
            notify(f"Approved {record.label}.")
            st.rerun()
        if (
            is_owner
            and not users
            and confirmed("Delete", "This version will be deleted.", key=f"delete-{key}")
        ):
            delete_policy(person, record.label)
            st.rerun()
        offered = record.usable and not users and may_open("worklist")
        if offered and st.button("Start a worklist with it", f"enrol-{key}"):
            begin_enrolment(record)
