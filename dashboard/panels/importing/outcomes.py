"""The Import page's outcomes: how each is built, and the patient flow that results."""

from typing import get_args

import streamlit as st

from core.cohorts.outcome import OutcomeKind
from core.cohorts.quantities import DAYS_IN
from core.cohorts.spec import DEFAULT_HORIZON_DAYS, OutcomeSpec, spec_from
from core.cohorts.tables.cells import is_missing
from core.reporting.cohort import flow_table
from core.text import for_markdown
from dashboard.panels.importing.draft import Draft
from dashboard.sections import show_block
from dashboard.widgets import problems

_KINDS = {"rfs": "Recurrence or death", "other": "Something else"}
_TIMINGS = ("A time", "Dates", "Yes or no only")
_MOST_LABELS = 30


def show_outcomes(draft: Draft) -> None:
    built = draft.built
    with st.container(width=760):
        for name, outcome in (draft.unanswered | built.spec.outcomes).items():
            waiting = name not in built.spec.outcomes
            title = (
                f"{name}: needs an answer"
                if waiting
                else f"{name}, from {', '.join(outcome.columns)}"
            )
            with st.expander(for_markdown(title), expanded=waiting):
                _edit(draft, name, outcome)
        with st.expander(
            "Add an outcome", expanded=not (built.cohort.outcomes or draft.unanswered)
        ):
            _edit(draft, "", OutcomeSpec.model_construct())
    show_block(flow_table(built.report, list(built.cohort.outcomes.values())), key="import-flow")


def _edit(draft: Draft, name: str, outcome: OutcomeSpec) -> None:
    key = f"import-outcome-{id(draft)}-{draft.revision}-{name}-"
    first, second = st.columns(2)
    kinds = get_args(OutcomeKind)
    kind = first.selectbox(
        "What it is",
        kinds,
        kinds.index(outcome.kind or "other"),
        format_func=lambda kind: _KINDS.get(kind, kind.capitalize()),
        key=key + "kind",
    )
    label = second.text_input("Its name in sentences (optional)", outcome.label, key=key + "label")
    said = {
        "kind": kind,
        "label": label.strip(),
        **_event(draft, outcome, key),
        **_timing(draft, outcome, key),
    }
    with st.container(horizontal=True):
        save = st.button("Apply" if name else "Add", key=key + "save")
        remove = bool(name) and st.button("Remove", key=key + "remove", type="tertiary")
    if save or remove:
        with problems():
            name = name or _new_name(draft, label.strip() or ("event" if kind == "other" else kind))
            checked = None if remove else spec_from({"outcomes": {name: said}}).outcomes[name]
            draft.set_outcome(name, checked)
            st.rerun()


def _event(draft: Draft, outcome: OutcomeSpec, key: str) -> dict[str, object]:
    table = draft.table
    first, second = st.columns(2)
    event = first.multiselect("Event column", table.columns, outcome.event, key=key + "event")
    if not event:
        return {}
    texts = (text for column in event for text in table.cells[column].texts[:_MOST_LABELS])
    labels = sorted(
        {text for text in texts if not is_missing(text)}
        | {*outcome.event_values, *outcome.competing_values}
    )
    happened = second.multiselect(
        "Labels that mean the event",
        labels,
        outcome.event_values,
        placeholder="1, yes, dead…",
        key=key + "values",
    )
    first, second = st.columns(2)
    grade = first.number_input(
        "Or a grade of at least",
        value=outcome.min_grade,
        step=1.0,
        format="%g",
        placeholder="Not a grade",
        key=key + "grade",
    )
    competing = second.multiselect(
        "Labels for a competing death",
        labels,
        outcome.competing_values,
        placeholder="None",
        key=key + "competing",
    )
    return {
        "event": event,
        "event_values": happened,
        "min_grade": grade,
        "competing_values": competing,
    }


def _timing(draft: Draft, outcome: OutcomeSpec, key: str) -> dict[str, object]:
    columns = draft.table.columns
    usual = 1 if outcome.dates else 2 if outcome.event and not outcome.time else 0
    timing = st.radio("When it happened", _TIMINGS, usual, horizontal=True, key=key + "timing")
    if timing == _TIMINGS[2]:
        return {}
    said: dict[str, object] = {}
    if timing == _TIMINGS[1]:
        said["dates"] = st.multiselect(
            "Date columns (the earliest counts)", columns, outcome.dates, key=key + "dates"
        )
    else:
        first, second = st.columns(2)
        units = list(DAYS_IN)
        said["time"] = (
            first.selectbox("Time column", columns, _place(columns, outcome.time), key=key + "time")
            or ""
        )
        said["unit"] = second.selectbox(
            "Its unit", units, _place(tuple(units), outcome.unit), key=key + "unit"
        )
    first, second = st.columns(2)
    said["horizon_days"] = first.number_input(
        "Horizon (days)",
        1.0,
        value=outcome.horizon_days or DEFAULT_HORIZON_DAYS,
        step=365.0,
        format="%g",
        key=key + "horizon",
    )
    if timing == _TIMINGS[0]:
        said["censored_time"] = (
            second.selectbox(
                "Follow-up where the time is blank",
                columns,
                _place(columns, outcome.censored_time),
                placeholder="None",
                key=key + "censored",
            )
            or ""
        )
    return said


def _place(options: tuple[str, ...], chosen: str | None) -> int | None:
    return options.index(chosen) if chosen in options else None


def _new_name(draft: Draft, name: str) -> str:
    taken = draft.built.spec.outcomes
    return name if name not in taken else f"{name} {len(taken) + 1}"
