"""One run as a card: live while it works, and with what can be done about it afterwards."""

import streamlit as st

from core.text import for_markdown
from core.workflows import runs
from core.workflows.access import Person, may
from core.workflows.runs import RunRecord
from dashboard.formats import PROTOCOLS, rough_duration
from dashboard.navigation import link
from dashboard.session import current_compute
from dashboard.widgets import confirmed, problems, show_problem, simulated_badge

_REFRESH_SECONDS = 1


def show_progress(person: Person, run: int) -> None:
    """The whole page is drawn again when the run ends."""
    record = runs.run_status(person, run)
    with st.container(border=True, key=f"run-{run}"), problems():
        with st.container(horizontal=True, vertical_alignment="center"):
            title = f"Run {run}: {PROTOCOLS[record.settings.protocol]} on {record.cohort}"
            st.markdown(f"**{for_markdown(title)}**", width="content")
            simulated_badge(record.simulated)
        if record.demo and record.active:
            st.caption("This is the demo. Look around: its model will fill the clinic's pages.")
        if record.active:
            _live(person, run)
        elif record.state == "finished":
            _finished(record)
        else:
            _stopped(person, record)


@st.fragment(run_every=_REFRESH_SECONDS)
def _live(person: Person, run: int) -> None:
    record = runs.run_status(person, run)
    if not record.active:
        st.rerun()
    left = f"{rough_duration(record.seconds_left)} left" if record.seconds_left else ""
    text = " · ".join(filter(None, [f"{record.progress:.0%}", left, record.stage]))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.progress(min(max(record.progress, 0.0), 1.0), for_markdown(text))
        if may(person, "model") and st.button("Cancel", key=f"cancel-{run}"):
            runs.cancel_run(person, run)
            st.rerun()


def _finished(record: RunRecord) -> None:
    auc = f", with an AUC of {record.auc.show()}" if record.auc else ""
    replay = {
        True: f" It is the very model that run {record.replay_of} made.",
        False: f" It differs from the model that run {record.replay_of} made.",
        None: "",
    }
    st.markdown(for_markdown(f"Finished. It made {record.model}{auc}.{replay[record.reproduced]}"))
    with st.container(horizontal=True):
        link("results", "See the results", run=record.id)
        link("models", "Open the model", model=record.model or "")


def _stopped(person: Person, record: RunRecord) -> None:
    if record.state == "failed":
        show_problem(record.error)
    else:
        kept = "What was done is kept." if record.resumable else ""
        said = f"{record.state.capitalize()} at {record.progress:.0%}. {record.error} {kept}"
        st.markdown(for_markdown(said))
    if not may(person, "model"):
        return
    with st.container(horizontal=True):
        resume = record.resumable and st.button("Resume", key=f"resume-{record.id}")
        discard = confirmed("Discard", "The work done so far is lost.", key=f"discard-{record.id}")
    if resume:
        compute = current_compute()
        runs.resume_run(person, record.id, jobs=compute.jobs, scheduler=compute.scheduler)
        st.rerun()
    if discard:
        runs.delete_run(person, record.id)
        st.query_params.pop("run", None)
        st.rerun()
