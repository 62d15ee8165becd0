"""What the Models page lets a person do with one version, by their role."""

from collections.abc import Callable

import streamlit as st

from core.reporting.blocks import file_stem
from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.lifecycle import approve_model, delete_model, retire_model
from core.workflows.models import ModelRecord
from core.workflows.report import model_report
from core.workflows.runs import replay_run
from core.workflows.sharing import export_model
from dashboard.navigation import go_to, link
from dashboard.session import current_compute
from dashboard.widgets import confirmed, download, notify, problems


def actions(person: Person, record: ModelRecord) -> None:
    with problems(), st.container(horizontal=True, vertical_alignment="center"):
        stored = record.origin != "published"
        if stored and may(person, "own"):
            _lifecycle(person, record)
        _files(person, record)
        if stored and may(person, "model"):
            _upkeep(person, record)
        if record.run:
            link("results", "Results", run=record.run)
        link("validate", "Validate or compare", model=record.label)


def _lifecycle(person: Person, record: ModelRecord) -> None:
    if record.status != "approved" and not record.emptied:
        whom = "simulated patients only" if record.simulated else "patients"
        effect = f"Clinicians will be able to use it on {whom}. {record.caution}"
        _change(person, record, "Approve", effect, approve_model)
    if record.status != "retired":
        effect = "It will no longer score patients. Its record and its past scores stay."
        _change(person, record, "Retire", effect, retire_model)


def _change(
    person: Person, record: ModelRecord, verb: str, effect: str, change: Callable[..., ModelRecord]
) -> None:
    key, first = f"{verb}-{record.label}", verb == "Approve" and record.status == "candidate"
    with st.popover(verb, type="primary" if first else "secondary", key=f"ask-{key}"):
        st.markdown(for_markdown(effect))
        reason = st.text_input("Why, for the history (name no patient)", key=f"why-{key}")
        agreed = st.button(f"Yes, {verb.lower()}", type="primary", key=key)
    if agreed:
        changed = change(person, record.label, reason=reason.strip())
        notify(f"{changed.label} is {changed.status}.")
        go_to("models", model=changed.label)


def _files(person: Person, record: ModelRecord) -> None:
    label = record.label
    stem = file_stem(label, simulated=record.simulated)
    download("Report", lambda: model_report(person, label), f"{stem}-report.html")
    if not may(person, "model") or record.origin == "published" or record.status == "retired":
        return
    if record.shareable:
        download("Export", lambda: export_model(person, label), f"{stem}.radrisk")
    elif st.button("Export", icon=":material/download:"):
        export_model(person, label)  # refuses, and names the best model that can be exported


def _upkeep(person: Person, record: ModelRecord) -> None:
    about = "Train again from this model's record, and check that the result is the same."
    if record.run and st.button("Replay", icon=":material/replay:", help=about):
        compute = current_compute()
        run = replay_run(person, record.run, jobs=compute.jobs, scheduler=compute.scheduler)
        go_to("train", run=run)
    loss = f"{record.label} will be gone for good, with its run, its results and its scores."
    if confirmed("Delete", loss, key=f"delete-{record.label}", icon=":material/delete:"):
        delete_model(person, record.label)
        notify(f"Deleted {record.label}.")
        go_to("models")
