"""Dose-volume histograms as figures, and the table of which file went to which patient."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.dose.curve import Curve, CurveSet
from core.dose.matching import Match
from core.dose.plan import Unread
from core.dose.spread import CurveSpread
from core.reporting.style import BLUE, GREEN, GREY, VERMILION, band, colour, figure, line, tint

_MOST_CURVES = 300
_ORDER = ("doubtful", "not read", "unmatched", "matched", "left out")


def cohort_figure(
    organ: str,
    groups: Mapping[str, CurveSpread | None],
    each: CurveSet | None = None,
    patient: Curve | None = None,
) -> go.Figure:
    """Each group's median with its quartiles, over the patients' own curves."""
    drawn = _axes(f"{organ.capitalize()} volume (%)", height=430)
    if each is not None:
        volume = each.volume[each.known]
        volume = volume[:: 1 + len(volume) // (_MOST_CURVES + 1)]
        breaks = np.full((len(volume), 1), np.nan)
        doses = np.tile(np.append(each.dose_gy, np.nan), len(volume))
        trace = line(doses, (100 * np.hstack([volume, breaks]).ravel()).round(1), "", GREY)
        drawn.add_trace(trace.update(line={"width": 0.6, "color": tint(GREY, 0.25)}))
    for (label, spread), hue in zip(groups.items(), (VERMILION, BLUE)[-len(groups) :], strict=True):
        if spread:
            drawn.add_trace(band(spread.dose_gy, 100 * spread.low, 100 * spread.high, hue))
            name = f"{label} ({spread.patients:,})"
            drawn.add_trace(line(spread.dose_gy, 100 * spread.median, name, hue))
    if patient:
        trace = line(patient.dose_gy, 100 * patient.volume, "This patient", GREEN, dash="dash")
        drawn.add_trace(trace.update(line_width=3))
    return drawn


def plans_figure(plans: Mapping[str, Mapping[str, Curve]]) -> go.Figure:
    """By plan, each organ's curve. A plan keeps its colour, and an organ its kind of line."""
    drawn = _axes("Volume (%)", height=320)
    for index, (title, organs) in enumerate(plans.items()):
        for place, (organ, curve) in enumerate(organs.items()):
            dash = ("solid", "dash", "dot")[place % 3]
            name = f"{title}, {organ}"
            drawn.add_trace(line(curve.dose_gy, 100 * curve.volume, name, colour(index), dash=dash))
    return drawn.update_layout(showlegend=True)


def match_table(
    matches: Sequence[Match], unread: Sequence[Unread], organs: Sequence[str]
) -> pd.DataFrame:
    """One row for each plan and each unreadable file. What needs settling comes first."""
    rows: list[dict[str, object]] = []
    for match in matches:
        row: dict[str, object] = {
            "State": match.state,
            "File": match.plan.title,
            "Patient": match.owner.patient or "",
        }
        for organ in organs:
            found = match.organs.get(organ)
            structure, title = found.structure if found else None, organ.capitalize()
            row[title] = str(found.region) if found and found.region else ""
            row[f"{title} mean (Gy)"] = structure.curve.mean_gy if structure else None
            row[f"{title} stated (Gy)"] = structure.stated_mean_gy if structure else None
        rows.append(row | {"Remarks": " ".join(match.remarks)})
    rows += [{"State": "not read", "File": u.file, "Remarks": str(u)} for u in unread]
    rows.sort(key=lambda row: _ORDER.index(str(row["State"])))
    titles = [f"{o.capitalize()}{s}" for o in organs for s in ("", " mean (Gy)", " stated (Gy)")]
    table = pd.DataFrame(rows, columns=["State", "File", "Patient", *titles, "Remarks"])
    doses = [name for name in titles if name.endswith("(Gy)")]
    table[doses] = table[doses].astype(float).round(2)
    return table.fillna(dict.fromkeys(set(table.columns) - set(doses), ""))


def _axes(y_title: str, *, height: int) -> go.Figure:
    drawn = figure("Dose (Gy)", y_title, height=height)
    drawn.update_xaxes(rangemode="tozero", hoverformat=".1f")
    return drawn.update_yaxes(range=[0, 101], hoverformat=".1f")
