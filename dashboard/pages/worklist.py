"""The weekly review of the patients on follow-up."""

from collections.abc import Callable

import streamlit as st

from core.reporting.blocks import Block, Chart, Section, Table, Text
from core.reporting.clinic.worklist import demand_figure, demand_table
from core.surveillance.recall import monthly_demand
from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.models import load_model
from core.workflows.worklist.review import WorklistRecord, delete_worklist, list_worklists, review
from dashboard.formats import moment
from dashboard.panels.worklist.picker import pick_worklist
from dashboard.panels.worklist.review import show_review
from dashboard.panels.worklist.updates import (
    NEW,
    TAB,
    show_enrolment,
    show_policy_change,
    show_sheet,
)
from dashboard.sections import show
from dashboard.widgets import confirmed, heading, notify, table


def render(person: Person) -> None:
    heading("Worklist")
    records = list_worklists(person)
    if not records:
        st.markdown("A worklist says who is due a scan. Start one from a cohort or a sheet.")
        show_enrolment(person)
        return
    record = records[0]
    with st.container():
        if st.session_state.get(TAB) == NEW:
            st.caption("Each worklist follows its own patients under one policy.")
        else:
            record = pick_worklist(records)
            _warn_about_model(person, record)
    views: dict[str, Callable[[Person, WorklistRecord], None]] = {
        "Review": show_review,
        "This week's sheet": show_sheet,
        "CT demand": _show_demand,
        "Change policy": show_policy_change,
        "Updates": _show_updates,
        NEW: lambda person, _: show_enrolment(person),
    }
    for tab, view in zip(
        st.tabs(list(views), key=TAB, on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab:
                view(person, record)


def _warn_about_model(person: Person, record: WorklistRecord) -> None:
    policy = record.policy.policy
    if record.policy.model_status == "retired":
        st.warning(
            f"The model {for_markdown(policy.model)} has been retired. Patients keep their groups, "
            "but nobody new is scored until you change the policy."
        )
    elif caution := load_model(person, policy.model).head(policy.outcome).caution:
        st.warning(for_markdown(caution), icon=":material/warning:")


def _show_demand(person: Person, record: WorklistRecord) -> None:
    found = review(person, record.name)
    demand = monthly_demand(found.rows, record.policy.policy, today=found.today)
    total = int(demand.to_numpy().sum())
    note = (
        "For today's patients, if all stay clear. Those who join later will add to the later "
        "months. This month counts from today, with one scan for each overdue patient."
    )
    blocks: list[Block] = [
        Text(f"About {total:,} CT scans over these 12 months."),
        Chart("CT scans by month", demand_figure(demand), note),
        Table("Scans by month", demand_table(demand)),
    ]
    show([Section("", blocks)], key="demand", simulated=record.simulated)


def _show_updates(person: Person, record: WorklistRecord) -> None:
    updates = review(person, record.name).updates
    st.caption("Each patient's own history is with them: open them from the Review tab.")
    rows = [{"When": moment(u.at), "Who": u.person, "What": u.summary} for u in updates]
    table(rows)
    consequence = "Its patients' names, scans, notes and history will be deleted for good."
    if may(person, "own") and confirmed("Delete this worklist", consequence, key="delete-worklist"):
        delete_worklist(person, record.name)
        st.query_params.pop("worklist", None)
        notify(f"Deleted {record.name}.")
        st.rerun()
