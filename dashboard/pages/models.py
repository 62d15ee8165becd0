"""The Models page: every version, where it came from, and what may be done with it."""

import pandas as pd
import streamlit as st

from core.text import for_markdown
from core.workflows.access import Person, may
from core.workflows.models import ModelRecord, list_models, load_model, model_history
from core.workflows.runs import run_status
from core.workflows.sharing import import_model
from dashboard.formats import PROTOCOLS, counted, moment, predicted, unit_or_levels
from dashboard.navigation import go_to, link
from dashboard.panels.models.actions import actions
from dashboard.pickers import pick_model
from dashboard.widgets import empty_state, heading, notify, problems, simulated_badge, table, upload

_STATUS_BADGES = {
    "candidate": ":blue-badge[Candidate]",
    "approved": ":green-badge[:material/verified: Approved]",
    "retired": ":gray-badge[:material/archive: Retired]",
}


def render(person: Person) -> None:
    heading("Models", "A version never changes. The clinic's pages use only those approved.")
    records = list_models(person)
    if all(record.origin == "published" for record in records):
        advice = "Train one on a cohort. Until then, only the published formulae are here."
        empty_state("There is no model of your own yet", advice, page="train", action="Train")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picker = st.container()
        if may(person, "model"):
            _import(person)
    with picker:
        record = pick_model(records)
    st.query_params["model"] = record.label  # the address is this version's own link
    _summary(person, record)

    inputs, lineage, history, everything = st.tabs(["Inputs", "Lineage", "History", "All models"])
    with inputs:
        table(_inputs(person, record))
    with lineage:
        _lineage(person, record)
    with history:
        _history(person, record)
    with everything:
        table(_listing(records))


def _import(person: Person) -> None:
    with st.popover("Import a model", icon=":material/upload:"), problems():
        file = upload("A file exported from RadRisk", key="model-file")
        if file and st.button("Import as a candidate", type="primary"):
            imported = import_model(person, file)
            notify(f"Imported {imported.label}. Validate it on your own patients before use.")
            go_to("models", model=imported.label)


def _summary(person: Person, record: ModelRecord) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{for_markdown(predicted(*record.endpoints))}**", width="content")
            if record.origin != "published":
                st.markdown(_STATUS_BADGES[record.status], width="content")
            simulated_badge(record.simulated)
        auc, patients, protocol = st.columns(3)
        of_event = for_markdown(f"For {record.endpoints[0].label}, with its 95% interval.")
        auc.metric("AUC", record.auc.show() if record.auc else "Not measured here", help=of_event)
        patients.metric(
            "Trained on", counted(record.patients, "patient") if record.patients else "–"
        )
        protocol.metric("Protocol", for_markdown(PROTOCOLS.get(record.protocol, record.protocol)))
        if record.parent:
            where = f"{record.cohort}, where this AUC was measured on held-out patients"
            st.caption(for_markdown(f"This is {record.parent}, recalibrated on {where}."))
        if record.emptied:
            st.warning("It held an erased patient's row, so it can no longer score.")
        if record.caution:
            st.warning(for_markdown(record.caution), icon=":material/warning:")
        actions(person, record)


def _inputs(person: Person, record: ModelRecord) -> pd.DataFrame:
    model = load_model(person, record.label)
    frame = pd.DataFrame(
        {
            "Input": [variable.label for variable in model.inputs],
            "Column": [variable.name for variable in model.inputs],
            "Unit or levels": [unit_or_levels(variable) for variable in model.inputs],
        }
    )
    if model.spreads:
        pairs = zip(model.inputs, model.spreads, strict=True)
        frame["Typical"] = [variable.show(spread.typical) for variable, spread in pairs]
        frame["Unknown in training"] = [f"{spread.missing:.0%}" for spread in model.spreads]
    return frame


def _lineage(person: Person, record: ModelRecord) -> None:
    facts = {
        "Origin": record.origin.capitalize(),
        "Made": record.created_at and f"{moment(record.created_at)}, by {record.created_by}",
        "From model": record.parent,
        "Cohort version": record.cohort,
    }
    if record.run:
        run = run_status(person, record.run)
        settings = run.settings
        facts |= {
            "Run": f"{run.id}, a replay of run {run.replay_of}" if run.replay_of else str(run.id),
            "Same model as the original": {True: "Yes", False: "No", None: ""}[run.reproduced],
            "Outcome asked for": settings.outcome,
            "Test site": settings.test_site or "None",
            "Seed": str(settings.seed),
            "Organ searched": settings.organ,
            "Each site left out in turn": "Yes" * settings.leave_sites_out,
            "Exportable learners only": "Yes" * settings.shareable,
            "Libraries": ", ".join(f"{name} {version}" for name, version in run.libraries.items()),
        }
    st.table(
        {name: for_markdown(fact) for name, fact in facts.items() if fact}, border="horizontal"
    )
    with st.container(horizontal=True):
        if record.cohort:
            link("cohorts", "Open the cohort", cohort=record.cohort)
        if record.parent:
            link("models", "Open the model that it came from", model=record.parent)


def _history(person: Person, record: ModelRecord) -> None:
    rows = [
        (moment(change.at), change.status.capitalize(), change.person, change.reason)
        for change in model_history(person, record.label)[::-1]
    ]
    if rows:
        table(pd.DataFrame(rows, columns=["When", "Became", "By", "Why"]))
    else:
        st.markdown("A published formula is built in, and never changes.")


def _listing(records: list[ModelRecord]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": record.label + " (simulated)" * record.simulated,
            "Status": "Built in" if record.origin == "published" else record.status.capitalize(),
            "Predicts": predicted(*record.endpoints),
            "AUC": record.auc.show() if record.auc else "",
            "Origin": record.origin.capitalize(),
            "Made": moment(record.created_at),
        }
        for record in records
    )
