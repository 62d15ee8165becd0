"""Import: upload a centre's files, check what is proposed, and store a cohort."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import PurePath

import streamlit as st

from core.cohorts.demos.sample import sample_workbook
from core.cohorts.outcome_reading import DateOrderError
from core.cohorts.spec import Spec, parse_spec
from core.cohorts.tables.reading import FILE_TYPES
from core.cohorts.template import template_workbook
from core.errors import InputError
from core.files import File
from core.reporting.blocks import Text
from core.reporting.importing import patient_rows, problem_cells, problem_summary
from core.spreadsheets import to_csv
from core.text import for_markdown
from core.workflows import labels
from core.workflows.access import Person
from core.workflows.importing import read_files, remembered_choices, store_previewed
from dashboard.formats import counted, predicted
from dashboard.navigation import link
from dashboard.panels.importing.columns import DATE_ORDERS, show_columns, show_roles
from dashboard.panels.importing.draft import Draft
from dashboard.panels.importing.outcomes import show_outcomes
from dashboard.sections import show_block
from dashboard.widgets import (
    download,
    heading,
    problems,
    show_problem,
    simulated_badge,
    upload,
    uploads,
)

_STATE = "import-draft"


def render(person: Person) -> None:
    heading("Import", "Your spreadsheet as it is, with one row for each patient.")
    left, right = st.columns([3, 2])
    with left:
        files = uploads(
            "Patients: one file, or one for each hospital", key="import-files", types=FILE_TYPES
        )
    with right:
        spec_file = upload("Spec, if you have one", key="import-spec", types=["toml"])
    if not files:
        st.session_state.pop(_STATE, None)
        st.markdown(
            "RadRisk proposes what each column means, and you can change any of it before anything "
            "is stored. Names, addresses and free text are never stored."
        )
        with st.container(horizontal=True):
            download("Template workbook", template_workbook, "radrisk-template.xlsx")
            download(
                "Sample of simulated patients",
                lambda: sample_workbook(today=date.today()),
                "simulated-sample.xlsx",
            )
        return
    if draft := _draft(person, files, spec_file):
        _show_summary(draft, PurePath(files[0].name).stem)
        _show_tabs(draft)


def _draft(person: Person, files: Sequence[File], spec_file: File | None) -> Draft | None:
    """The import in hand, begun afresh whenever the uploads change."""
    given = st.session_state["import-files"], st.session_state["import-spec"]
    stamp = [upload.file_id for upload in (*given[0], given[1]) if upload]
    if st.session_state.get(_STATE, (None,))[0] == stamp:
        held: Draft = st.session_state[_STATE][1]
        return held
    with st.spinner("Reading"):
        spec = parse_spec(spec_file.text()) if spec_file else None
        table = read_files(person, files, sheet=spec.sheet if spec else "")
        earlier = None if spec else remembered_choices(person, table)
        draft = None
        if earlier:
            with suppress(InputError):  # they do not fit this file, so the proposal is used
                draft = replace(Draft.start(person, table, earlier), remembered=True)
    try:
        draft = draft or Draft.start(person, table, spec or Spec())
    except DateOrderError as doubt:
        order = st.radio(
            for_markdown(
                f"The dates in '{doubt.column}' could be read either way. Which comes first?"
            ),
            list(DATE_ORDERS),
            None,
            format_func=DATE_ORDERS.__getitem__,
        )
        if not order:
            return None
        st.session_state[_STATE] = (
            stamp,
            Draft.start(person, table, (spec or Spec()).but(date_order=order)),
        )
        st.rerun()
    st.session_state[_STATE] = stamp, draft
    return draft


def _show_summary(draft: Draft, stem: str) -> None:
    cohort, report = draft.built.cohort, draft.built.report
    counts = [counted(len(cohort), "patient"), counted(len(cohort.predictors), "predictor")]
    if set_aside := report.rows - report.patients:
        counts.append(f"{counted(set_aside, 'row')} set aside")
    if report.problems:
        counts.append(counted(len(report.problems), "problem"))
    if report.assumptions:
        counts.append(counted(len(report.assumptions), "assumption"))
    flows = {predicted(o.endpoint): report.flow(o) for o in cohort.outcomes.values()}
    events = [f"{title}: {flow.events:,} of {flow.analysed:,}" for title, flow in flows.items()]
    with st.container(border=True):
        about, naming, action = st.columns([5, 2, 1.6], vertical_alignment="bottom")
        about.markdown(
            "  \n".join(
                [f"**{', '.join(counts)}**", *map(for_markdown, events or ["No outcome yet"])]
            )
        )
        with about:
            simulated_badge(cohort.simulated)
        name = naming.text_input(
            "Cohort name", labels.name_from(stem)[:40], key=f"import-name-{id(draft)}"
        )
        if action.button(
            "Import cohort", type="primary", width="stretch", disabled=bool(draft.stored_as)
        ):
            with problems():
                record = store_previewed(
                    draft.person, name, draft.built, draft.table, draft.choices
                )
                draft.stored_as = record.label
                st.rerun()
        if draft.stored_as:
            show_block(Text(f"Imported as {draft.stored_as}.", "good"), key="import-done")
            with st.container(horizontal=True):
                link("cohorts", "Explore it", cohort=draft.stored_as)
                link("dose", "Add DVHs", cohort=draft.stored_as)
                link("train", "Train a model", cohort=draft.stored_as)
    if draft.refusal:
        show_problem(draft.refusal)
    if report.questions:
        advice = "It can be browsed as it is. Before training, answer this under Outcomes:"
        show_block(Text(advice, "warning", report.questions), key="import-questions")
    if draft.remembered:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "Your choices from the last file like this one are applied.", width="content"
            )
            if st.button("Start from the proposal", type="tertiary"):
                draft.change(Spec(date_order=draft.choices.date_order))
                draft.remembered = False
                st.rerun()


def _show_tabs(draft: Draft) -> None:
    built = draft.built
    first = "Outcomes" if draft.asked else "Columns"
    titles = [
        "Columns",
        "Id, site and dates",
        "Outcomes",
        "Preview",
        "Problems and assumptions",
        "Spec",
    ]
    columns, roles, outcomes, rows, faults, spec = st.tabs(
        titles, default=first, key=f"import-tabs-{id(draft)}"
    )
    with columns:
        show_columns(draft)
    with roles:
        show_roles(draft)
    with outcomes:
        show_outcomes(draft)
    with rows:
        st.dataframe(patient_rows(built.cohort, built.ids), hide_index=True)
        st.caption("The first patients, as a model will see them.")
    with faults:
        _show_problems(draft)
    with spec:
        _show_spec(draft)


def _show_problems(draft: Draft) -> None:
    report = draft.built.report
    if report.problems:
        st.dataframe(problem_summary(report), hide_index=True, placeholder="")
        download(
            "Every problem, by cell",
            lambda: to_csv(problem_cells(report)).encode("utf-8-sig"),
            "import-problems.csv",
        )
    else:
        st.markdown("No cell had a problem.")
    if shared := draft.built.shared_ids:
        show_block(
            Text(f"Ids shared by rows that differ: {', '.join(shared[:100])}"), key="import-shared"
        )
    if remarks := [*report.assumptions, *draft.dose_notes]:
        show_block(Text("What was assumed or passed over:", points=remarks), key="import-assumed")


def _show_spec(draft: Draft) -> None:
    key = f"import-toml-{id(draft)}-{draft.revision}"
    complete = draft.built.spec.to_toml()
    text = st.text_area(
        "The complete spec. `radrisk import --spec` takes it too.", complete, height=320, key=key
    )
    with st.container(horizontal=True):
        apply = st.button("Apply this spec")
        download("Spec", lambda: complete, "spec.toml")
    if apply:
        with problems():
            draft.apply(parse_spec(text))
            st.rerun()
