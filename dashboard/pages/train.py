"""The Train page: choose what to train, see what to expect, start it, and watch it."""

import os
from typing import get_args

import streamlit as st

from core.cohorts.cohort import Cohort
from core.text import for_markdown
from core.training.development import family_of
from core.training.outlook import Outlook, check_trainable
from core.training.settings import Protocol, Settings
from core.workflows.access import Person
from core.workflows.cohorts import CohortRecord, load_cohort
from core.workflows.runs import RunRecord, list_runs, start_run
from dashboard.formats import PROTOCOLS, counted, moment, predicted, rough_duration
from dashboard.navigation import link
from dashboard.pickers import pick_cohort
from dashboard.run_progress import show_progress
from dashboard.session import current_compute
from dashboard.widgets import empty_state, heading, problems, simulated_badge, table

_ABOUT: dict[Protocol, str] = {
    "recommended": "A calibrated average of several learners. Start here.",
    "hindocha": "The paper's 8 reductions × 10 learners, and the average of its top three.",
    "chen": "The paper's growing network, which searches dose and clinical variables.",
}
_STOPPED_SHOWN = 5
_NONE = ""  # no outcome or site has this name


def render(person: Person) -> None:
    heading("Train", "A run works in the background, so you can close this tab.")
    runs = list_runs(person)
    watched = [run for run in runs if run.active or str(run.id) == st.query_params.get("run")]
    with st.container():
        for run in watched[::-1]:
            show_progress(person, run.id)
    with st.container(), problems():
        _new_run(person)
    _earlier(person, [run for run in runs if run not in watched])


def _new_run(person: Person) -> None:
    choices, expectations = st.columns(2, gap="large")
    with choices:
        cohort = pick_cohort(person)
        if cohort is None:
            return
        if not cohort.outcomes:
            advice = "Import it again, and say which columns hold the event and its time."
            empty_state("This cohort has no outcome", advice, page="importing", action="Import")
            return
        settings = _settings(person, cohort)
    with expectations, st.card("Before you start", height="content"), problems():
        simulated_badge(cohort.simulated)
        _outlook(_check(person, cohort.label, cohort.stamp, settings))
        if st.button("Start training", type="primary", icon=":material/play_arrow:"):
            compute = current_compute()
            run = start_run(
                person, cohort.label, settings, jobs=compute.jobs, scheduler=compute.scheduler
            )
            st.query_params.update(cohort=cohort.label, run=str(run))
            st.rerun()


def _settings(person: Person, cohort: CohortRecord) -> Settings:
    left, right = st.columns(2)
    with left:
        outcome = _select("Outcome", _outcomes(load_cohort(person, cohort.label)), cohort)
    with right:
        sites = {site: f"{site} ({counted(n, 'patient')})" for site, n in cohort.sites.items()}
        about = "Its patients are locked away, and used once, to test the finished model."
        site = _select("Test site", {_NONE: "None: use every patient"} | sites, cohort, about)
    protocol = st.radio(
        "Protocol",
        get_args(Protocol),
        format_func=lambda name: PROTOCOLS[name],
        captions=[_ABOUT[name] for name in get_args(Protocol)],
        key="train-protocol",
        persist_state="session",
    )
    organ = None
    if protocol == "chen" and len(cohort.organs) > 1:
        lung_first = sorted(cohort.organs, key=lambda name: name != "lung")
        organ = _select("Organ to search", {name: name for name in lung_first}, cohort)
    with st.expander("More options"):
        seed = st.number_input(
            "Seed",
            0,
            2**31 - 1,
            help="The same seed gives the same model.",
            key="train-seed",
            persist_state="session",
        )
        leave_sites_out = len(cohort.sites) > 1 and st.checkbox(
            "Also leave each site out in turn, and test on it",
            key="train-sites",
            persist_state="session",
        )
        shareable = st.checkbox(
            "Use only learners that hold no patient's row, so that the model can be exported",
            key="train-shareable",
            persist_state="session",
        )
    return Settings(protocol, outcome, site, seed, leave_sites_out, organ, shareable)


def _outcomes(cohort: Cohort) -> dict[str, str]:
    together = {_NONE: "All three outcomes"} if family_of(cohort) else {}
    return together | {name: predicted(o.endpoint) for name, o in cohort.outcomes.items()}


def _select(
    label: str, options: dict[str, str], cohort: CohortRecord, about: str | None = None
) -> str | None:
    choice = st.selectbox(
        label,
        list(options),
        format_func=lambda value: options[value],
        help=about,
        key=f"train-{label}-{cohort.label}",
        persist_state="session",
    )
    return choice or None


@st.cache_resource(max_entries=32, show_spinner=False)
def _check(_person: Person, cohort: str, stamp: str, settings: Settings) -> Outlook:
    return check_trainable(load_cohort(_person, cohort), settings)


def _outlook(outlook: Outlook) -> None:
    size, compute = outlook.sample_size, current_compute()
    st.markdown(for_markdown(predicted(*outlook.endpoints)))
    counted_for = for_markdown(f"For {outlook.endpoints[0].label}, outside any test site.")
    patients, events, needed = st.columns(3)
    patients.metric("Outcome known", f"{outlook.patients:,}", help=counted_for)
    events.metric("Events", f"{outlook.events:,}", help=counted_for)
    needed.metric("Patients needed", f"{size.needed:,}", help="By Riley's criteria (BMJ 2020).")
    if size.enough:
        st.success(for_markdown(size.sentence))
    else:
        advice = "You can still train, but expect a less certain model. Fewer predictors help."
        st.warning(for_markdown(f"{size.sentence} {advice}"))
    cores = compute.jobs or os.cpu_count() or 1
    if compute.scheduler:
        st.caption(f"It goes to the cluster. One core takes {rough_duration(outlook.seconds)}.")
    else:
        duration = rough_duration(outlook.seconds / cores)
        st.caption(f"It should take {duration} on {counted(cores, 'core')}.")


def _earlier(person: Person, runs: list[RunRecord]) -> None:
    if not runs:
        return
    st.subheader("Earlier runs", anchor=False)
    for run in [run for run in runs if run.state != "finished"][:_STOPPED_SHOWN]:
        show_progress(person, run.id)
    rows = [
        {
            "Run": run.id,
            "Cohort": run.cohort + " (simulated)" * run.simulated,
            "Protocol": PROTOCOLS[run.settings.protocol],
            "Model": run.model or run.state.capitalize(),
            "AUC": run.auc.show() if run.auc else "",
            "Started": moment(run.created_at),
            "By": run.created_by,
        }
        for run in runs
    ]
    table(rows)
    link("results", "See their results")
