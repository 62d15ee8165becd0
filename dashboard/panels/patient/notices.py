"""What the clinical pages say when they have no approved model to use."""

import streamlit as st

from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.demo import is_preparing
from core.workflows.patient import awaiting_approval
from core.workflows.runs import list_runs
from dashboard.navigation import link
from dashboard.widgets import empty_state


def no_model(person: Person, *, title: str = "There is no approved model yet") -> None:
    if mention_candidates(person):
        return
    if is_preparing() or any(run.active for run in list_runs(person)):
        advice = "A model is being trained now. Home shows its progress."
        empty_state(title, advice, page="home", action="See the progress")
    else:
        advice = "A modeller trains one on the centre's patients, and the owner approves it."
        empty_state(title, advice, page="train", action="Train a model")


def mention_candidates(person: Person) -> bool:
    """Say so if a trained model lacks only approval. Returns whether one does."""
    waiting = awaiting_approval(person)
    if waiting:
        label = waiting[0].label
        with st.container(border=True):
            st.markdown(
                f"**{for_markdown(label)} is trained and awaits approval.** The clinical pages use "
                "a model only once the owner has approved it."
            )
            link("models", "Review and approve it", model=label)
    return bool(waiting)
