"""The Cohorts page's choices. Each cohort keeps its own, and they survive a change of page."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.evaluation.characteristics import Characteristic, Filter
from core.text import for_markdown
from core.workflows.explore import Selection

_FILTERS_IN_A_ROW = 3


def choose_filters(whole: Selection, place: DeltaGenerator) -> list[Filter]:
    """The columns are chosen in `place`. A filter that is still blank keeps everyone."""
    with place:
        keys = choose_columns(whole, "Filter by", "filters", default=(), placeholder="No filter")
    filters = []
    for start in range(0, len(keys), _FILTERS_IN_A_ROW):
        for column, key in zip(st.columns(_FILTERS_IN_A_ROW), keys[start:], strict=False):
            one = whole.described[key]
            with column:
                ask = _ask_range if one.is_number else _ask_levels
                filters.append(ask(key, one, state_key(whole, f"filter-{key}")))
    return [one for one in filters if one is not None]


def choose_columns(
    selection: Selection,
    label: str,
    name: str,
    *,
    default: Sequence[str],
    among: Sequence[str] | None = None,
    most: int | None = None,
    placeholder: str = "Choose columns",
) -> list[str]:
    titles = _titles(selection)
    return st.multiselect(
        label,
        list(titles) if among is None else among,
        default[:most],
        format_func=titles.__getitem__,
        max_selections=most,
        placeholder=placeholder,
        key=state_key(selection, name),
        persist_state="session",
    )


def choose_column(
    selection: Selection, label: str, name: str, *, default: str | None = None, none: str
) -> str | None:
    """`none` is what the choice of no column is called."""
    titles = {"": none} | _titles(selection)
    chosen = st.selectbox(
        label,
        list(titles),
        list(titles).index(default or ""),
        format_func=titles.__getitem__,
        key=state_key(selection, name),
        persist_state="session",
    )
    return chosen or None


def state_key(selection: Selection, name: str) -> str:
    return f"cohorts-{selection.record.label}-{name}"


def _titles(selection: Selection) -> dict[str, str]:
    """Streamlit tells options apart by their text, so no two may read the same."""
    titles: dict[str, str] = {}
    for key, one in selection.described.items():
        titles[f"{one.title} [{key}]" if one.title in titles else one.title] = key
    return {key: title for title, key in titles.items()}


def _ask_levels(key: str, one: Characteristic, state: str) -> Filter | None:
    codes: dict[str, float | None] = {one.show(code): code for code in np.unique(one.known)}
    if len(one.known) < len(one.values):
        codes[one.show(np.nan)] = None
    labels = st.multiselect(
        for_markdown(one.title), codes, placeholder="Any", key=state, persist_state="session"
    )
    chosen = [codes[label] for label in labels]
    levels = tuple(code for code in chosen if code is not None)
    return Filter(key, levels, unknown=None in chosen) if chosen else None


def _ask_range(key: str, one: Characteristic, state: str) -> Filter | None:
    low, high = (
        place.number_input(
            label,
            value=None,
            format="%g",
            placeholder="Any",
            key=f"{state}-{side}",
            persist_state="session",
        )
        for place, side, label in zip(
            st.columns(2), ("low", "high"), (f"{for_markdown(one.title)} from", "to"), strict=True
        )
    )
    if low is None and high is None:
        return None
    unknown = len(one.values) - len(one.known)
    keep = bool(unknown) and st.checkbox(
        f"Keep the {unknown:,} unknown", key=f"{state}-unknown", persist_state="session"
    )
    return Filter(
        key, None, -np.inf if low is None else low, np.inf if high is None else high, keep
    )
