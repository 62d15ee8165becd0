"""One patient's risk as pictures: 100 figures, and a curve over time."""

from dataclasses import dataclass

import plotly.graph_objects as go

from core.reporting import style
from core.reporting.clinic.patient import verb
from core.surveillance.outlook import Outlook, Risk, in_100
from core.surveillance.schedule import DAYS_A_MONTH
from core.text import for_html

_FIGURE = "M0 4a4 4 0 1 0 0-8a4 4 0 1 0 0 8zM-7 17v-4a7 7 0 0 1 14 0v4z"
_COLUMNS, _STEP_X, _STEP_Y, _LINE = 20, 19, 27, 22
_SOLID = 'fill="{0}" stroke="{0}"'
_MARKS = {  # filled, half-filled and hollow, so that they differ in black and white too
    "event": _SOLID.format(style.VERMILION),
    "death": _SOLID.format(style.BLUE) + ' fill-opacity="0.4"',
    "clear": f'fill="none" stroke="{style.GREY}"',
}


@dataclass(frozen=True)
class _Share:
    count: int
    words: str
    mark: str


def icon_array(outlook: Outlook, *, survival: bool, ink: str = "#111") -> str:
    """An SVG of 100 patients with its key."""
    shares = _shares(outlook, survival)
    marks = [share.mark for share in shares for _ in range(share.count)]
    parts = [
        _figure(mark, 9 + _STEP_X * (place % _COLUMNS), 6 + _STEP_Y * (place // _COLUMNS))
        for place, mark in enumerate(marks)
    ]
    top = 10 + _STEP_Y * 100 // _COLUMNS
    for line, share in enumerate(shares):
        y = top + _LINE * line
        parts.append(_figure(share.mark, 9, y, scale=0.7))
        text = f'<tspan font-weight="700">{share.count}</tspan> {for_html(share.words)}'
        parts.append(f'<text x="24" y="{y + 11}" fill="{ink}">{text}</text>')
    width, height = _COLUMNS * _STEP_X, top + _LINE * len(shares)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="system-ui, sans-serif" font-size="14">'
        f"{''.join(parts)}</svg>"
    )


def risk_curves(risks: list[Risk], *, clear_days: float | None) -> go.Figure:
    figure = style.figure("Months from the start of treatment", "Patients in 100", height=250)
    colours = (style.VERMILION, style.PURPLE, style.BLUE)
    for risk, colour, dash in zip(risks, colours, ("solid", "dash", "dot"), strict=False):
        name = risk.endpoint.label.capitalize()
        line = style.line(risk.days / DAYS_A_MONTH, 100 * risk.curve, name, colour, dash=dash)
        figure.add_trace(line.update(hovertemplate="%{y:.0f} in 100 by month %{x:.0f}"))
    if clear_days is not None and clear_days < risks[0].days[-1]:
        today = clear_days / DAYS_A_MONTH
        line = {"color": style.GREY, "dash": "dot"}
        figure.add_shape(type="line", x0=today, x1=today, y0=0, y1=1, yref="paper", line=line)
        figure.add_annotation(x=today, y=1, yref="paper", text="Today", showarrow=False, xshift=22)
    top = min(100, max(50, 115 * max(risk.risk for risk in risks)))
    step = 3 if risks[0].days[-1] < 1100 else 12
    months = {"dtick": step, "range": [0, 1.01 * risks[0].days[-1] / DAYS_A_MONTH]}
    return figure.update_layout(showlegend=True, yaxis_range=[0, top], xaxis=months)


def _shares(outlook: Outlook, survival: bool) -> list[_Share]:
    if survival and (fates := outlook.fates):
        return [
            _Share(fates.recurrence, "have a recurrence", "event"),
            _Share(fates.death_without_recurrence, "die without a recurrence", "death"),
            _Share(fates.alive_and_clear, "are alive and clear", "clear"),
        ]
    count = in_100(outlook.main.risk)
    return [
        _Share(count, verb(outlook.main.endpoint), "event"),
        _Share(100 - count, "do not", "clear"),
    ]


def _figure(mark: str, x: float, y: float, *, scale: float = 1) -> str:
    return f'<path d="{_FIGURE}" transform="translate({x} {y}) scale({scale})" {_MARKS[mark]}/>'
