"""Sections as one HTML file that needs nothing else, makes no request, and prints well."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from core.reporting.blocks import Chart, Section, Table, file_stem, is_half
from core.spreadsheets import to_csv

if TYPE_CHECKING:
    import pandas as pd


def to_html(
    title: str, sections: Sequence[Section], *, subtitle: str = "", simulated: bool = False
) -> str:
    """Plotly's script is built in if there is a chart to draw."""
    blocks = [block for section in sections for block in section.blocks]
    script = ""
    if any(isinstance(block, Chart) for block in blocks):
        from plotly.offline import get_plotlyjs

        script = get_plotlyjs()
    return _template("document.html").render(
        title=title,
        subtitle=subtitle,
        simulated=simulated,
        sections=sections,
        plotly=script,
        is_half=is_half,
        kind=lambda block: type(block).__name__,
        stem=partial(file_stem, simulated=simulated),
        csv_address=_csv_address,
        table_html=table_html,
    )


def table_html(frame: "pd.DataFrame") -> str:
    """Every cell is shown literally, and a missing one is blank."""
    return _template("table.html").render(frame=frame.astype("string").fillna(""))


def _csv_address(table: Table) -> str:
    return "data:text/csv;charset=utf-8," + quote(to_csv(table.frame), encoding="utf-8-sig")


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("core.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)
