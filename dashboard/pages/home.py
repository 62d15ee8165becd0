"""The Home page: what is running, where to start, and what the registry holds."""

from dataclasses import dataclass

import streamlit as st

from core.text import for_markdown
from core.workflows import demo
from core.workflows.access import Person, may
from core.workflows.cohorts import CohortRecord, list_cohorts
from core.workflows.models import ModelRecord, list_models
from core.workflows.runs import list_runs
from dashboard.formats import counted
from dashboard.navigation import link, may_open
from dashboard.run_progress import show_progress
from dashboard.widgets import confirmed, heading, notify, problems

_LISTED = 4


@dataclass(frozen=True)
class _Job:
    title: str
    icon: str
    text: str
    links: dict[str, str]  # by page


_JOBS = [
    _Job(
        "In clinic",
        "person",
        "One patient's risk in plain words, and how firm that figure is.",
        {"patient": "Look up a patient", "plan": "Check a plan"},
    ),
    _Job(
        "On follow-up",
        "checklist",
        "Who is overdue for a scan, and whose group has changed.",
        {"worklist": "Open the worklist", "surveillance": "Score a file"},
    ),
    _Job(
        "From your own data",
        "model_training",
        "A spreadsheet and DVH exports in, a checked model out.",
        {"importing": "Import a cohort", "train": "Train a model"},
    ),
]


def render(person: Person) -> None:
    heading("RadRisk", "Train, check and use your centre's own risk models after radiotherapy.")
    preparing = demo.is_preparing()  # read first, so that the lists are never older than this
    cohorts, models = list_cohorts(person), list_models(person, published=False)
    if preparing:
        _wait_for_demo()
    only_demo = all(cohort.created_by == demo.DEMO.name for cohort in cohorts)
    for run in list_runs(person)[::-1]:
        if run.active or (run.demo and only_demo):
            show_progress(person, run.id)

    if jobs := [job for job in _JOBS if any(map(may_open, job.links))]:
        for job, column in zip(jobs, st.columns(len(jobs)), strict=True):
            with column.card(job.title, icon=f":material/{job.icon}:"):
                st.markdown(job.text)
                with st.container(horizontal=True):
                    for page, label in job.links.items():
                        link(page, label)

    left, right = st.columns(2)
    with left.card("Cohorts", caption=_newest(len(cohorts))):
        _cohorts(cohorts)
    with right.card("Models", caption=_newest(len(models))):
        _models(models)
    if may(person, "own") and any(cohort.created_by == demo.DEMO.name for cohort in cohorts):
        _offer_removal(person)


@st.fragment(run_every=0.5)
def _wait_for_demo() -> None:
    if not demo.is_preparing():
        st.rerun()
    st.info("Preparing the demo cohorts. A demo run will start here in a moment.")


def _offer_removal(person: Person) -> None:
    loss = "Its cohorts, run, model, policy and worklist will be deleted, and will not come back."
    with problems():
        if confirmed("Remove the demo", loss, key="remove-demo", icon=":material/delete:"):
            demo.remove_demo(person)
            notify("Removed the demo.")
            st.rerun()


def _cohorts(records: list[CohortRecord]) -> None:
    if not records:
        st.markdown("There is none yet. Start with a spreadsheet that has a row for each patient.")
    with st.container(gap="xxsmall"):
        for record in records[:_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center"):
                link("cohorts", for_markdown(record.label), cohort=record.label)
                _facts(record, counted(record.patients, "patient"))


def _models(records: list[ModelRecord]) -> None:
    if not records:
        st.markdown("A model appears here when its run has finished.")
    with st.container(gap="xxsmall"):
        for record in records[:_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center"):
                link("models", for_markdown(record.label), model=record.label)
                auc = f" · AUC {record.auc.value:.2f}" if record.auc else ""
                _facts(record, record.status + (" · :red[unreliable]" if record.caution else auc))


def _facts(record: CohortRecord | ModelRecord, text: str) -> None:
    badge = " :orange-badge[simulated]" if record.simulated else ""
    st.markdown(f":gray[{text}]{badge}", width="stretch", text_alignment="right")


def _newest(total: int) -> str | None:
    return f"The newest {_LISTED} of {total:,}" if total > _LISTED else None
