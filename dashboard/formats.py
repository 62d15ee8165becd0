"""Times and durations as the pages write them."""

from datetime import datetime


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
