"""The Cohorts page's summaries, which every role may see."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.arrays import Bools
from core.evaluation import summaries
from core.evaluation.characteristics import SITE, main_keys, outcome_title
from core.evaluation.survival import compare_groups
from core.evaluation.table_one import table_one as describe
from core.reporting import cohort_figures
from core.reporting.blocks import Block, Section, Table, Text, file_stem
from core.reporting.cohort import flow_table, left_out_table, table_one_block
from core.reporting.survival import survival_charts
from core.spreadsheets import to_workbook
from core.workflows.access import Person
from core.workflows.explore import Selection, selection_report
from dashboard import sections
from dashboard.formats import counted
from dashboard.panels.cohorts.inputs import choose_column, choose_columns, state_key
from dashboard.widgets import download

_FIRST_DISTRIBUTIONS, _MOST_DISTRIBUTIONS = 4, 12
_TABLE_ONE_ON_SCREEN = 25
_FIRST_CORRELATIONS, _MOST_CORRELATIONS = 20, 40
_BANDS = {2: "Halves", 3: "Thirds", 4: "Quarters"}


def distributions(selection: Selection) -> None:
    left, right = st.columns([2, 1])
    with left:
        first = main_keys(selection.described)[:_FIRST_DISTRIBUTIONS]
        keys = choose_columns(selection, "Show", "shown", default=first, most=_MOST_DISTRIBUTIONS)
    with right:
        groups = _choose_groups(selection, "Colour by", "colour", unknown=True)
    found = [summaries.distribution(selection.column(key), groups) for key in keys]
    _show(selection, [cohort_figures.distribution_chart(one) for one in found])


def table_one(selection: Selection) -> None:
    left, right = st.columns([1, 2])
    with left:
        by_site = SITE if len(selection.cohort.site_names) > 1 else None
        by_outcome = next(iter(selection.outcome_keys), None)
        groups = _choose_groups(selection, "Columns", "table-by", default=by_site or by_outcome)
    with right:
        usual = "The predictors and outcomes"
        keys = choose_columns(selection, "Rows", "table-rows", default=(), placeholder=usual)
    by = st.session_state[state_key(selection, "table-by")]
    keys = keys or [key for key in main_keys(selection.described) if key != by]

    def table(most: int) -> Table:
        columns = map(selection.column, keys[:most])
        described = describe(columns, groups if by else {}, patients=len(selection))
        return table_one_block(described, not_shown=len(keys[most:]))

    def workbook() -> bytes:
        whole = table(len(keys))
        notes = [whole.caption, *["Simulated data."] * selection.record.simulated]
        return to_workbook({"Table 1": whole.frame, "Notes": pd.DataFrame({"Notes": notes})})

    _show(selection, [table(_TABLE_ONE_ON_SCREEN)])
    stem = file_stem(f"Table 1 {selection.record.name}", simulated=selection.record.simulated)
    download(f"Download all {counted(len(keys), 'characteristic')}", workbook, f"{stem}.xlsx")


def survival(selection: Selection) -> None:
    timed = {n: o for n, o in selection.cohort.outcomes.items() if o.follow_up.days is not None}
    if not timed:
        st.info("Curves need an outcome with times or dates, and this cohort has none.")
        return
    left, right = st.columns(2)
    name = left.selectbox(
        "Outcome",
        list(timed),
        format_func=lambda name: outcome_title(timed[name]),
        key=state_key(selection, "outcome"),
        persist_state="session",
    )
    with right:
        groups = _choose_groups(selection, "One curve for each", "curves-by")
    outcome = selection.outcome(name)
    if comparison := compare_groups(outcome.follow_up, groups):
        _show(selection, survival_charts(comparison, outcome.endpoint))
    else:
        st.info("None of these patients has usable follow-up for this outcome.")


def missing_values(selection: Selection) -> None:
    columns = [selection.column(key) for key in _stored_columns(selection)]
    missing = summaries.missing_map(columns, patients=len(selection))
    if missing.titles:
        _show(selection, [cohort_figures.missing_chart(missing)])
    else:
        st.info("No value is missing for these patients.")


def correlations(selection: Selection) -> None:
    described = selection.described
    ordered = [key for key, one in described.items() if summaries.has_order(one)]
    usual = [key for key in main_keys(described) if summaries.has_order(described[key])]
    keys = choose_columns(
        selection,
        "Columns",
        "correlated",
        default=(),
        among=ordered,
        most=_MOST_CORRELATIONS,
        placeholder=f"The first {min(len(usual), _FIRST_CORRELATIONS)}",
    )
    keys = keys or usual[:_FIRST_CORRELATIONS]
    if len(keys) < 2:
        st.info("Choose two or more columns that are numbers, ordered or yes/no.")
        return
    found = summaries.correlations([selection.column(key) for key in keys])
    _show(selection, [cohort_figures.correlation_chart(found)])


def flow(person: Person, selection: Selection) -> None:
    report = selection_report(person, selection)
    outcomes = [selection.outcome(name) for name in selection.cohort.outcomes]
    blocks: list[Block] = [flow_table(report, outcomes)]
    if report.questions:
        blocks.append(Text("Before this cohort can be trained on", "warning", report.questions))
    left_out = left_out_table(selection.cohort.variables, report.not_stored)
    blocks.append(left_out if len(left_out.frame) else Text("No column was left out."))
    if report.assumptions:
        blocks.append(Text("What the import assumed:", points=report.assumptions))
    _show(selection, blocks)


def _choose_groups(
    selection: Selection,
    label: str,
    name: str,
    *,
    default: str | None = None,
    unknown: bool = False,
) -> dict[str, Bools]:
    with st.container(horizontal=True):
        key = choose_column(selection, label, name, default=default, none="All patients together")
        bands = 2
        if key and selection.described[key].is_number:
            bands = st.selectbox(
                "Cut into",
                list(_BANDS),
                format_func=_BANDS.__getitem__,
                key=state_key(selection, f"{name}-bands"),
                persist_state="session",
                width=130,
            )
    groups = selection.groups(key, bands=bands, unknown=unknown)
    if hidden := len(selection) - sum(int(rows.sum()) for rows in groups.values()):
        least = selection.smallest_group
        reasons = ["not known"] * (not unknown) + [f"smaller than {least}"] * (least > 1)
        st.caption(f"Left out: {counted(hidden, 'patient')} whose group is {' or '.join(reasons)}.")
    return groups


def _stored_columns(selection: Selection) -> list[str]:
    """A DVH's variables are missing together, so its main ones stand for them all."""
    main = set(main_keys(selection.described))
    outcomes = selection.outcome_keys
    return [
        key
        for key, one in selection.described.items()
        if key not in outcomes and (key in main or not one.variable.dose)
    ]


def _show(selection: Selection, blocks: Sequence[Block]) -> None:
    sections.show([Section("", blocks)], key="cohorts", simulated=selection.record.simulated)
