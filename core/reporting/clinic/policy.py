"""A policy and its cost in scans, in the clinic's words."""

from dataclasses import dataclass
from math import isnan

import pandas as pd
import plotly.graph_objects as go

from core.cohorts.outcome import Endpoint
from core.reporting import style
from core.reporting.blocks import Block, Chart, Metric, Metrics, Section, Table, Text
from core.reporting.clinic.patient import period
from core.surveillance.outlook import in_100
from core.surveillance.policy import Policy
from core.surveillance.workload import TradeOff, Workload

SMALLEST_GAIN_DAYS = 3
_MODEL, _ALIKE, _STAGE = "By this model", "Everyone on the same schedule", "By stage alone"


@dataclass(frozen=True)
class Setting:
    """The centre that the figures are scaled to, and the event that its scans look for."""

    patients_a_year: int
    sought: Endpoint

    @property
    def events(self) -> str:
        names = {"recurrence": "recurrences", "death": "deaths"}
        return names.get(self.sought.kind, f"cases of {self.sought.label}")

    @property
    def has_wait(self) -> bool:
        """No scan finds a death, and a yes/no outcome has no times."""
        return self.sought.kind != "death" and self.sought.horizon_days is not None


def policy_lines(policy: Policy) -> list[str]:
    return [
        f"High risk starts at about {in_100(policy.threshold)} in 100, by {policy.model}.",
        f"High risk, or not scored: {policy.high.name} (months {policy.high.written}).",
        f"Low risk: {policy.low.name} (months {policy.low.written}).",
        f"Months count from the last fraction. A scan counts from {policy.window_days} days before "
        "it is due.",
    ]


def workload_section(trade: TradeOff, threshold: float, setting: Setting) -> Section:
    chosen = trade.at(threshold)
    ways = {_MODEL: chosen, _ALIKE: trade.all_alike.costing(chosen.scans)}
    if trade.by_stage:
        ways[_STAGE] = trade.by_stage.costing(chosen.scans)
    rows = ways | {"Low-risk schedule for everyone": trade.all_alike.at(0)}
    table = pd.DataFrame(_row(name, way, setting) for name, way in rows.items())
    caption = "The last row, for reference, is without any extra scans."
    blocks: list[Block] = [_figures(trade, chosen, setting)]
    if setting.has_wait:
        blocks.append(_finding(ways))
    else:
        why = "The wait to the next scan is not given: it needs a model of recurrence, with dates."
        blocks.append(Text(why, "note"))
    return Section("", [*blocks, Table("Other ways to spend the same scans", table, caption)])


def basis_section(trade: TradeOff, threshold: float, setting: Setting) -> Section:
    blocks: list[Block] = [_assumptions(trade, setting)]
    if setting.has_wait:
        figure = _frontier_figure(trade, trade.at(threshold), setting)
        blocks.insert(0, Chart("More scans, a shorter wait", figure))
    return Section("", blocks)


def _assumptions(trade: TradeOff, setting: Setting) -> Text:
    points = [
        f"Future patients are like the {trade.patients:,} here, each scored by a fit that had not "
        "seen them. The figures are estimates, and small differences may be chance.",
        f"{setting.patients_a_year:,} patients start follow-up each year, and the service has run "
        "long enough for the yearly number of scans to settle.",
        "Everyone attends on the day.",
        '"The same schedule" lies between the two groups\' schedules. "By stage alone" gives the '
        "high-risk schedule to the worst stages until the scans are spent.",
    ]
    if setting.sought.horizon_days is None:
        points.append("The outcome has no dates, so everyone is counted for every scan.")
    else:
        points += [
            f"Scans stop at {setting.sought.label}"
            + (", or at death where the cohort records it." if setting.has_wait else "."),
            "Recorded dates cluster at the old scans, so the rate over time is smoothed. Beyond "
            "the cohort's follow-up, it is taken to stay level.",
        ]
    if setting.has_wait:
        points.append(
            f"The next scan finds all {setting.events}, and none shows itself sooner by symptoms."
        )
    points.append("This is about workload and earlier detection. It does not show lives saved.")
    return Text("Assumptions", "note", points)


def _figures(trade: TradeOff, chosen: Workload, setting: Setting) -> Metrics:
    patients, horizon = setting.patients_a_year, setting.sought.horizon_days
    high, scans = round(patients * chosen.high), round(patients * chosen.scans)
    extra = scans - round(patients * trade.all_alike.scans[0])  # as the table's rows differ
    items = [
        Metric("High-risk patients a year", f"{high:,}", f"and {patients - high:,} low-risk"),
        Metric(
            "CT scans a year",
            f"{scans:,}",
            f"{max(extra, 0):,} more than with everyone on the low-risk schedule",
        ),
        Metric(
            f"{setting.events.capitalize()} left in low risk",
            f"{patients * chosen.events_in_low:,.0f} a year",
            f"of {patients * trade.events:,.0f}"
            + (f" within {period(horizon)}" if horizon else ""),
        ),
    ]
    if setting.has_wait:
        note = f"on average, from {setting.sought.label}"
        items.append(Metric("Wait to the next scan", f"{chosen.wait_days:.0f} days", note))
    return Metrics(items)


def _finding(ways: dict[str, Workload]) -> Text:
    gains = {
        name: round(way.wait_days) - round(ways[_MODEL].wait_days)
        for name, way in ways.items()
        if name != _MODEL
    }

    def against(gain: int) -> str:
        if abs(gain) < SMALLEST_GAIN_DAYS:
            return "about the same as"
        return f"{abs(gain)} days {'shorter' if gain > 0 else 'longer'} than"

    words = {_ALIKE: "with everyone on the same schedule", _STAGE: "by stage alone"}
    clauses = ", and ".join(f"{against(gain)} {words[name]}" for name, gain in gains.items())
    return Text(f"For the same number of scans, the wait is {clauses}.")


def _row(name: str, way: Workload, setting: Setting) -> dict[str, str]:
    def a_year(share: float) -> str:
        return "–" if isnan(share) else f"{setting.patients_a_year * share:,.0f}"

    row = {
        "Scans are shared out": name,
        "Scans a year": a_year(way.scans),
        "High-risk patients": a_year(way.high),
        f"{setting.events.capitalize()} in low risk": a_year(way.events_in_low),
    }
    return row | {"Wait, in days": f"{way.wait_days:.0f}"} if setting.has_wait else row


def _frontier_figure(trade: TradeOff, chosen: Workload, setting: Setting) -> go.Figure:
    figure = style.figure("CT scans a year", "Wait, in days", height=320)
    curves = [
        (_MODEL, trade.by_model, style.BLUE, "solid"),
        (_STAGE, trade.by_stage, style.ORANGE, "dash"),
        (_ALIKE, trade.all_alike, style.GREY, "dot"),
    ]
    for name, way, colour, dash in curves:
        if way:
            scans = (setting.patients_a_year * way.scans).round()
            figure.add_trace(style.line(scans, way.wait_days.round(1), name, colour, dash=dash))
    return figure.add_scatter(
        x=[round(setting.patients_a_year * chosen.scans)],
        y=[round(chosen.wait_days, 1)],
        mode="markers",
        name="This threshold",
        marker={"color": style.BLUE, "size": 13},
    )
