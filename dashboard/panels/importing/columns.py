"""The Import page's editable proposal: the columns, and which is the id, the site and each date."""

import re
from collections.abc import Mapping
from typing import Any, get_args

import pandas as pd
import streamlit as st

from core.cohorts.build import Built
from core.cohorts.spec import ColumnSpec
from core.cohorts.tables.table import Cells
from core.cohorts.variable import Meaning, Variable
from core.reporting.blocks import Text, listed
from dashboard.panels.importing.draft import Draft
from dashboard.sections import show_block

DATE_ORDERS = {"day-first": "Day first (31/12/2021)", "month-first": "Month first (12/31/2021)"}

_ROLES = {
    "id": "Patient id",
    "site": "Hospital or set",
    "start": "First fraction (time zero)",
    "end": "Last fraction",
    "planning": "Planning scan",
    "birth": "Date of birth",
    "last_seen": "Last seen",
}
_ACRONYMS = r"\b([tnm]|bed|bmi|suv|fev1|dlco)\b"
_MEANINGS = {
    meaning: re.sub(
        _ACRONYMS,
        lambda found: found[0].upper(),
        meaning.replace("_", " ").capitalize(),
        flags=re.I,
    )
    for meaning in get_args(Meaning)
}
# For each editable column of the table: its key in the spec, and the words for that key's values.
_CHOICES: dict[str, tuple[str, Mapping[str, str]]] = {
    "Use": ("use", {"predictor": "Predictor", "browse": "Browse only", "ignore": "Not stored"}),
    "Type": ("kind", {"number": "Number", "ordinal": "Ordered", "category": "Category"}),
    "Meaning": ("meaning", {"none": "–", **_MEANINGS}),
}


def show_columns(draft: Draft) -> None:
    built = draft.built
    columns = {name: column for name, column in built.spec.columns.items() if column.use}
    variables = {variable.name: variable for variable in built.cohort.variables}
    rows = [
        _row(name, column, draft.table.cells[name], variables.get(name))
        for name, column in columns.items()
    ]
    if not rows:
        st.caption("Every column is an id, a site, a date or part of an outcome.")
        return
    key = f"import-columns-{id(draft)}-{draft.resets}"
    config: dict[str, Any] = {
        title: st.column_config.SelectboxColumn(
            options=list(words.values()), required=title == "Use"
        )
        for title, (_, words) in _CHOICES.items()
    }
    config["Column"] = st.column_config.TextColumn(pinned=True, width=190)
    config["In the file"] = st.column_config.TextColumn(width=135)
    config["Read as"] = st.column_config.TextColumn(width=170)
    config["Meaning"]["width"] = 130
    config["Unit"] = st.column_config.TextColumn(width=55)
    config["Codes"] = st.column_config.TextColumn(
        help="What codes stand for: 1=Male; 2=Female", width=65
    )
    config["0 is unknown"] = st.column_config.CheckboxColumn()
    st.data_editor(
        pd.DataFrame(rows),
        key=key,
        hide_index=True,
        height=min(35 * len(rows) + 38, 600),
        disabled=["Column", "In the file", "Read as"],
        column_config=config,
        placeholder="",
        on_change=lambda: apply_edits(draft, list(columns), st.session_state[key]["edited_rows"]),
    )
    derived = [v.label for v in built.cohort.predictors if v.source.derivation]
    st.caption(
        "Double-click a cell to change it. Models use predictors only."
        + (f" Worked out from these columns: {'; '.join(derived)}." if derived else "")
    )
    _show_left_out(built)


def apply_edits(draft: Draft, names: list[str], edits: Mapping[int, Mapping[str, Any]]) -> None:
    changes: dict[str, dict[str, Any]] = {}
    for row, cells in edits.items():
        keys = changes[names[int(row)]] = {}
        for title, value in cells.items():
            if title in _CHOICES:
                key, words = _CHOICES[title]
                keys[key] = next((code for code, word in words.items() if word == value), None)
            elif title == "Unit":
                keys["unit"] = (value or "").strip()
            elif title == "Codes":
                pairs = re.findall(r"([^=;,]+)=((?:[^=;,]|,(?![^=;,]*=))+)", value or "")
                keys["labels"] = {code.strip(): label.strip() for code, label in pairs}
            else:
                keys["zero_is_missing"] = bool(value)
    draft.set_columns(changes)


def show_roles(draft: Draft) -> None:
    spec, options = draft.built.spec, ["", *draft.table.columns]
    places = [*st.columns(4), *st.columns(4)]
    for place, (role, title) in zip(places, _ROLES.items(), strict=False):
        key = f"import-{role}-{id(draft)}-{draft.revision}"
        place.selectbox(
            title,
            options,
            options.index(spec.roles.get(role, "")),
            format_func=lambda column: column or "None",
            key=key,
            on_change=lambda role, key: draft.set_role(role, st.session_state[key]),
            args=(role, key),
        )
    orders, order_key = ["", *DATE_ORDERS], f"import-order-{id(draft)}-{draft.revision}"
    places[-1].selectbox(
        "Dates that could be either",
        orders,
        orders.index(spec.date_order),
        format_func=lambda order: DATE_ORDERS.get(order, "As the file's other dates"),
        key=order_key,
        on_change=lambda: draft.change(draft.choices.but(date_order=st.session_state[order_key])),
    )
    st.caption(
        "None of these is a predictor. A date of birth is turned into an age, and is not stored."
    )


def _show_left_out(built: Built) -> None:
    """The columns that no model will see, grouped by the reason."""
    reasons = {variable.name: variable.left_out for variable in built.cohort.variables}
    names: dict[str, list[str]] = {}
    for name, column in built.spec.columns.items():
        if column.use and (why := reasons.get(name, column.why)):
            names.setdefault(why.rstrip("."), []).append(name)
    if names:
        points = [
            f"{listed(columns)}: {why[0].lower()}{why[1:]}." for why, columns in names.items()
        ]
        show_block(Text("Left out of models:", points=points), key="import-left-out")


def _row(
    name: str, column: ColumnSpec, cells: Cells, variable: Variable | None
) -> dict[str, object]:
    chosen = {
        title: words.get(getattr(column, key) or "none") for title, (key, words) in _CHOICES.items()
    }
    order = " < " if variable and variable.kind == "ordinal" else ", "
    read_as = order.join(level.label for level in variable.levels[:12]) if variable else ""
    return {
        "Column": name,
        "In the file": " | ".join([text[:14] for text in cells.texts[:8] if text][:4]),
        **chosen,
        "Unit": column.unit,
        "Read as": read_as,
        "Codes": "; ".join(f"{code}={label}" for code, label in column.labels.items()),
        "0 is unknown": bool(column.zero_is_missing),
    }
