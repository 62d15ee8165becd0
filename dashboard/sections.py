"""Draw report sections on a page, with a download for each figure and table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.reporting.blocks import (
    Block,
    Chart,
    Metrics,
    Section,
    Table,
    Text,
    Topics,
    file_stem,
    is_half,
)
from core.reporting.document import to_html
from core.spreadsheets import to_csv
from core.text import for_markdown
from dashboard.widgets import chart, table

_BOXES = {
    "good": partial(st.success, icon=":material/check_circle:"),
    "warning": partial(st.warning, icon=":material/warning:"),
    "bad": partial(st.error, icon=":material/block:"),
}


def show(sections: Sequence[Section], *, key: str = "section", simulated: bool = False) -> None:
    """Give each call on a page its own `key`. Downloads of `simulated` data say that they are."""
    for s, section in enumerate(sections):
        if section.title:
            st.subheader(for_markdown(section.title), anchor=False)
        for r, row in enumerate(section.rows()):
            places = st.columns(2, gap="medium") if is_half(row[0]) else [st.container()]
            for c, (place, block) in enumerate(zip(places, row, strict=False)):
                with place:
                    show_block(block, key=f"{key}-{s}-{r}-{c}", simulated=simulated)


@st.fragment
def show_topics(
    topics: Topics,
    *,
    key: str,
    simulated: bool = False,
    own: Mapping[str, Callable[[], None]] | None = None,
) -> None:
    """A tab for each topic. Only the open one is drawn, by its `own` function if it has one."""
    tabs = st.tabs(list(topics), key=f"{key}-tabs", on_change="rerun")
    for tab, (name, draw) in zip(tabs, topics.items(), strict=True):
        if not tab.open:
            continue
        with tab:
            if own and name in own:
                own[name]()
                continue
            sections = draw()
            if len(sections) == 1:
                sections = [replace(sections[0], title="")]
            show(sections, key=f"{key}-{name}", simulated=simulated)


def show_block(block: Block, *, key: str, simulated: bool = False) -> None:
    if isinstance(block, Text):
        _show_text(block)
    elif isinstance(block, Metrics):
        _show_metrics(block)
    else:
        show_title(block, key=key, simulated=simulated)
        if isinstance(block, Chart):
            chart(block.figure, key=key, name=file_stem(block.title, simulated=simulated))
        else:
            table(block.frame)
        if block.caption:
            st.caption(for_markdown(block.caption))


def show_title(block: Table | Chart, *, key: str, simulated: bool = False) -> None:
    """A figure's or table's name, and the button that downloads it alone."""
    kind = "html" if isinstance(block, Chart) else "csv"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{for_markdown(block.title)}**", width="stretch")
        st.download_button(
            "Figure" if isinstance(block, Chart) else "CSV",
            partial(_contents, block, simulated=simulated),
            f"{file_stem(block.title, simulated=simulated)}.{kind}",
            key=f"{key}-download",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def _contents(block: Table | Chart, *, simulated: bool) -> str | bytes:
    if isinstance(block, Table):
        return to_csv(block.frame).encode("utf-8-sig")
    return to_html(block.title, [Section("", [block])], simulated=simulated)


def _show_text(block: Text) -> None:
    text = for_markdown(block.text)
    points = "".join(f"\n- {for_markdown(point)}" for point in block.points)
    if block.tone in _BOXES:
        _BOXES[block.tone](f"**{text}**{points}" if points else text)
    elif block.tone == "note":
        st.caption(text + points)
    else:
        st.markdown(text + points)


def _show_metrics(block: Metrics) -> None:
    for place, metric in zip(st.columns(len(block.items), border=True), block.items, strict=True):
        with place, st.container(gap=None):
            st.metric(for_markdown(metric.label), for_markdown(metric.value))
            if metric.note:
                st.caption(for_markdown(metric.note))
