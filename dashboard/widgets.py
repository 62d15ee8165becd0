"""The pieces that every page shares. Text given to them is shown literally, never as Markdown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from core.errors import InputError
from core.files import File
from core.text import for_markdown
from dashboard.navigation import link

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_NOTICES = "notices"
_MOST_PLAIN_CELLS = 2000


def heading(title: str, purpose: str = "") -> None:
    """The top of a page: its name, and one line on what it is for."""
    st.title(for_markdown(title), anchor=False)
    if purpose:
        st.caption(for_markdown(purpose))


@contextmanager
def problems() -> Iterator[None]:
    """Show an `InputError` from the block as a plain message here, and go on after the block."""
    try:
        yield
    except InputError as error:
        show_problem(str(error))


def show_problem(message: str) -> None:
    lines = [for_markdown(line) for line in message.splitlines()]
    st.error("  \n".join(lines), icon=":material/error:")


def empty_state(title: str, advice: str, *, page: str = "", action: str = "") -> None:
    """Say what is missing and what to do next, with a link to the `page` where it is done."""
    with st.container(border=True):
        st.markdown(f"**{for_markdown(title)}**")
        st.markdown(for_markdown(advice))
        if page:
            link(page, action)


def simulated_badge(simulated: bool) -> None:
    if simulated:
        st.badge("Simulated data: not for clinical use", icon=":material/science:", color="orange")


def notify(message: str) -> None:
    """Confirm an action. The message survives a rerun or a change of page."""
    st.session_state.setdefault(_NOTICES, []).append(message)


def show_notices() -> None:
    for message in st.session_state.pop(_NOTICES, []):
        st.toast(for_markdown(message), icon=":material/check_circle:")


def chart(figure: "Figure", *, key: str, name: str = "figure", clickable: bool = False) -> Any:
    """`name` names the saved image. A clickable chart returns Streamlit's selection state."""
    on_select: Literal["rerun", "ignore"] = "rerun" if clickable else "ignore"
    config = {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "zoomIn2d", "zoomOut2d", "autoScale2d"],
        "toImageButtonOptions": {"filename": name, "scale": 3},
    }
    return st.plotly_chart(
        figure, key=key, config=config, on_select=on_select, selection_mode="points"
    )


def table(rows: "pd.DataFrame | Sequence[Mapping[str, object]]") -> None:
    """Text to read, so format the numbers first. A plain table is drawn sooner than Streamlit's
    grid and wraps long text, but only the grid copes with very many cells."""
    import pandas as pd

    from core.reporting.document import table_html

    frame = pd.DataFrame(rows)
    if frame.size > _MOST_PLAIN_CELLS:
        st.dataframe(frame, hide_index=True, placeholder="")
    else:
        st.html(f'<div class="plain-table" tabindex="0">{table_html(frame)}</div>')


def download(label: str, make: Callable[[], bytes | str], file_name: str, *, key: str = "") -> None:
    """`make` runs on the click, in another thread, so it must not call Streamlit."""
    st.download_button(
        for_markdown(label),
        make,
        file_name,
        key=key or f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
    )


def upload(label: str, *, key: str, types: Sequence[str] | None = None) -> File | None:
    given = st.file_uploader(label, types, key=key)
    return File(given.name, given.getvalue()) if given else None


def uploads(
    label: str, *, key: str, types: Sequence[str] | None = None, folder: bool = False
) -> list[File]:
    given = st.file_uploader(label, types, "directory" if folder else True, key=key)
    return [File(file.name, file.getvalue()) for file in given]


def confirmed(label: str, consequence: str, *, key: str, icon: str | None = None) -> bool:
    """A button for what cannot be undone: it says what will happen, and asks again."""
    with st.popover(for_markdown(label), icon=icon, key=f"ask-{key}"):
        st.markdown(for_markdown(consequence))
        return st.button(f"Yes, {for_markdown(label.lower())}", type="primary", key=key)
