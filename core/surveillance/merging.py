"""Bring a sheet's news into a worklist. A sheet adds to what is known, and never blanks it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from core.cohorts.tables.cells import fold
from core.models.model import Model
from core.models.scoring import outside_training, score
from core.surveillance.entry import CLOSED, STATUS_DATES, Entry, Status, with_scans
from core.surveillance.held_inputs import from_held
from core.surveillance.identity import DATES, dates_agree, entry_facts, other_person
from core.surveillance.policy import Policy
from core.surveillance.sheet import Problem, Sheet, SheetRow

_SOMEONE_ELSE = (
    "Set aside: the row differs so much from the worklist's patient with this id that it may be "
    "someone else's. Check the id. If the worklist is wrong, correct one value in each sheet."
)
_RETIRED = "Not scored: the policy's model has been retired"


@dataclass(frozen=True)
class Merged:
    """Each of the sheet's rows is a patient in `seen`, a repeat of one, or set aside."""

    entries: list[Entry]  # those that were there, in their order, and then the new
    seen: frozenset[str]
    repeats: int
    set_aside: int
    problems: tuple[Problem, ...]


def merge(entries: list[Entry], sheet: Sheet, policy: Policy, *, now: datetime) -> Merged:
    known = {entry.patient_id: entry for entry in entries}
    rows, problems = _rows_by_patient(sheet, known)
    for name in [name for name in rows if name in known]:
        if other_person(entry_facts(_as_one(rows[name])), entry_facts(known[name])):
            problems += [Problem(row.line, name, _SOMEONE_ELSE) for row in rows.pop(name)]
    set_aside = len(problems)
    merged = {name: replace(entry, missing=True) for name, entry in known.items()}
    for name, repeated in rows.items():
        row = _as_one(repeated)
        entry = merged[name] = _updated(known.get(name) or Entry(name, now), row, policy)
        if len(repeated) > 1:
            lines = ", ".join(str(row.line) for row in repeated)
            problems.append(Problem(row.line, name, f"Rows {lines} share this id: read as one."))
        if row.status not in (None, entry.status) and {row.status, entry.status} & {*CLOSED}:
            said = f'The sheet says "{row.status}", but the status stays "{entry.status}".'
            problems.append(Problem(row.line, name, f"{said} Change it by hand if that is wrong."))
    return Merged(
        list(merged.values()),
        frozenset(rows),
        len(sheet.rows) - len(rows) - set_aside,
        set_aside,
        tuple(sorted([*sheet.problems, *problems], key=lambda problem: problem.line)),
    )


def rescore(
    entries: list[Entry], before: list[Entry], model: Model | None, policy: Policy, *, now: datetime
) -> list[Entry]:
    """`model` is None once it is retired: scores then stand, but none is made."""
    if model is None:
        held = {entry.patient_id: entry.inputs for entry in before}
        scored = [
            entry
            if entry.inputs == held.get(entry.patient_id)
            else replace(entry, risk=None, model_group=None, score_note=_RETIRED, unusual=False)
            for entry in entries
        ]
    else:
        inputs = from_held(model.inputs, entries)
        scores = score(model, inputs)
        unusual = [any(row) for row in outside_training(model, inputs.values).tolist()]
        risks = [None if np.isnan(r) else r for r in scores.risks[policy.outcome].tolist()]
        scored = [
            replace(entry, risk=risk, model_group=policy.group(risk), score_note=note, unusual=odd)
            for entry, risk, note, odd in zip(entries, risks, scores.notes, unusual, strict=True)
        ]
    for row, old in enumerate(before):
        if old.risk and abs((scored[row].risk or 0) - old.risk) < 1e-9:
            scored[row] = replace(scored[row], risk=old.risk)
        if scored[row].model_group != old.model_group:
            scored[row] = replace(scored[row], moved_at=now)
    return scored


def _rows_by_patient(
    sheet: Sheet, known: dict[str, Entry]
) -> tuple[dict[str, list[SheetRow]], list[Problem]]:
    """An id that has lost its leading zeros is matched only where a date agrees too."""
    spelling = {fold(name): name for name in known}
    given = {fold(row.patient_id) for row in sheet.rows}
    absent = {key.lstrip("0"): name for key, name in spelling.items() if key not in given}
    rows, set_aside = defaultdict(list), []
    for row in sheet.rows:
        key = fold(row.patient_id)
        like = None if key in spelling else absent.get(key.lstrip("0"))
        if not key:
            set_aside.append(Problem(row.line, "", "Set aside: the row has no id. Add one."))
        elif row.patient_id in known:
            rows[row.patient_id].append(row)
        elif like is None:
            rows[spelling.setdefault(key, row.patient_id)].append(row)
        elif dates_agree(row, known[like]):
            rows[like].append(row)
        else:
            text = (
                f'Set aside: the worklist has "{like}", which differs only in leading zeros. '
                "Save the id column as text, with the ids as they are on the worklist."
            )
            set_aside.append(Problem(row.line, row.patient_id, text))
    return rows, set_aside


def _as_one(rows: list[SheetRow]) -> SheetRow:
    """Scans add up and the gravest status counts. Rows that disagree on an input are not scored."""
    if len(rows) == 1:
        return rows[0]
    said = vars(rows[0]) | {
        name: value for row in rows for name, value in vars(row).items() if value
    }
    inputs = {name: value for row in rows for name, value in row.inputs.items()}
    if any(row.inputs.items() - inputs.items() for row in rows):
        said["refusal"] = "Not scored: the sheet has rows with this id that disagree"
    statuses = [row.status for row in rows]
    said["status"] = next((status for status in CLOSED if status in statuses), said.get("status"))
    scans = tuple(day for row in rows for day in row.scans)
    return replace(SheetRow(**said), line=rows[0].line, inputs=inputs, scans=scans)


def _updated(entry: Entry, row: SheetRow, policy: Policy) -> Entry:
    news = {name: value for name in ("name", *DATES) if (value := getattr(row, name))}
    news |= {"inputs": entry.inputs | row.inputs, "input_problems": row.input_problems}
    if row.inputs or row.refusal:
        news["refusal"] = row.refusal
    if row.input_problems and row.inputs and entry.inputs.keys() - row.inputs.keys():
        news["input_problems"] += ". Earlier values are kept where this sheet has none"
    entry = with_scans(entry, row.scans, window_days=policy.window_days)
    status = _status(entry, row.status)
    dated = [*filter(None, [STATUS_DATES.get(status)]), *["recurred_on"] * (status == Status.DIED)]
    news |= {name: getattr(entry, name) or getattr(row, name) for name in dated}
    sheet_status = row.status or entry.sheet_status
    return replace(entry, **news, status=status, sheet_status=sheet_status, missing=False)


def _status(entry: Entry, said: Status | None) -> Status:
    """Only news counts, so a repeat never undoes a change by hand. Only a person can reopen."""
    if said is None or said == entry.sheet_status:
        return entry.status
    if entry.status in CLOSED:
        return next(status for status in CLOSED if status in (said, entry.status))
    is_first_word = said == Status.FOLLOW_UP and entry.sheet_status is None
    return entry.status if is_first_word else said
