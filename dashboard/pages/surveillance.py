"""Score a whole cohort or an uploaded file into high and low risk."""

import pandas as pd
import streamlit as st

from core.cohorts.tables.reading import FILE_TYPES
from core.files import File
from core.reporting.clinic.patient import ROUNDING, happens
from core.reporting.clinic.worklist import all_remarks, in_100s
from core.spreadsheets import to_csv, to_workbook
from core.surveillance.outlook import in_100
from core.surveillance.policy import grouping_head
from core.text import for_markdown
from core.workflows import audit
from core.workflows.access import Person
from core.workflows.cohorts import CohortRecord, list_cohorts
from core.workflows.labels import split_label
from core.workflows.models import ModelRecord, load_model
from core.workflows.patient import form_models, models_for_cohort, models_for_file
from core.workflows.scoring import score_cohort, score_file
from dashboard.panels.patient.notices import mention_candidates, no_model
from dashboard.panels.worklist.updates import begin_enrolment
from dashboard.pickers import pick_cohort
from dashboard.widgets import download, heading, simulated_badge, upload

_COHORT, _FILE = "A cohort", "A file"
_SCORED, _FITTING = "surveillance-scored", "surveillance-fitting"


def render(person: Person) -> None:
    heading("Surveillance", "Sort a cohort or a file of patients into high and low risk.")
    records = form_models(person)
    if not records:
        no_model(person)
        return
    if "surveillance-way" not in st.session_state:
        st.session_state.pop(_SCORED, None)
        st.session_state.pop(_FITTING, None)
    first, left, right = st.columns([2, 5, 4])
    way = first.segmented_control(
        "Patients from", [_COHORT, _FILE], default=_COHORT, required=True, key="surveillance-way"
    )
    source: File | str | None
    with left:
        if way == _FILE:
            source = upload("One row for each patient", key="surveillance-file", types=FILE_TYPES)
            if source is None:
                return
            records = _fitting(person, source, records)
        elif cohort := pick_cohort(person, _scorable_first(person, records)):
            source, records = cohort.label, models_for_cohort(person, cohort)
        else:
            return
    if not records:
        no_model(person, title="No approved model fits this cohort")
        return
    with right:
        record = st.selectbox("Model", records, format_func=lambda record: record.label)
    simulated_badge(record.simulated)
    if record.simulated and way == _FILE:
        mention_candidates(person)
        if not st.checkbox("The patients in this file are made up"):
            st.caption("The demo's model is not for real patients.")
            return
    is_done = st.session_state.get(_SCORED, (None,))[0] == (record.stamp, source)
    if way == _FILE or is_done or st.button("Score this cohort", type="primary"):
        _show_scores(person, record, source)


def _scorable_first(person: Person, models: list[ModelRecord]) -> list[CohortRecord]:
    """Cohorts with an approved model of their own come first."""
    trained_on = {split_label(model.cohort)[0] for model in models if model.cohort}
    return sorted(list_cohorts(person), key=lambda cohort: cohort.name not in trained_on)


def _fitting(person: Person, file: File, models: list[ModelRecord]) -> list[ModelRecord]:
    """Kept between clicks, since the whole file is read."""
    state, asked = st.session_state, (file, [model.stamp for model in models])
    if state.get(_FITTING, (None,))[0] != asked:
        state[_FITTING] = asked, models_for_file(person, file)
    records: list[ModelRecord] = state[_FITTING][1]
    return records


def _show_scores(person: Person, record: ModelRecord, source: File | str) -> None:
    model = load_model(person, record.label)
    head = grouping_head(model)
    scores = _scores(person, record, source, head.endpoint.name)
    if head.caution:
        st.warning(for_markdown(head.caution), icon=":material/warning:")
    for note in scores.attrs.get("notes", ()):
        st.caption(for_markdown(note))
    group = scores["group"].map({"high": "High risk", "low": "Low risk", "": "Not scored"})
    counts = {name: int((group == name).sum()) for name in ("High risk", "Low risk", "Not scored")}
    for place, (label, number) in zip(
        st.columns(4), ({"Patients": len(scores)} | counts).items(), strict=True
    ):
        place.metric(label, f"{number:,}", border=True)
    meaning = f"The risk is how many in 100 such patients {happens(head.endpoint)}."
    rule = (
        f"High risk starts at {in_100(head.threshold)}, the model's own threshold; a worklist "
        "follows its policy's instead."
    )
    st.caption(for_markdown(f"{meaning} {rule} {ROUNDING}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.pills(
            "Show", list(counts), key="surveillance-show", label_visibility="collapsed"
        )
        stem = f"{'simulated-' * record.simulated}scores"
        download(
            "CSV",
            lambda: _logged(person, record, to_csv(scores).encode("utf-8-sig")),
            f"{stem}.csv",
        )
        download(
            "Workbook",
            lambda: _logged(person, record, to_workbook({"Scores": scores})),
            f"{stem}.xlsx",
        )
    table = pd.DataFrame(
        {
            "Id": scores["id"],
            "Group": group,
            "Risk in 100": in_100s(scores["risk"]),
            "Note": all_remarks(scores["note"], model.inputs),
        }
    )
    table = table.iloc[(-scores["risk"].fillna(-1)).argsort(kind="stable")]
    st.dataframe(
        table[table["Group"] == shown] if shown else table, hide_index=True, placeholder=""
    )
    if st.button(
        "To recall these patients for scans, start a worklist", icon=":material/checklist:"
    ):
        begin_enrolment()


def _scores(person: Person, record: ModelRecord, source: File | str, outcome: str) -> pd.DataFrame:
    """Kept between clicks, since each scoring is stored and logged."""
    state = st.session_state
    if state.get(_SCORED, (None,))[0] != (record.stamp, source):
        if isinstance(source, File):
            scores = score_file(person, record.label, source, outcome=outcome)
        else:
            scores = score_cohort(person, record.label, source, outcome=outcome)
        state[_SCORED] = (record.stamp, source), scores
        st.rerun()
    return state[_SCORED][1]


def _logged(person: Person, record: ModelRecord, data: bytes) -> bytes:
    audit.record_alone(person, "exported scores", record.label)
    return data
