"""What the Patient page holds in the session about one patient, and how it forgets them."""

import streamlit as st

WANTED = "patient-wanted"  # another page leaves an id and its worklist here, never in the address
FOUND, ANSWERS, SCORED = "patient-found", "patient-answers", "patient-scored"
_VISIT = "patient-visit"


def visit() -> str:
    """Part of the key of every widget about a patient, so that the next patient's start afresh."""
    return str(st.session_state.get(_VISIT, 0))


def forget() -> None:
    for key in (FOUND, ANSWERS, SCORED):
        st.session_state.pop(key, None)
    st.session_state[_VISIT] = int(visit()) + 1
