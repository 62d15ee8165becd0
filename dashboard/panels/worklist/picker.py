"""Choose a worklist. The choice follows between the Worklist and Monitor pages."""

from collections.abc import Sequence

import streamlit as st

from core.text import for_markdown
from core.workflows.worklist.review import WorklistRecord
from dashboard.pickers import choose
from dashboard.widgets import simulated_badge


def pick_worklist(records: Sequence[WorklistRecord]) -> WorklistRecord:
    named = {record.name: record for record in records}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        record = records[0]
        if len(records) > 1:
            with st.container(width=300):
                record = named[choose("Worklist", {n: n for n in named}, parameter="worklist")]
        else:
            st.markdown(f"**{for_markdown(record.name)}**", width="content")
        st.caption(for_markdown(f"Policy {record.policy.label}"), width="content")
        simulated_badge(record.simulated)
    return record
