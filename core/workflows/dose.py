"""Adding DVHs to a cohort: at import, or later as a new version."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.cohorts.build import Built
from core.cohorts.dose.variables import add_dose, dose_notes
from core.dose.curve import CurveSet
from core.dose.matching import NAMING_ADVICE, Decision, Match, curves_by_organ, match_plans
from core.dose.organs import HEART, LUNG
from core.dose.plan import Exports
from core.dose.reading import read_exports
from core.errors import InputError
from core.files import File
from core.workflows.access import Person, require
from core.workflows.aliases import list_aliases
from core.workflows.cohorts import (
    CohortRecord,
    cohort_ids,
    cohort_record,
    load_built,
    load_cohort,
    store_cohort,
)

_MOST_LISTED = 10


@dataclass(frozen=True)
class Attached:
    built: Built
    notes: list[str]  # they name files and patients, so they are shown and never stored


@dataclass(frozen=True)
class DoseSettings:
    """How a cohort's dose variables were computed."""

    alpha_beta_gy: float | None
    whole_heart: bool


def attach_dvhs(person: Person, built: Built, files: Sequence[File]) -> Attached:
    """Give a new cohort its dose variables, from V-columns and from the files beyond doubt."""
    require(person, "model")
    notes = _first([f"{built.ids[note.row]}: {note.text}" for note in dose_notes(built.cohort)])
    curves: dict[str, CurveSet] = {}
    if files:
        exports = read_exports(files)
        plans = exports.require_plans()
        matches = match_plans(plans, built.ids, usual_organs(person), list_aliases(person))
        curves = _curves(matches, built.ids)
        notes += _match_notes(matches, exports)
    cohort = add_dose(built.cohort, curves)
    for organ, found in cohort.curves.items():
        notes.append(f"{found.known.sum()} of {len(cohort)} patients have a {organ} DVH.")
    return Attached(replace(built, cohort=cohort), notes)


def usual_organs(person: Person) -> list[str]:
    """The lung, the heart, and any other organ that has an alias."""
    return list(dict.fromkeys([LUNG, HEART, *(alias.organ for alias in list_aliases(person))]))


def read_dvhs(
    person: Person, files: Sequence[File], *, prescription_gy: float | None = None
) -> Exports:
    require(person, "clinic", "model")
    return read_exports(files, prescription_gy=prescription_gy)


def match_dvhs(
    person: Person,
    cohort: str,
    exports: Exports,
    organs: Sequence[str],
    decisions: Mapping[int, Decision] | None = None,
) -> list[Match]:
    """Which plan goes to which patient and structure. Nothing is stored."""
    require(person, "model")
    ids = cohort_ids(person, cohort)
    return match_plans(exports.plans, ids, organs, list_aliases(person), decisions)


def dose_settings(person: Person, cohort: str) -> DoseSettings:
    stored = load_cohort(person, cohort)
    metrics = [variable.dose for variable in stored.variables if variable.dose]
    return DoseSettings(
        metrics[0].alpha_beta_gy if metrics else None,
        len(stored.curves) > 1 and sum(metric.organ == HEART for metric in metrics) > 1,
    )


def add_dvhs(
    person: Person,
    cohort: str,
    matches: Sequence[Match] = (),
    *,
    alpha_beta_gy: float | None = None,
    whole_heart: bool = False,
) -> CohortRecord:
    """Store the next version. A patient with no new curve keeps the one they had."""
    built = load_built(person, cohort)
    curves = _curves(matches, built.ids)
    if not curves and (matches or not built.cohort.curves):
        raise InputError("No DVH is matched to a patient yet. Settle the doubtful ones first.")
    dosed = add_dose(built.cohort, curves, alpha_beta_gy=alpha_beta_gy, whole_heart=whole_heart)
    return store_cohort(person, cohort_record(person, cohort).name, replace(built, cohort=dosed))


def _curves(matches: Sequence[Match], ids: Sequence[str]) -> dict[str, CurveSet]:
    by_patient = {match.patient: match for match in matches}
    return curves_by_organ([by_patient.get(identifier) for identifier in ids])


def _match_notes(matches: Sequence[Match], exports: Exports) -> list[str]:
    states = Counter(match.state for match in matches)
    unsettled = [f"{m.plan.title}: {' '.join(m.remarks)}" for m in matches if m.state != "matched"]
    counts = (
        f"DVH plans: {states['matched']} matched, {states['doubtful']} doubtful, "
        f"{states['unmatched']} unmatched. Files not read: {len(exports.unread)}."
    )
    advice = [f"Settle the rest on the Dose page. {NAMING_ADVICE}"] if unsettled else []
    return [
        *_first([str(unread) for unread in exports.unread]),
        *_first(unsettled),
        counts,
        *advice,
    ]


def _first(notes: list[str]) -> list[str]:
    more = len(notes) - _MOST_LISTED
    return [*notes[:_MOST_LISTED], f"And {more} more."] if more > 0 else notes
