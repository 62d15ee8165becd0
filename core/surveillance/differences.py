"""What changed about a patient, in the words that the preview and the history use."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from core.cohorts.tables.table import header_key
from core.cohorts.variable import Variable
from core.surveillance.entry import Entry
from core.surveillance.outlook import in_100
from core.surveillance.policy import RiskGroup

GROUP_WORDS: dict[RiskGroup | None, str] = {"high": "High", "low": "Low", None: "Not scored"}
_LABELS = {
    "status": "Status",
    "recurred_on": "Date of recurrence",
    "died_on": "Date of death",
    "left_on": "Date of leaving",
    "due_by_hand": "Next scan, set by hand",
    "note": "Note",
    "override": "Override",
    "override_reason": "Reason for override",
    "name": "Name",
    "born": "Date of birth",
    "first_fraction": "First fraction",
    "last_fraction": "Last fraction",
    "input_problems": "Problem in the sheet",
}


@dataclass(frozen=True)
class Difference:
    what: str
    before: str
    after: str


def differences(
    before: Entry | None, after: Entry, variables: Sequence[Variable] = ()
) -> list[Difference]:
    """`variables` give the inputs their labels."""
    if before is None:
        return [Difference("Joined", "", f"{after.status}; {score_text(after)}")]
    found = [
        Difference(label, _text(getattr(before, name)), _text(getattr(after, name)))
        for name, label in _LABELS.items()
        if getattr(before, name) != getattr(after, name)
    ]
    found += [Difference("Scan", "", day_text(d)) for d in after.scans if d not in before.scans]
    found += [Difference("Scan", day_text(d), "") for d in before.scans if d not in after.scans]
    if before.missing != after.missing:
        words = ("In the sheet", "Missing")
        found.append(Difference("Latest sheet", words[before.missing], words[after.missing]))
    if before.inputs != after.inputs:
        labels = {header_key(variable.name): variable.label for variable in variables}
        found += [
            Difference(labels.get(key, key), _input(before.inputs.get(key)), _input(text))
            for key, text in after.inputs.items()
            if text != before.inputs.get(key)
        ]
    if score_text(before) != score_text(after):
        what = "Risk" if before.model_group == after.model_group else "Group"
        found.append(Difference(what, score_text(before), score_text(after)))
    return found


def day_text(day: date | None) -> str:
    """With the month in words, so that it cannot be read two ways."""
    return f"{day.day} {day:%b %Y}" if day else ""


def score_text(entry: Entry) -> str:
    group = GROUP_WORDS[entry.model_group]
    return group if entry.risk is None else f"{group} risk, {in_100(entry.risk)} in 100"


def _input(text: str | None) -> str:
    return "Unknown" if text is None else text.removesuffix(".0")


def _text(value: object) -> str:
    return day_text(value) if isinstance(value, date) else str(value or "")
