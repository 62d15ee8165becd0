"""Start a worklist, bring it this week's sheet, or change its policy. Each is previewed first."""

from datetime import date
from functools import partial

import streamlit as st

from core.cohorts.tables.reading import FILE_TYPES
from core.errors import InputError
from core.reporting.clinic.policy import policy_lines
from core.reporting.clinic.worklist import changes_table, moves_table, problems_table
from core.reporting.clinic.worklist_exports import blank_sheet
from core.surveillance.sheet_layout import Layout
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.cohorts import list_cohorts
from core.workflows.models import load_model
from core.workflows.policies import PolicyRecord, list_policies
from core.workflows.worklist.review import WorklistRecord
from core.workflows.worklist.updates import (
    PlannedUpdate,
    Source,
    apply_plan,
    is_stale,
    plan_update,
    plan_worklist,
)
from dashboard.formats import counted
from dashboard.navigation import go_to, link
from dashboard.panels.worklist.layout import settle_layout
from dashboard.panels.worklist.review import DAY
from dashboard.widgets import download, empty_state, notify, show_problem, upload

TAB, NEW = "worklist-tab", "New worklist"
_PLAN, _APPLIED, _REFUSED = "worklist-plan", "worklist-applied", "worklist-refused"
_SHEET, _COHORT = "A sheet", "A cohort"


def begin_enrolment(policy: PolicyRecord | None = None) -> None:
    """Leave this page for a new worklist, with `policy` already chosen."""
    st.session_state[TAB] = NEW
    if policy:
        st.session_state["worklist-Policy"] = _option(policy)
    go_to("worklist")


def show_enrolment(person: Person) -> None:
    usable = [record for record in list_policies(person) if record.usable]
    if not usable:
        advice = "A policy sets who is high risk and how often each group is scanned."
        empty_state("An approved policy comes first", advice, page="policy", action="Set a policy")
        return
    left, right = st.columns(2)
    name = left.text_input("Name of the worklist", placeholder="Lung follow-up").strip()
    with right:
        policy = _pick_policy("Policy", sorted(usable, key=lambda record: record.simulated))
    source, layout = _pick_source(person, policy, Layout(), key="enrol")
    if source and not name:
        st.info("Give the worklist a name to see the preview.")
    elif source:
        make = partial(plan_worklist, person, name, policy.label, source, layout=layout)
        _show_plan(person, _planned(person, make), "Start the worklist")


def show_sheet(person: Person, record: WorklistRecord) -> None:
    source, layout = _pick_source(person, record.policy, record.layout, key=f"update-{record.key}")
    if source:
        make = partial(plan_update, person, record.name, source, layout=layout)
        _show_plan(person, _planned(person, make), "Apply these changes")
    else:
        st.caption("You will see what would change first. Notes and overrides are always kept.")


def show_policy_change(person: Person, record: WorklistRecord) -> None:
    current = record.policy
    others = [
        other
        for other in list_policies(person)
        if other.usable and other.simulated == record.simulated and other.key != current.key
    ]
    left, right = st.columns(2, border=True)
    with left:
        st.markdown(f"**Now: {for_markdown(current.label)}**")
        _describe(current)
    with right:
        if not others:
            st.markdown("There is no other approved policy.")
            link("policy", "Set a policy")
            return
        chosen = _pick_policy("Change to", others)
        _describe(chosen)
    plan = _planned(person, partial(plan_update, person, record.name, policy=chosen.label))
    moves = moves_table(plan.preview, current.policy, chosen.policy, today=date.today())
    groups = [after.model_group for _, after in plan.preview.moved]
    st.markdown(
        f"**{groups.count('high'):,} would move to high risk, and {groups.count('low'):,} to low "
        f"risk.** {groups.count(None):,} could no longer be scored. {len(moves):,} in all would "
        "change their group or their next scan."
    )
    for note in plan.preview.notes:
        st.warning(for_markdown(note))
    _apply_button(person, plan, "Change the policy")
    if len(moves):
        dates = dict.fromkeys(["Next scan now", "Next scan after"], DAY)
        st.dataframe(moves, hide_index=True, column_config=dates, placeholder="")


def _pick_policy(label: str, records: list[PolicyRecord]) -> PolicyRecord:
    named = {_option(record): record for record in records}
    return named[st.selectbox(label, list(named), key=f"worklist-{label}")]


def _option(record: PolicyRecord) -> str:
    return record.label + " · simulated" * record.simulated


def _describe(record: PolicyRecord) -> None:
    st.caption("  \n".join(map(for_markdown, policy_lines(record.policy))))


def _pick_source(
    person: Person, policy: PolicyRecord, layout: Layout, *, key: str
) -> tuple[Source | None, Layout]:
    key = f"{key}-{st.session_state.get(_APPLIED, 0)}"  # a fresh uploader once a sheet is applied
    model = load_model(person, policy.policy.model)
    cohorts = [c.label for c in list_cohorts(person) if c.simulated == policy.simulated]
    left, right = st.columns([1, 3])
    with left:
        ways = [_SHEET, _COHORT] if cohorts else [_SHEET]
        way = st.segmented_control("Patients from", ways, default=_SHEET, required=True, key=key)
        download("Blank sheet", partial(blank_sheet, model), "weekly-sheet.xlsx")
    with right:
        if way == _COHORT:
            return st.selectbox("Cohort", cohorts, None, key=f"{key}-cohort"), layout
        file = upload("One row for each patient", key=f"{key}-file", types=FILE_TYPES)
    return file, settle_layout(file, model, layout) if file else layout


def _planned(person: Person, make: "partial[PlannedUpdate]") -> PlannedUpdate:
    """Worked out again only when the choices or the worklist have changed."""
    state, asked = st.session_state, (make.func, make.args, make.keywords)
    if _PLAN not in state or state[_PLAN][0] != asked or is_stale(person, state[_PLAN][1]):
        state[_PLAN] = asked, make()
    plan: PlannedUpdate = state[_PLAN][1]
    return plan


def _show_plan(person: Person, plan: PlannedUpdate, action: str) -> None:
    found = plan.preview
    st.markdown(f"**{found.totals.sentence}.**")
    for note in found.notes:
        st.warning(for_markdown(note))
    if plan.changes_nothing:
        st.success("This changes nothing: the worklist already holds all of it.")
    else:
        if plan.current:
            figures = {
                "New": len(found.new),
                "Leaving follow-up": len(found.closed),
                "Changing group": len(found.moved),
                "Missing from the sheet, and kept": len(found.missing),
            }
            for place, (label, number) in zip(st.columns(4), figures.items(), strict=True):
                place.metric(label, f"{number:,}")
        _apply_button(person, plan, action)
    tables = {"difference": changes_table(found), "problem": problems_table(found)}
    for noun, table in tables.items():
        if len(table) and (plan.current or noun == "problem"):
            st.markdown(f"**{counted(len(table), noun)}**")
            st.dataframe(
                table, hide_index=True, placeholder="", height="content" if len(table) <= 8 else 300
            )


def _apply_button(person: Person, plan: PlannedUpdate, label: str) -> None:
    """The callback holds the plan that was on show, so what is applied is what was previewed."""
    state = st.session_state
    made_up = plan.needs_assurance and st.checkbox(
        "These patients are made up: the policy's model is simulated"
    )

    def apply() -> None:
        try:
            apply_plan(person, plan, made_up=made_up)
        except InputError as error:
            state[_REFUSED] = str(error)
            return
        state.pop(_PLAN, None)
        state.update({_APPLIED: state.get(_APPLIED, 0) + 1, TAB: "Review"})
        st.query_params["worklist"] = plan.name
        notify(f"{plan.name}: {plan.preview.totals.sentence}.")

    if refused := state.pop(_REFUSED, None):
        show_problem(refused)
    st.button(label, type="primary", on_click=apply, disabled=plan.needs_assurance and not made_up)
