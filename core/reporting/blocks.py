"""What a page and a report are both made of. All text in a block is plain, and shown literally."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

Tone = Literal["plain", "note", "good", "warning", "bad"]


@dataclass(frozen=True)
class Text:
    """A paragraph, with any `points` as a list below it. The last three tones get a box."""

    text: str
    tone: Tone = "plain"
    points: Sequence[str] = ()


@dataclass(frozen=True)
class Metric:
    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Metrics:
    """A row of key figures."""

    items: Sequence[Metric]


@dataclass(frozen=True)
class Table:
    """Cells are shown as they are, so format the numbers first. The index is not shown."""

    title: str
    frame: "pd.DataFrame"
    caption: str = ""
    half: bool = False  # sits beside a neighbour that is also half as wide


@dataclass(frozen=True)
class Chart:
    title: str
    figure: "Figure"
    caption: str = ""
    half: bool = False


Block = Text | Metrics | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str  # may be empty
    blocks: Sequence[Block]

    def rows(self) -> list[list[Block]]:
        """The blocks, with half-width neighbours in pairs."""
        rows = []
        for half, run in groupby(self.blocks, is_half):
            blocks, width = list(run), 2 if half else 1
            rows += [blocks[start : start + width] for start in range(0, len(blocks), width)]
        return rows


Topics = dict[str, Callable[[], Sequence[Section]]]  # by short name; drawn only when called


def all_sections(topics: Topics) -> list[Section]:
    return [section for draw in topics.values() for section in draw()]


def is_half(block: Block) -> bool:
    return isinstance(block, Table | Chart) and block.half


def file_stem(title: str, *, simulated: bool = False) -> str:
    """A name for a download, made of the title's letters and digits."""
    words = re.findall(r"[^\W_]+", title.lower())
    return "-".join(["simulated"] * simulated + words)[:80] or "radrisk"


def listed(names: Sequence[str], *, most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def show_p(p: float) -> str:
    """A p-value for a table: "<0.001", "0.042", "0.31", or a dash."""
    if math.isnan(p):
        return "–"
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
