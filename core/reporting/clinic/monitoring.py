"""Observed against expected events on a worklist."""

import pandas as pd
import plotly.graph_objects as go

from core.reporting import style
from core.reporting.blocks import Block, Chart, Section, Table, Text
from core.surveillance.monitoring import GroupWatch, Watch
from core.surveillance.outlook import in_100

TITLE = "What has happened, beside what was predicted"
_FINDINGS = {
    "too early": "Too early to say",
    "more": "More than predicted",
    "fewer": "Fewer than predicted",
    "as expected": "In line with the prediction",
}


def watch_section(watch: Watch | None) -> Section:
    if watch is None:
        text = "A worklist records recurrences and deaths, so it cannot check this model's outcome."
        return Section(TITLE, [Text(text, "note")])
    blocks: list[Block] = [Text("No patient has been followed for long enough to say yet.")]
    if watch.groups:
        label = watch.endpoint.label
        blocks = [
            _finding(watch),
            Chart(f"Patients in 100 with {label} so far", _figure(watch.groups), half=True),
            Table("By the model's group", _table(watch.groups), half=True),
        ]
    reasons = "; ".join(f"{number:,} {reason}" for reason, number in watch.left_out.items())
    method = (
        "Each patient's prediction covers only the time that they have been watched. Anyone with "
        "no event on record counts as clear today, so late reporting makes the model look too high."
    )
    return Section(TITLE, [*blocks, Text(f"{method} Not counted: {reasons or 'nobody'}.", "note")])


def _finding(watch: Watch) -> Text:
    everyone = watch.groups[-1]
    counts = (
        f"{everyone.events:,} of {everyone.patients:,} patients have had {watch.endpoint.label} so "
        f"far, and the model predicted {everyone.expected:,.0f}."
    )
    off = [group for group in watch.groups if group.finding in ("more", "fewer")]
    if off:
        where = "; ".join(f"{g.label.lower()}, {_FINDINGS[g.finding].lower()}" for g in off)
        advice = "Check that the records are up to date, then ask for the model to be validated."
        return Text(f"{counts} Beyond chance: {where}. {advice}", "warning")
    if everyone.finding == "too early":
        return Text(f"{counts} It is too early to say whether it holds.")
    return Text(f"{counts} Any difference is within chance.", "good")


def _table(groups: tuple[GroupWatch, ...]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": group.label,
            "Patients": group.patients,
            "Happened": group.events,
            "Predicted": round(group.expected),
            "Finding": _FINDINGS[group.finding],
        }
        for group in groups
    )


def _figure(groups: tuple[GroupWatch, ...]) -> go.Figure:
    names, observed = [g.label for g in groups], [g.observed_risk for g in groups]
    figure = style.figure("", "Patients in 100", height=280)
    predicted = [in_100(group.expected_risk) for group in groups]
    figure.add_bar(x=names, y=predicted, name="Predicted", marker_color=style.GREY)
    return figure.add_bar(
        x=names,
        y=[in_100(risk.value) for risk in observed],
        name="Happened, with its likely range",
        marker_color=style.BLUE,
        error_y={
            "array": [round(100 * (risk.high - risk.value)) for risk in observed],
            "arrayminus": [round(100 * (risk.value - risk.low)) for risk in observed],
            "color": style.ORANGE,
        },
    )
