"""Choose a cohort, a model or a run. A choice can come in a link, and follows between pages."""

from collections.abc import Mapping

import streamlit as st

from core.errors import InputError


def choose(label: str, options: Mapping[str, str], *, parameter: str) -> str:
    """One of `options` (value to label; not empty), the first by default.

    The address's `parameter` comes first, then the last choice made under that name on any page.
    A link to something that is not offered is refused, so that another never stands in for it.
    """
    last, widget = f"chosen-{parameter}", f"picker-{parameter}"
    linked = st.query_params.get(parameter)
    wanted = linked or st.session_state.get(last)
    fallback = None if linked else next(iter(options))
    st.session_state[widget] = wanted if wanted in options else fallback

    def remember() -> None:
        st.query_params[parameter] = st.session_state[widget] or ""

    choice: str | None = st.selectbox(
        label,
        list(options),
        format_func=lambda value: options[value],
        key=widget,
        on_change=remember,
    )
    if choice is None:
        raise InputError(f'The link names "{linked}", which is not here. Choose from the list.')
    st.session_state[last] = choice
    return choice
