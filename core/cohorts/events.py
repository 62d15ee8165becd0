"""What the label in an event column says happened."""

import re
from typing import Literal

from core.cohorts.outcome import OutcomeKind
from core.cohorts.tables.cells import fold, parse_yes_no

Answer = Literal["event", "none", "competing"]

_ALIVE = re.compile(
    r"\b(alive|living|ned|awd|lost|ltfu|censored|levend|in leven|lebt|lebend|am leben)\b|^a$"
)
_DEAD = re.compile(
    r"\b(dead|died|death|deceased|expired|do[dc]|overleden|dood|(ver|ge)storben|tot)\b|^d$"
)
_OTHER_CAUSE = re.compile(r"\b(other|unrelated|intercurrent|doc)\b")
_RECURRED = re.compile(
    r"recur|relaps|progress|recidie|rezidiv|metasta|\b(failure|local|(loco)?regional|distant)\b"
)
_HAPPENED = re.compile(r"\b(event|occurred|pneumonitis|toxicity)\b")
_NEGATED = re.compile(r"\b(no|not|non|without|geen|niet|keine?|nicht|ohne)\b|free|frei|vrij")
_DOUBTFUL = re.compile(r"possib|suspect|suspici|probab|\?")


def answer(text: str, kind: OutcomeKind) -> Answer | None:
    """None where the label does not say, as with the codes 2 and 3."""
    if (yes := parse_yes_no(text)) is not None:
        return "event" if yes else "none"
    label = fold(text).replace("_", " ")
    if _DOUBTFUL.search(label):
        return None
    if re.match(r"(alive|censored) or (dead|died)", label):  # of another cause, as SEER has it
        return None if kind == "death" else "none"
    if kind == "death":
        label = re.split(r",| with| no | - ", label)[0]
    negated = bool(_NEGATED.search(label))
    recurred = kind != "death" and bool(_RECURRED.search(label)) and not negated
    if recurred and kind != "pneumonitis":
        return "event"
    if _DEAD.search(label) and not _NEGATED.match(label):
        if kind in ("recurrence", "pneumonitis"):
            return None if re.search(r"dod|of disease|cancer", label) else "competing"
        return None if kind == "other" and _OTHER_CAUSE.search(label) else "event"
    if kind != "death" and not negated and re.search(r"awd|with disease", label):
        return None
    if _ALIVE.search(label) and not _NEGATED.match(label):
        return "none"
    if negated:
        return None if _ALIVE.search(label) else "none"
    return "event" if _HAPPENED.search(label) else None


def speaks_of_death(text: str) -> bool:
    return len(text) > 1 and bool(_DEAD.search(fold(text)))


def speaks_of_recurrence(text: str) -> bool:
    return bool(_RECURRED.search(fold(text)))
