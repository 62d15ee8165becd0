"""Show which of a sheet's columns are read, and let a person correct that."""

from dataclasses import replace

import streamlit as st

from core.cohorts.sources import DateOrder
from core.cohorts.tables.reading import read_table
from core.cohorts.tables.table import Table
from core.files import File
from core.models.model import Model
from core.surveillance.sheet_layout import ROLES, Layout, find_columns

_TABLE = "worklist-sheet"
_ORDERS: dict[DateOrder, str] = {
    "": "As the sheet shows",
    "day-first": "Day first: 03/04 is 3 April",
    "month-first": "Month first: 03/04 is 4 March",
}


def settle_layout(file: File, model: Model, remembered: Layout) -> Layout:
    table = _table(file)
    present = {
        role: named for role, named in remembered.columns.items() if all(map(table.find, named))
    }
    remembered = replace(remembered, columns=present)
    found, chosen, key = find_columns(table, model, remembered), {}, hash(file)
    with st.expander("How the sheet is read"):
        places = st.columns(4) * 3
        for place, (role, label) in zip(places, ROLES.items(), strict=False):
            columns = place.multiselect(
                label,
                table.columns,
                found[role],
                placeholder="Not in the sheet",
                key=f"{role}-{key}",
            )
            if columns != found[role]:
                chosen[role] = columns
        order = places[-1].selectbox(
            "Dates",
            list(_ORDERS),
            list(_ORDERS).index(remembered.date_order),
            _ORDERS.__getitem__,
            key=f"order-{key}",
        )
        st.caption(
            "Your corrections are kept for the next sheet. The model's inputs are found by name."
        )
    return remembered.corrected(chosen, order)


def _table(file: File) -> Table:
    state = st.session_state
    if state.get(_TABLE, (None,))[0] != file:
        state[_TABLE] = file, read_table(file)
    table: Table = state[_TABLE][1]
    return table
