"""Choose the threshold in scans, and save it with its schedules as a policy."""

import math
from dataclasses import replace

import streamlit as st

from core.models.model import Head
from core.reporting.clinic.patient import happens
from core.reporting.clinic.policy import (
    Setting,
    basis_section,
    policy_lines,
    workload_section,
)
from core.surveillance.outlook import in_100
from core.surveillance.policy import Policy, grouping_head
from core.surveillance.workload import TradeOff, trade_off
from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.models import ModelRecord, clinical_models, load_model
from core.workflows.policies import local_evidence, save_policy
from dashboard.panels.patient.notices import mention_candidates, no_model
from dashboard.panels.policy.saved import show_saved
from dashboard.panels.policy.schedules import choose_schedules
from dashboard.sections import show
from dashboard.widgets import heading, notify, problems, simulated_badge

_TAB, _DESIGN, _SAVED = "policy-tab", "Design a policy", "Saved policies"
_BALANCE, _CATCH, _SCANS, _RISK = "Best balance", "Cases to catch", "Scans a year", "Risk"


def render(person: Person) -> None:
    heading(
        "Policy", "Who counts as high risk, how often each group is scanned, and what it costs."
    )
    if st.session_state.pop("policy-saved", False):
        st.session_state[_TAB] = _SAVED
    design, saved = st.tabs([_DESIGN, _SAVED], key=_TAB, on_change="rerun")
    if saved.open:
        with saved:
            show_saved(person)
        return
    with design:
        real = clinical_models(person, simulated=False)
        records = real + clinical_models(person, simulated=True)
        records.sort(key=lambda r: (r.simulated, all(e.kind != "recurrence" for e in r.endpoints)))
        if not records:
            no_model(person)
            return
        _design(person, records)
        if not real:
            mention_candidates(person)


def _design(person: Person, records: list[ModelRecord]) -> None:
    top = st.container(horizontal=True, vertical_alignment="bottom")
    named = {record.label: record for record in records}
    record = named[
        top.selectbox("Model", list(named), key="policy-model", width=320, persist_state="session")
    ]
    model = load_model(person, record.label)
    sought = grouping_head(model)
    with st.expander("Change the scan schedules, or the outcome that sets the group"):
        heads = {head.endpoint.label.capitalize(): head for head in (sought, *model.heads)}
        head = heads[st.selectbox("Group by the risk of", list(heads), width=320)]
        base = choose_schedules(Policy(record.label, head.endpoint.name, head.threshold))
    key = f"{record.label}-{head.endpoint.name}"
    local = local_evidence(person, record.label, head.endpoint.name)
    for caution in filter(None, [head.caution, base.caution]):
        st.warning(for_markdown(caution), icon=":material/warning:")
    if local is None:
        st.info("This model was built elsewhere. Recalibrate it here to see its cost in scans.")
        _save(person, replace(base, threshold=_by_risk(head, key)))
        return
    patients = top.number_input(
        "Patients treated a year",
        1,
        100_000,
        local.patients_a_year or 100,
        10,
        key=f"policy-patients-{record.label}",
        width=190,
        persist_state="session",
    )
    with top:
        simulated_badge(record.simulated)
    setting = Setting(patients, sought.endpoint)
    trade = trade_off(local.evidence, base.high, base.low, also=head.threshold)
    threshold = _choose_threshold(trade, head, setting, key)
    rule = f"High risk starts at {in_100(threshold)} in 100"
    meaning = f"the chance that a patient will {happens(head.endpoint)}"
    st.markdown(f"**{rule}**, as {for_markdown(meaning)}.")
    show([workload_section(trade, threshold, setting)], key="policy", simulated=record.simulated)
    _save(person, replace(base, threshold=threshold))
    show([basis_section(trade, threshold, setting)], key="basis", simulated=record.simulated)


def _choose_threshold(trade: TradeOff, head: Head, setting: Setting, key: str) -> float:
    left, right = st.columns(2, vertical_alignment="center")
    way = left.segmented_control(
        "Set the threshold by",
        [_BALANCE, _CATCH, _SCANS, _RISK],
        default=_BALANCE,
        required=True,
        key="policy-way",
        persist_state="session",
    )
    with right:
        if way == _CATCH:
            label = for_markdown(
                f"Of 100 {setting.events}, how many should be in the high-risk group"
            )
            share = st.slider(label, 5, 100, 80, key=f"policy-catch-{key}", persist_state="session")
            return trade.for_sensitivity(share / 100)
        if way == _SCANS:
            scans = setting.patients_a_year * trade.by_model.scans
            least = math.ceil(scans.min())
            most = max(math.ceil(scans.max()), least + 1)
            budget = st.slider("CT scans a year, at most", least, most, (least + most) // 2)
            return trade.for_scans(budget / setting.patients_a_year)
        if way == _RISK:
            return _by_risk(head, key)
        st.caption("The model's own threshold, which best separates the two groups (Youden's).")
    return head.threshold


def _by_risk(head: Head, key: str) -> float:
    label, own = "High risk from, in 100", min(99, max(1, in_100(head.threshold)))
    return st.slider(label, 1, 99, own, key=f"policy-risk-{key}", persist_state="session") / 100


def _save(person: Person, policy: Policy) -> None:
    if not may(person, "clinic", "model"):
        return
    with st.form("policy-save"), problems():
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name of the policy", placeholder="Lung follow-up", width=320)
        st.caption("  \n".join(map(for_markdown, policy_lines(policy))))
        st.caption("A name that is in use gets a new version. The owner approves it before use.")
        if row.form_submit_button("Save the policy", type="primary"):
            notify(f"Saved {save_policy(person, name, policy).label}.")
            st.session_state["policy-saved"] = True
            st.rerun()
