"""Start a worklist, or bring it a sheet, a cohort or another policy: preview, then apply."""

from dataclasses import asdict, dataclass
from datetime import date, datetime

from core.cohorts.tables.reading import read_table
from core.errors import InputError
from core.files import File
from core.models.cohort_values import model_inputs
from core.models.model import Model
from core.surveillance.cohort_sheet import cohort_sheet
from core.surveillance.entry import Entry, Status
from core.surveillance.identity import entry_facts, mostly_same
from core.surveillance.preview import Preview, preview
from core.surveillance.sheet import Sheet
from core.surveillance.sheet_layout import Layout
from core.surveillance.sheet_reading import read_sheet
from core.workflows import audit, labels
from core.workflows.access import Person, require
from core.workflows.cohorts import load_patients
from core.workflows.models import load_model
from core.workflows.policies import PolicyRecord, policy_record
from core.workflows.registry import Session, reading, writing
from core.workflows.worklist.deaths import share_deaths
from core.workflows.worklist.review import WorklistRecord, list_worklists, worklist_record
from core.workflows.worklist.rows import history_rows, to_entry, to_row
from db import patients, worklists
from db.tables.base import now
from db.tables.surveillance import Worklist, WorklistUpdate

Source = File | str  # a text names a cohort


@dataclass(frozen=True)
class PlannedUpdate:
    """An update that has been worked out and not yet applied."""

    name: str
    current: WorklistRecord | None  # None for a new worklist
    policy: PolicyRecord
    layout: Layout
    source: str
    preview: Preview
    at: datetime
    needs_assurance: bool  # that the patients whom a file adds to a demo worklist are made up
    fingerprint: tuple[int, ...]
    stored: list[dict[str, int]]  # the key and version of each entry in `preview.before`

    @property
    def changes_nothing(self) -> bool:
        return (
            not self.preview.changes
            and self.current is not None
            and (self.current.policy.key == self.policy.key)
        )


def plan_worklist(
    person: Person, name: str, policy: str, source: Source, *, layout: Layout | None = None
) -> PlannedUpdate:
    require(person, "clinic")
    name = labels.checked_name(name)
    _refuse_if_taken(person, name)
    plan = _plan(person, name, None, _usable_policy(person, policy), source, layout or Layout())
    if not plan.preview.after:
        raise InputError("No row has an id, so there is nobody to enrol. Fill in the id column.")
    return plan


def plan_update(
    person: Person,
    name: str,
    source: Source | None = None,
    *,
    policy: str | None = None,
    layout: Layout | None = None,
) -> PlannedUpdate:
    require(person, "clinic")
    current = worklist_record(person, name)
    chosen = _usable_policy(person, policy) if policy else current.policy
    if chosen.simulated != current.simulated:
        raise InputError(
            "Real and simulated patients cannot share a policy. Choose another policy, or start "
            "a new worklist."
        )
    return _plan(person, name, current, chosen, source, layout or current.layout)


def is_stale(person: Person, plan: PlannedUpdate) -> bool:
    """Whether the worklist has changed since the plan was worked out."""
    if plan.current is None:
        return False
    with reading() as session:
        return (
            worklist_record(person, plan.name).policy != plan.current.policy
            or worklists.fingerprint(session, plan.current.key) != plan.fingerprint
        )


def apply_plan(person: Person, plan: PlannedUpdate, *, made_up: bool = False) -> None:
    require(person, "clinic")
    if plan.needs_assurance and not made_up:
        raise InputError(
            f"{plan.policy.label} uses a simulated model, which is not for real patients. Confirm "
            "that these patients are made up (--made-up), or choose another policy."
        )
    with writing() as session:
        if is_stale(person, plan):
            raise InputError(
                "Nothing was applied, as the worklist changed after this preview was made. "
                "Check the new preview, and apply it again."
            )
        if plan.current is None:
            _refuse_if_taken(person, plan.name)
        row = session.get_one(Worklist, plan.current.key) if plan.current else Worklist()
        row.name, row.policy_id, row.layout = plan.name, plan.policy.key, asdict(plan.layout)
        session.add(row)
        session.flush()
        if plan.changes_nothing:
            return
        _store_entries(session, person, plan, row.id)
        summary = f"{plan.source[:1].upper()}{plan.source[1:]}: {plan.preview.totals.sentence}"
        session.add(
            WorklistUpdate(worklist_id=row.id, at=plan.at, person=person.name, summary=summary)
        )
        action = "updated worklist" if plan.current else "started worklist"
        audit.record(session, person, action, f"{plan.name}, under {plan.policy.label}")


def _plan(
    person: Person,
    name: str,
    current: WorklistRecord | None,
    policy: PolicyRecord,
    source: Source | None,
    layout: Layout,
) -> PlannedUpdate:
    model, at = load_model(person, policy.policy.model), now()
    sheet = None if source is None else _sheet(person, source, model, policy, layout)
    with reading() as session:
        rows = worklists.entries(session, current.key) if current else []
        fingerprint = worklists.fingerprint(session, current.key) if current else ()
    entries, retired = [to_entry(row) for row in rows], policy.model_status == "retired"
    if sheet and isinstance(source, str):
        _refuse_strangers(sheet, entries)
    found = preview(entries, sheet, model, policy.policy, now=at, retired=retired)
    causes = [sheet.source] if sheet else []
    if not sheet or (current and current.policy.key != policy.key):
        causes.append(f"policy {policy.label}")
    return PlannedUpdate(
        name,
        current,
        policy,
        layout,
        " and ".join(causes),
        found,
        at,
        needs_assurance=policy.simulated and isinstance(source, File) and bool(found.new),
        fingerprint=fingerprint,
        stored=[{"id": row["id"], "version": row["version"]} for row in rows],
    )


def _sheet(
    person: Person, source: Source, model: Model, policy: PolicyRecord, layout: Layout
) -> Sheet:
    if isinstance(source, File):
        return read_sheet(read_table(source), model, layout, today=date.today())
    found = load_patients(person, source)
    if found.record.simulated != policy.simulated:
        raise InputError(
            f"Only one of {found.record.label} and {policy.label} is simulated, so they cannot be "
            "used together. Choose another cohort or policy."
        )
    inputs = model_inputs(model, found.cohort, found.ids)
    return cohort_sheet(found.record.label, found.cohort, inputs, model, policy.policy)


def _refuse_strangers(cohort: Sheet, entries: list[Entry]) -> None:
    """Otherwise an unrelated cohort's deaths would stop the recall of those who share its ids."""
    known = {entry.patient_id: entry for entry in entries}
    pairs = [
        (entry_facts(row), entry_facts(known[row.patient_id]))
        for row in cohort.rows
        if row.patient_id in known
    ]
    if not mostly_same(pairs):
        raise InputError(
            f"The {cohort.source} shares {len(pairs):,} ids with this worklist, but their dates "
            "and values do not show them to be the same people. Start another worklist for it, or "
            "bring its news as a sheet."
        )


def _store_entries(session: Session, person: Person, plan: PlannedUpdate, worklist: int) -> None:
    found = plan.preview
    raised = [stored | {"version": stored["version"] + 1} for stored in plan.stored]
    changed = [to_row(found.after[p], **raised[p]) for p in found.changes if p < len(raised)]
    worklists.update_entries(session, changed)
    keys = patients.keys_for(session, [entry.patient_id for entry in found.new])
    joining = [
        to_row(entry, worklist_id=worklist, patient_key=key, version=1)
        for entry, key in zip(found.new, keys, strict=True)
    ]
    worklists.add_entries(session, joining)
    entry_keys, history = worklists.entry_keys(session, worklist), []
    for place, changes in found.changes.items():
        key = entry_keys[found.after[place].patient_id]
        version = raised[place]["version"] if place < len(raised) else 1
        history += history_rows(
            changes, person, plan.source, plan.at, entry_id=key, version=version
        )
    worklists.add_changes(session, history)
    pairs = zip(found.before, found.after, strict=False)
    died = [after for before, after in pairs if before.status != after.status == Status.DIED]
    share_deaths(session, person, {entry.patient_id for entry in (*died, *found.new)})


def _usable_policy(person: Person, name: str) -> PolicyRecord:
    record = policy_record(person, name)
    if record.model_status == "retired":
        raise InputError(f"The model of {record.label} is retired. Choose another policy.")
    if not record.usable:
        raise InputError(
            f"{record.label} is not approved yet. The owner approves it on the Policy page, or "
            f"with: radrisk policy approve {record.label}"
        )
    return record


def _refuse_if_taken(person: Person, name: str) -> None:
    if any(record.name == name for record in list_worklists(person)):
        raise InputError(f'There is already a worklist "{name}". Update it, or use another name.')
