"""Choose or edit each risk group's schedule."""

from dataclasses import replace

import streamlit as st

from core.surveillance.policy import Policy
from core.surveillance.schedule import STANDARD_SCHEDULES, Schedule, parse_schedule

_OWN = "Our own schedule"


def choose_schedules(default: Policy) -> Policy:
    left, right = st.columns(2)
    with left:
        high = _schedule("High risk, and those not scored", default.high)
    with right:
        low = _schedule("Low risk", default.low)
    window_days = st.number_input(
        "A scan counts from this many days before it is due",
        0,
        180,
        default.window_days,
        key="policy-window",
        width=320,
        persist_state="session",
    )
    st.caption("No guideline sets scan intervals from a model's score, so this is a local choice.")
    return replace(default, high=high, low=low, window_days=window_days)


def _schedule(group: str, default: Schedule) -> Schedule:
    standard = {schedule.name: schedule for schedule in STANDARD_SCHEDULES}
    options, key = [*standard, _OWN], f"policy-schedule-{group}"
    choice = st.selectbox(
        group, options, options.index(default.name), key=key, persist_state="session"
    )
    if choice != _OWN:
        st.caption(f"Months {standard[choice].written} after the last fraction.")
        return standard[choice]
    label = "Months after the last fraction"
    months = st.text_input(label, default.written, key=f"{key}-months", persist_state="session")
    name = st.text_input("Its name", max_chars=80, key=f"{key}-name", persist_state="session")
    return parse_schedule(months, name=name)
