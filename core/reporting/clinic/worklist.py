"""A worklist as tables and a chart, for people who review it."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import compress

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.cohorts.variable import Variable
from core.models.scoring import SIMULATED
from core.reporting import style
from core.surveillance.differences import GROUP_WORDS, score_text
from core.surveillance.entry import Entry
from core.surveillance.outlook import in_100
from core.surveillance.policy import Policy
from core.surveillance.preview import Preview
from core.surveillance.recall import Counts, as_frame, recall_list

DEMAND_LABELS = {"low": "Low risk", "high": "High risk or not scored", "overdue": "Overdue now"}


def listing(rows: pd.DataFrame, inputs: Sequence[Variable] = ()) -> pd.DataFrame:
    """From `recall_list`'s rows, with news marked."""
    flags = {
        "Missing from sheet": rows["missing"] & rows["active"],
        "Changed group": rows["moved"],
        "New": rows["new"],
        "Overridden": rows["override"].notna(),
        "Date set by hand": rows["due_by_hand"].notna() & rows["active"],
        "Unusual patient": rows["unusual"],
        "Problem in sheet": (rows["input_problems"] != "") & rows["risk"].notna(),
    }
    marks = np.column_stack(list(flags.values())).tolist()
    return pd.DataFrame(
        {
            "Id": rows["patient_id"],
            "Name": rows["name"],
            "Date of birth": pd.to_datetime(rows["born"]),
            "To do": rows["need"].map(str),
            "Next scan": rows["due"],
            "Days overdue": rows["days_overdue"].astype("Int64"),
            "Group": [GROUP_WORDS[group] for group in rows["group"]],
            "Risk in 100": in_100s(rows["risk"]),
            "Status": rows["status"].map(str),
            "Flags": [", ".join(compress(flags, marked)) for marked in marks],
            "Note": rows["note"],
            "Last scan": pd.to_datetime(rows["last_scan"]),
            "About the score": all_remarks(rows["score_note"], inputs),
        },
        index=rows.index,
    )


def score_remarks(note: str, inputs: Sequence[Variable] = ()) -> str:
    """A score's note, for a place that already says whether it is simulated.

    Where the note lists `inputs` by their columns, they are given the names that a clinician knows.
    """
    note = note.removeprefix(SIMULATED).removeprefix(". ")
    labels = {v.name: v.label for v in inputs if v.name in note}
    if not labels:
        return note
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    return re.sub(rf"(?<=[:,] )({names})(?=, |\. | and \d|$)", lambda name: labels[name[0]], note)


def all_remarks(notes: pd.Series, inputs: Sequence[Variable]) -> pd.Series:
    return notes.map({note: score_remarks(note, inputs) for note in notes.unique()})


def in_100s(risks: pd.Series) -> pd.Series:
    return risks.astype(float).map(in_100, na_action="ignore").astype("Int64")


def reconciliation(counts: Counts) -> str:
    return (
        f"{counts.patients:,} patients = {counts.high:,} high risk + {counts.low:,} low risk + "
        f"{counts.unscored:,} not scored + {counts.closed:,} no longer on follow-up."
    )


def demand_table(demand: pd.DataFrame) -> pd.DataFrame:
    table = demand[list(DEMAND_LABELS)].rename(columns=DEMAND_LABELS)
    table.insert(0, "All scans", table.sum(axis=1))
    table.insert(0, "Month", demand.index.strftime("%b %Y"))
    return table.reset_index(drop=True)


def demand_figure(demand: pd.DataFrame) -> go.Figure:
    table = demand_table(demand)
    figure = style.figure("", "CT scans", height=330)
    colours = (style.LOW_RISK, style.HIGH_RISK, style.GREY)
    for label, colour in zip(DEMAND_LABELS.values(), colours, strict=True):
        figure.add_bar(x=table["Month"], y=table[label], name=label, marker_color=colour)
    totals = table["All scans"]
    labels = {"mode": "text", "textposition": "top center", "hoverinfo": "skip"}
    figure.add_scatter(x=table["Month"], y=totals, text=totals, showlegend=False, **labels)
    return figure.update_layout(barmode="stack", yaxis_range=[0, 1.15 * max(totals.max(), 1)])


def changes_table(preview: Preview) -> pd.DataFrame:
    """Changes of status and group first, and those who join last."""
    first = {"Status": 0, "Group": 1, "Latest sheet": 2, "Joined": 4}
    rows = [
        (entry.patient_id, entry.name, change.what, change.before, change.after)
        for place, changes in preview.changes.items()
        for entry in [preview.after[place]]
        for change in changes
    ]
    rows.sort(key=lambda row: first.get(row[2], 3))
    return pd.DataFrame(rows, columns=["Id", "Name", "What", "Before", "After"])


def problems_table(preview: Preview) -> pd.DataFrame:
    rows = [
        (problem.line or None, problem.patient_id, problem.text) for problem in preview.problems
    ]
    rows += [
        (None, entry.patient_id, score_remarks(entry.score_note)) for entry in preview.unscored
    ]
    return pd.DataFrame(rows, columns=["Row", "Id", "Problem"]).astype({"Row": "Int64"})


def moves_table(preview: Preview, old: Policy, new: Policy, *, today: date) -> pd.DataFrame:
    """Those on follow-up whose group or next scan differs under the new policy."""
    before = recall_list(as_frame(preview.before), old, today=today).sort_index()
    after = recall_list(as_frame(preview.after), new, today=today).sort_index()[: len(before)]
    regrouped = before["model_group"].fillna("") != after["model_group"].fillna("")
    redated = (before["due"] != after["due"]) & (before["due"].notna() | after["due"].notna())
    moving = (before["active"] | after["active"]) & (regrouped | redated)
    rows = [
        {
            "Id": preview.after[place].patient_id,
            "Name": preview.after[place].name,
            "Group now": _group(preview.before[place]),
            "Group after": _group(preview.after[place]),
            "Next scan now": before["due"][place],
            "Next scan after": after["due"][place],
        }
        for place in moving.index[moving]
    ]
    return pd.DataFrame(rows)


def _group(entry: Entry) -> str:
    kept = f" (kept {entry.override} by override)" if entry.override else ""
    return score_text(entry) + kept
