"""How patients differ from those that a model learnt from, as a table."""

import math
from collections.abc import Sequence

import pandas as pd

from core.models.differences import InputDifference
from core.reporting.blocks import Section, Table, Text, listed

TITLE = "How these patients differ"


def differences_section(differences: Sequence[InputDifference]) -> Section:
    if not differences:
        return Section(TITLE, [Text("There are no development patients to compare with.", "note")])
    notable = [difference.label for difference in differences if difference.notable]
    summary = Text("These patients are much like those that the model learnt from.", "good")
    if notable:
        summary = Text(
            f"These patients differ from those that the model learnt from in: {listed(notable)}.",
            "warning",
        )
    caption = (
        "Numbers are means. For a category, the level that moved most is shown. The difference is "
        "in standard deviations: under 0.1 is slight, and from 0.3 it is worth a look."
    )
    frame = pd.DataFrame(map(_row, differences))
    return Section(TITLE, [summary, Table("Inputs, then and now", frame, caption)])


def _row(difference: InputDifference) -> dict[str, str]:
    def show(value: float, form: str = ".0%" if difference.level else ",.4g") -> str:
        return "–" if math.isnan(value) else format(value, form)

    detail = difference.level or difference.unit
    return {
        "Input": f"{difference.label} ({detail})" if detail else difference.label,
        "Learnt from": show(difference.then),
        "These patients": show(difference.now),
        "Difference": show(difference.standardised, "+.2f"),
        "Unknown then": f"{difference.missing_then:.0%}",
        "Unknown now": f"{difference.missing_now:.0%}",
        "Outside the range": f"{difference.outside:.0%}",
    }
