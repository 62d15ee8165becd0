"""Check a model on a local cohort and recalibrate it, or compare several models there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from core.cohorts.matching import cohort_inputs, match_columns
from core.reporting.validation import comparison_section, validation_summary, validation_topics
from core.text import for_markdown
from core.training.validation import Validation
from core.workflows.access import Person
from core.workflows.cohorts import CohortRecord, load_cohort
from core.workflows.models import ModelRecord, list_models, load_model
from core.workflows.validation import LocalData, compare_models, recalibrate_model, validate_model
from dashboard import sections
from dashboard.formats import predicted, unit_or_levels
from dashboard.navigation import go_to
from dashboard.pickers import pick_cohort, pick_model
from dashboard.widgets import heading, notify, problems, simulated_badge

T = TypeVar("T")


def render(person: Person) -> None:
    heading("Validate", "Check any model on your own patients before you rely on it.")
    left, middle, right = st.columns([2, 1, 1])
    with left:
        cohort = pick_cohort(person, label="Local cohort")
    if cohort is None:
        return
    site = middle.selectbox("Site", list(cohort.sites), index=None, placeholder="Every site")
    titles = {outcome.name: predicted(outcome) for outcome in cohort.outcomes}
    outcome = right.selectbox(
        "Outcome", list(titles), None, titles.__getitem__, placeholder="As the model's"
    )
    data, models = LocalData(cohort.label, site, outcome), list_models(person)
    one, several = st.tabs(["One model", "Compare models"], key="validate", on_change="rerun")
    with several if several.open else one:
        (_compare if several.open else _check)(person, models, cohort, data)


def _check(
    person: Person, models: Sequence[ModelRecord], cohort: CohortRecord, data: LocalData
) -> None:
    model = pick_model(models)
    data = replace(data, columns=_choose_columns(person, model, cohort))
    asked = (model.stamp, cohort.stamp, data)
    found = _on_request("Validate", asked, lambda: validate_model(person, model.label, data))
    if found is None:
        return
    simulated_badge(found.simulated)
    outcome = found.outcomes[0]
    if len(found.outcomes) > 1:
        by_label = {o.endpoint.label.capitalize(): o for o in found.outcomes}
        outcome = by_label[st.selectbox("Risk of", list(by_label), width=320)]
    sections.show([validation_summary(found, outcome)], key="summary", simulated=found.simulated)
    _offer_recalibration(person, model, data, found)
    sections.show_topics(validation_topics(found, outcome), key="checks", simulated=found.simulated)


def _choose_columns(
    person: Person, record: ModelRecord, local: CohortRecord
) -> dict[str, str | None]:
    """Only the user's changes are returned. A formula finds its own inputs by their meaning."""
    model, cohort = load_model(person, record.label), load_cohort(person, local.label)
    if not model.spreads:
        return {}
    matches = match_columns(cohort, model.inputs)
    matched = sum(column is not None for column in matches.values())
    title = f"Columns: {matched} of the model's {len(matches)} inputs are in this cohort"
    with st.expander(title, expanded=matched < len(matches)):
        options = [variable.name for variable in cohort.variables]
        edited = st.data_editor(
            pd.DataFrame(
                {
                    "Input": list(matches),
                    "Expects": [unit_or_levels(variable) for variable in model.inputs],
                    "Column": pd.Series(list(matches.values()), dtype=object),
                }
            ),
            column_config={"Column": st.column_config.SelectboxColumn(options=options)},
            disabled=["Input", "Expects"],
            hide_index=True,
            key=f"columns-{record.stamp}-{local.stamp}",
            placeholder="Not in this cohort",
        )
        st.caption("Double-click a cell under Column to choose another.")
    chosen = [column if isinstance(column, str) else None for column in edited["Column"]]
    changes = {name: c for name, c in zip(matches, chosen, strict=True) if c != matches[name]}
    values = cohort_inputs(cohort, [], model.inputs, changes).values
    for variable, column, read in zip(model.inputs, chosen, values.T, strict=True):
        if column and np.isnan(read).all() and not np.isnan(cohort.column(column)).all():
            st.warning(
                for_markdown(
                    f'"{column}" holds none of the values that the model knows for '
                    f"{variable.label} ({unit_or_levels(variable) or 'a number'}), so it counts as "
                    "unknown. Import the cohort again, and say under Codes what each stands for."
                )
            )
    return changes


def _offer_recalibration(
    person: Person, model: ModelRecord, data: LocalData, found: Validation
) -> None:
    needed = any(outcome.update.refit != "nothing" for outcome in found.outcomes)
    about = "Makes a new candidate version, with held-out figures of its own."
    if needed and found.trained_on < found.patients and st.button("Recalibrate", help=about):
        with problems():
            made = recalibrate_model(person, model.label, data).record
            notify(f"Made {made.label}. It needs approval before the clinic uses it.")
            go_to("models", model=made.label)


def _compare(
    person: Person, models: Sequence[ModelRecord], cohort: CohortRecord, data: LocalData
) -> None:
    labels = st.multiselect("Models, the present one first", [model.label for model in models])
    asked = (labels, cohort.stamp, data)
    if found := _on_request("Compare", asked, lambda: compare_models(person, labels, data)):
        simulated_badge(found.simulated)
        sections.show([comparison_section(found)], key="compare", simulated=found.simulated)


def _on_request(button: str, question: object, answer: Callable[[], T]) -> T | None:
    """The answer stays on the page until the question changes, and is never shown for another."""
    key = f"answer-{button}"
    if st.button(button, type="primary"):
        with st.spinner("Scoring the cohort"):
            st.session_state[key] = (question, answer())
    asked, found = st.session_state.get(key, (None, None))
    return found if asked == question else None
