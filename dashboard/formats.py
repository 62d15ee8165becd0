"""Times, counts and names as the pages write them."""

from datetime import datetime

from core.cohorts.outcome import Endpoint
from core.cohorts.variable import Variable
from core.reporting.clinic.patient import period
from core.workflows.cohort_records import OutcomeSummary

PROTOCOLS = {
    "recommended": "Recommended",
    "hindocha": "Hindocha 2022",
    "chen": "Chen 2007",
    "published": "Published formula",
}


def moment(at: datetime | None) -> str:
    """In the server's time zone."""
    return f"{at.astimezone():%d %b %Y, %H:%M}".lstrip("0") if at else ""


def rough_duration(seconds: float) -> str:
    """No more exact than an estimate deserves."""
    if seconds < 55:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    if seconds < 90:
        return "about a minute"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 3600)} hours"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def unit_or_levels(variable: Variable) -> str:
    return variable.unit or ", ".join(level.label for level in variable.levels)


def predicted(*endpoints: Endpoint | OutcomeSummary) -> str:
    """As in "Death within 2 years". One model's endpoints share a horizon."""
    *others, last = (endpoint.label for endpoint in endpoints)
    events, days = (
        ", ".join([*others, f"and {last}" if others else last]),
        endpoints[0].horizon_days,
    )
    within = f" within {period(days)}" if days else ""
    return events[:1].upper() + events[1:] + within
