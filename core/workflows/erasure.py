"""Erasing one patient from everything in the registry."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from core import archive
from core.arrays import Bools
from core.errors import InputError
from core.models.model import Model
from core.models.predictor import Pipeline
from core.models.shapes import Linear, holds_patient_rows
from core.training.results import DEVELOPMENT, HeldOut
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.cohorts import pack, unpack_cohort, unpack_report
from core.workflows.models import pack_held_out, unpack_held_out, unpack_model
from core.workflows.registry import Session, database, plain_errors, reading, writing
from core.workflows.whereabouts import Place, in_words, places_by_person
from db import cohorts, models, patients, remembered, runs, scores, worklists
from db.audit import patients_still_held
from db.remembered import ERASED_FROM
from db.tables.base import new_stamp, now
from db.tables.cohorts import CohortVersion
from db.tables.models import ModelVersion

_ERASED = "erased patient"  # in the audit log
_SCRUB_DUE = "erased bytes remain"


@dataclass(frozen=True)
class Erasure:
    """What erasing a patient reaches."""

    cohorts: list[str]  # the versions that lose a row
    models: list[str]  # that hold the row, and so are retired
    runs: list[int]  # that can no longer be replayed or resumed
    worklists: list[str]  # that lose an entry
    scores: int  # stored under the id
    spared: list[str]  # the cohort versions and worklists in which the id is someone else's

    @property
    def effects(self) -> dict[str, str]:
        """In words, for the person who must confirm it."""
        effects = {
            "Cohorts that lose the patient": self.cohorts,
            "Worklists that lose the patient": self.worklists,
            "Models that hold the patient's row, and are retired": self.models,
            "Runs that can then not be replayed": list(map(str, self.runs)),
            "Stored scores under this id, which go": [str(self.scores)] * bool(self.scores),
            "Left alone, as nothing shows that the id there is this patient": self.spared,
        }
        return {what: ", ".join(found) for what, found in effects.items() if found}


def erase_patient(
    person: Person,
    identifier: str,
    *,
    found_in: Collection[str] = (),
    confirm: Callable[[Erasure], None] | None = None,
) -> Erasure:
    """`confirm` is shown what would go, and may raise to stop it.

    Where the id may be several people's, `found_in` names a cohort or worklist of each one meant.
    """
    require(person, "own")
    was_cut_short = _scrub_if_due("An earlier erasure is unfinished, so nothing more was erased")
    with reading() as session:
        key = patients.key_of(session, identifier.strip())
        if key is None:
            finished = "The erasure that was cut short is now finished. " * was_cut_short
            advice = "" if was_cut_short else " Check its case and any leading zeros."
            raise InputError(f"{finished}The registry has no patient with that id.{advice}")
        planned = _reach(session, key, *_choose(session, key, found_in))
    if confirm:
        confirm(planned)
    with writing() as session:
        meant, spared = _choose(session, key, found_in)
        reached = _reach(session, key, meant, spared)
        earlier = _erased_from(session, key)
        partly = json.dumps([*earlier, *(place.label for place in meant)]) if spared else ""
        if partly or earlier:
            remembered.put(session, f"{ERASED_FROM}{key}", partly)
        _erase(session, person, key, meant, others_stay=bool(spared))
        subject = ", ".join(reached.cohorts) or "in no cohort"
        audit.record(session, person, _ERASED, subject, patient=key)
        remembered.put(session, _SCRUB_DUE, "yes")
    _scrub_if_due("The patient is erased, but not yet from the file's free space")
    return reached


def erase_again(session: Session, person: Person) -> int:
    """Apply the audit log's erasures to a backup that is older than they are, and count them."""
    erased = 0
    for key in patients_still_held(session, _ERASED):
        labels = _erased_from(session, key)
        meant, spared = _divide(places_by_person(session, key), labels)
        if meant or not labels:
            _erase(session, person, key, meant, others_stay=bool(spared))
            erased += 1
    return erased


def _choose(
    session: Session, key: int, found_in: Collection[str]
) -> tuple[list[Place], list[Place]]:
    people = places_by_person(session, key)
    held = {name for places in people for place in places for name in place.names}
    listed = "; ".join(f"({n}) {in_words(places)}" for n, places in enumerate(people, 1))
    if unknown := set(found_in) - held:
        where = f"It is in: {listed}." if people else "It has only stored scores."
        raise InputError(f"That id is not in {', '.join(sorted(unknown))}. {where}")
    if len(people) > 1 and not found_in:
        raise InputError(
            f"That id may belong to {len(people)} different people, as nothing shows that these "
            f"records are of one person: {listed}. Say whom you mean: erase them from their "
            "cohort's page, or name each of their cohorts or worklists with: radrisk erase --from"
        )
    return _divide(people, found_in)


def _divide(people: list[list[Place]], names: Collection[str]) -> tuple[list[Place], list[Place]]:
    """The places of those who are in any of `names`, and the rest. No names means everyone."""
    meant: list[Place] = []
    spared: list[Place] = []
    for places in people:
        is_meant = not names or any(place.names.intersection(names) for place in places)
        (meant if is_meant else spared).extend(places)
    return meant, spared


def _erased_from(session: Session, key: int) -> list[str]:
    """Empty unless the id stayed, as someone else's."""
    return list(json.loads(remembered.get(session, f"{ERASED_FROM}{key}") or "[]"))


def _erase(
    session: Session, person: Person, key: int, places: list[Place], *, others_stay: bool
) -> None:
    """Remove the patient's rows. Their bytes may stay in the file until it is scrubbed."""
    for cohort, rows in _rows_by_cohort(places).items():
        for model in _holders(session, cohort, rows):
            model.content = archive.dump(_without_rows(unpack_model(model)))
            model.emptied, model.stamp = True, new_stamp()
            reason = "It held the row of a patient who was erased"
            models.set_status(session, model, "retired", person.name, reason)
            audit.record(session, person, "retired model", model.label)
        stays = ~np.isin(np.arange(cohort.summary["patients"]), rows)
        _cut(session, cohort, stays)
        for run in runs.on_cohort(session, cohort.id):
            run.replayable = False
            runs.discard_checkpoints(session, run.id)
            if run.state in runs.ACTIVE:
                run.state, run.ended_at = "cancelled", now()
                run.error = "A patient was erased from its cohort. Start a new run."
        cohorts.remove_member(session, cohort.id, key)
    worklists.remove_entries(session, [place.row for place in places if not place.cohort])
    if others_stay:
        scores.discard_patient(session, key)  # a score keeps nothing to tell whose it is
    else:
        patients.remove(session, key)


def _reach(session: Session, key: int, meant: list[Place], spared: list[Place]) -> Erasure:
    rows = _rows_by_cohort(meant)
    return Erasure(
        cohorts=[cohort.label for cohort in rows],
        models=[m.label for cohort in rows for m in _holders(session, cohort, rows[cohort])],
        runs=[run.id for cohort in rows for run in runs.on_cohort(session, cohort.id)],
        worklists=[place.label for place in meant if not place.cohort],
        scores=scores.count_for(session, key),
        spared=[place.label for place in spared],
    )


def _rows_by_cohort(places: list[Place]) -> dict[CohortVersion, list[int]]:
    rows: dict[CohortVersion, list[int]] = {}
    for place in places:
        if place.cohort:
            rows.setdefault(place.cohort, []).append(place.row)
    return rows


def _holders(session: Session, cohort: CohortVersion, rows: list[int]) -> list[ModelVersion]:
    """The models that keep their development patients' rows, where these are among them."""
    return [
        holder
        for model in models.on_cohort(session, cohort.id)
        if model.origin == "trained" and not model.summary["shareable"] and not model.emptied
        if any((h.part[rows] == DEVELOPMENT).any() for h in unpack_held_out(model).values())
        for holder in models.with_descendants(session, model)
    ]


def _cut(session: Session, cohort: CohortVersion, stays: Bools) -> None:
    for model in models.on_cohort(session, cohort.id):
        if held_out := unpack_held_out(model):
            model.held_out = pack_held_out({o: _take(h, stays) for o, h in held_out.items()})
            model.stamp = new_stamp()
    columns = pack(unpack_cohort(cohort).take(stays), unpack_report(cohort).take(stays))
    for column, value in columns.items():
        setattr(cohort, column, value)
    cohort.erased, cohort.stamp = cohort.erased + 1, new_stamp()


def _take(held_out: HeldOut, stays: Bools) -> HeldOut:
    arrays = {name: array for name, array in vars(held_out).items() if array is not None}
    return replace(held_out, **{name: array[..., stays] for name, array in arrays.items()})


def _without_rows(model: Model) -> Model:
    """Drop every patient's row. Less one row it would be a model that nobody has evaluated.

    What is left still describes the model, and gives NaN wherever it needed the rows.
    """
    heads = []
    for head in model.heads:
        predictor = head.predictor
        if isinstance(predictor, Pipeline) and holds_patient_rows(predictor.shape):
            blank = Linear(np.zeros(len(predictor.preparation.kept)), np.nan)
            predictor = replace(predictor, shape=blank)
        heads.append(replace(head, predictor=predictor, refits=()))
    return replace(model, heads=tuple(heads))


def _scrub_if_due(if_it_fails: str) -> bool:
    with reading() as session:
        if not remembered.get(session, _SCRUB_DUE):
            return False
    try:
        with plain_errors():
            database().scrub()
    except InputError as error:
        raise InputError(
            f"{if_it_fails}. Make sure that the disk has room for twice the registry, and that no "
            "other program has it open. Then run the erasure again to finish."
        ) from error
    with writing() as session:
        remembered.put(session, _SCRUB_DUE, "")
    return True
