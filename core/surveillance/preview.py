"""What a sheet, a cohort or another policy would change in a worklist."""

from dataclasses import dataclass
from datetime import datetime

from core.cohorts.tables.table import header_key
from core.models.model import Model
from core.surveillance.differences import Difference, differences
from core.surveillance.entry import CLOSED, Entry
from core.surveillance.merging import Merged, merge, rescore
from core.surveillance.policy import Policy
from core.surveillance.sheet import Problem, Sheet


@dataclass(frozen=True)
class Totals:
    """`rows` = `scored` + `unscored` + `repeats` + `set_aside`."""

    rows: int
    scored: int
    unscored: int
    repeats: int
    set_aside: int

    @property
    def sentence(self) -> str:
        extras = {"repeating an id": self.repeats, "set aside": self.set_aside}
        parts = [f"{self.scored:,} scored", f"{self.unscored:,} not scored"]
        parts += [f"{number:,} {what}" for what, number in extras.items() if number]
        return f"{self.rows:,} in = {' + '.join(parts)}"


@dataclass(frozen=True)
class Preview:
    before: list[Entry]
    after: list[Entry]  # in the same order, and then the new
    changes: dict[int, list[Difference]]  # by place in `after`, for each entry that is not the same
    totals: Totals
    unscored: list[Entry]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]

    @property
    def new(self) -> list[Entry]:
        return self.after[len(self.before) :]

    @property
    def moved(self) -> list[tuple[Entry, Entry]]:
        """Before and after, for those on follow-up whose group the model changes."""
        pairs = zip(self.before, self.after, strict=False)
        return [
            (a, b) for a, b in pairs if a.model_group != b.model_group and b.status not in CLOSED
        ]

    @property
    def closed(self) -> list[Entry]:
        pairs = zip(self.before, self.after, strict=False)
        return [b for a, b in pairs if a.status not in CLOSED and b.status in CLOSED]

    @property
    def missing(self) -> list[Entry]:
        return [entry for entry in self.after if entry.missing and entry.status not in CLOSED]


def preview(
    entries: list[Entry],
    sheet: Sheet | None,
    model: Model,
    policy: Policy,
    *,
    now: datetime,
    retired: bool = False,
) -> Preview:
    unchanged = Merged(entries, frozenset(entry.patient_id for entry in entries), 0, 0, ())
    merged = merge(entries, sheet, policy, now=now) if sheet else unchanged
    after = rescore(merged.entries, entries, None if retired else model, policy, now=now)
    before = [*entries, *[None] * (len(after) - len(entries))]
    changes = {
        place: differences(old, new, model.inputs)
        for place, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
    }
    unscored = [entry for entry in after if entry.patient_id in merged.seen and entry.risk is None]
    totals = Totals(
        len(sheet.rows if sheet else entries),
        len(merged.seen) - len(unscored),
        len(unscored),
        merged.repeats,
        merged.set_aside,
    )
    notes = (*(sheet.notes if sheet else ()), *_gaps(after, model))
    return Preview(entries, after, changes, totals, unscored, merged.problems, notes)


def _gaps(entries: list[Entry], model: Model) -> list[str]:
    held = {key for entry in entries for key in entry.inputs}
    lacking = [variable.name for variable in model.inputs if header_key(variable.name) not in held]
    gaps = {
        f"No patient has a value for {', '.join(lacking[:12])}{'…' * (len(lacking) > 12)}, which "
        "the model uses. Add those columns to the next sheet.": lacking,
        "No patient has a treatment date, so no scan can be given a due date. Add the date of the "
        "last fraction to the next sheet.": not any(
            entry.last_fraction or entry.first_fraction for entry in entries
        ),
        "No scan is on record, so each patient is due their first. Add the date of the last scan "
        "to the next sheet.": not any(entry.scans for entry in entries),
    }
    return [text for text, applies in gaps.items() if applies and entries]
