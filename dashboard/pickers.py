"""Choose a cohort, a model or a run. A choice can come in a link, and follows between pages."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.errors import InputError
from core.workflows.access import Person
from core.workflows.cohorts import CohortRecord, list_cohorts
from core.workflows.labels import split_label
from core.workflows.models import ModelRecord
from core.workflows.runs import RunRecord
from dashboard.formats import PROTOCOLS, counted
from dashboard.widgets import empty_state


def pick_cohort(
    person: Person, records: Sequence[CohortRecord] | None = None, *, label: str = "Cohort"
) -> CohortRecord | None:
    """One of `records`, or of every version. With no cohort at all, it says how to get one."""
    records = list_cohorts(person, all_versions=True) if records is None else records
    if not records:
        advice = "A cohort comes from a spreadsheet with one row for each patient."
        empty_state("There is no cohort yet", advice, page="importing", action="Import a cohort")
        return None
    options = {r.label: _option(r, r.label, counted(r.patients, "patient")) for r in records}
    return records[list(options).index(choose(label, options, parameter="cohort"))]


def pick_model(records: Sequence[ModelRecord], *, label: str = "Model") -> ModelRecord:
    options = {
        r.label: _option(r, r.label, "published formula" if r.origin == "published" else r.status)
        for r in records
    }
    return records[list(options).index(choose(label, options, parameter="model"))]


def pick_run(records: Sequence[RunRecord], *, label: str = "Run") -> RunRecord:
    options = {
        str(r.id): _option(
            r, f"Run {r.id}", r.cohort, PROTOCOLS[r.settings.protocol], r.model or r.state
        )
        for r in records
    }
    return records[list(options).index(choose(label, options, parameter="run"))]


def choose(label: str, options: Mapping[str, str], *, parameter: str) -> str:
    """One of `options` (value to label; not empty), the first by default.

    The address's `parameter` comes first, then the last choice made under that name on any page.
    A link to something that is not offered is refused, so that another never stands in for it.
    """
    state, widget, last = st.session_state, f"picker-{parameter}", f"chosen-{parameter}"
    if linked := st.query_params.get(parameter):
        offered = (value for value in options if linked in (value, split_label(value)[0]))
        shown, state[widget] = state.get(widget), next(offered, None)
        if state[widget] != shown:
            state[last] = state[widget]
    else:
        wanted = (state.get(widget), state.get(last), *options)
        state[widget] = next(value for value in wanted if value in options)

    def remember() -> None:
        st.query_params[parameter] = state[last] = state[widget] or ""

    choice: str | None = st.selectbox(
        label,
        list(options),
        format_func=lambda value: options[value],
        key=widget,
        on_change=remember,
    )
    if choice is None:
        raise InputError(f'The link names "{linked}", which is not here. Choose from the list.')
    return choice


def _option(record: CohortRecord | ModelRecord | RunRecord, *parts: str) -> str:
    return " · ".join([*parts, *(["simulated"] if record.simulated else [])])
