"""Lock the test site away, and turn the rest of a cohort into one task for each outcome."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.cohort import Cohort
from core.cohorts.outcome import FAMILY, UNUSABLE, Outcome
from core.cohorts.variable import Level, Variable
from core.errors import InputError
from core.evaluation.weights import weigh
from core.training.folds import validation_fifth
from core.training.settings import Settings
from core.training.task import Task

LEAST_OF_EACH = {"recommended": 10, "hindocha": 15, "chen": 10}


@dataclass(frozen=True)
class Development:
    """All that training may see. Nothing in it depends on the test site's patients."""

    patients: Cohort
    variables: tuple[Variable, ...]
    values: Floats
    outcomes: tuple[Outcome, ...]  # the named event first
    settings: Settings

    def rows(self, outcome: Outcome) -> Ints:
        return np.flatnonzero(outcome.follow_up.status != UNUSABLE)

    def task(self, outcome: Outcome, *, model_only: bool = False) -> Task:
        settings, rows = self.settings, self.rows(outcome)
        family = sorted(self.outcomes, key=lambda other: other.endpoint.kind)
        validation = validation_fifth([other.follow_up for other in family], seed=settings.seed)
        return Task(
            self.variables,
            self.values[rows],
            outcome.follow_up.take(rows),
            validation[rows],
            settings.seed,
            settings.organ,
            settings.shareable,
            model_only,
        )


def at_test_site(cohort: Cohort, site: str | None) -> Bools:
    if site is None:
        return np.zeros(len(cohort), bool)
    if not cohort.site_names:
        raise InputError(
            "This cohort has no site column, so no site can be held out. "
            'Name one with site = "..." in the spec, or train with no test site.'
        )
    for number, name in enumerate(cohort.site_names):
        if name.casefold() == site.strip().casefold():
            return np.asarray(cohort.site == number)
    raise InputError(f'There is no site "{site}". Choose one of: {", ".join(cohort.site_names)}.')


def develop(patients: Cohort, settings: Settings) -> Development:
    """Raises InputError if the settings cannot be met on these patients."""
    if not len(patients):
        raise InputError("Every patient is at the test site. Hold out another site, or none.")
    outcomes = _chosen_outcomes(patients, settings)
    for outcome in outcomes:
        if shortage := _shortage(outcome, settings):
            raise InputError(shortage)
    narrowed = [
        _with_levels_seen(variable, values)
        for variable, values in zip(patients.variables, patients.values.T, strict=True)
        if not variable.left_out and np.fmax.reduce(values) > np.fmin.reduce(values)
    ]
    if not narrowed:
        raise InputError("No predictor varies between these patients. Import more columns.")
    variables, columns = zip(*narrowed, strict=True)
    return Development(patients, variables, np.column_stack(columns), outcomes, settings)


def _chosen_outcomes(cohort: Cohort, settings: Settings) -> tuple[Outcome, ...]:
    """The recommended protocol trains a family whole, whichever of its outcomes is named."""
    outcomes, names = cohort.outcomes, ", ".join(cohort.outcomes)
    if not outcomes:
        raise InputError(
            "This cohort has no outcome. Import it again with a spec that names one "
            "in an [outcomes.NAME] table."
        )
    if settings.outcome is not None and settings.outcome not in outcomes:
        raise InputError(f'There is no outcome "{settings.outcome}". Choose one of: {names}.')
    family = family_of(cohort)
    if settings.outcome is None:
        if not family and len(outcomes) > 1:
            raise InputError(f"This cohort has several outcomes. Name one of: {names}.")
        return family or tuple(outcomes.values())
    named = outcomes[settings.outcome]
    others = tuple(outcome for outcome in family if outcome is not named)
    together = settings.protocol == "recommended" and len(others) == len(FAMILY) - 1
    if together and not any(_shortage(other, settings) for other in others):
        return (named, *others)
    return (named,)


def family_of(cohort: Cohort) -> tuple[Outcome, ...]:
    """Recurrence, RFS and death, if the cohort has one of each at one horizon."""
    found = [[o for o in cohort.outcomes.values() if o.endpoint.kind == kind] for kind in FAMILY]
    family = tuple(outcomes[0] for outcomes in found if len(outcomes) == 1)
    one_horizon = len({outcome.endpoint.horizon_days for outcome in family}) == 1
    return family if len(family) == len(FAMILY) and one_horizon else ()


def _shortage(outcome: Outcome, settings: Settings) -> str:
    least, label = LEAST_OF_EACH[settings.protocol], outcome.follow_up.label
    events = int((label == 1).sum())
    spared = int(min((label == 0).sum(), weigh(outcome.follow_up).controls.sum()))
    if min(events, spared) >= least:
        return ""
    horizon = outcome.endpoint.horizon_days
    when = f" by day {horizon:g}" if horizon else ""
    problem = "has only one class" if not min(events, spared) else "has too few events"
    if 0 < spared < min(events, least):
        problem = "has too few patients without the event"
    return (
        f'The outcome "{outcome.endpoint.name}" {problem}: of the development patients, {events} '
        f"had the event{when} and {spared} are known not to. The folds of the {settings.protocol} "
        f"protocol need at least {least} of each. Check the event's coding and the horizon, "
        "add patients, or choose another outcome."
    )


def _with_levels_seen(variable: Variable, values: Floats) -> tuple[Variable, Floats]:
    """A category keeps only the levels that these patients have, numbered afresh."""
    if variable.kind != "category":
        return variable, values
    seen = np.unique(values[~np.isnan(values)])
    levels = tuple(Level(float(code), variable.show(old)) for code, old in enumerate(seen))
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(seen, values))
    return replace(variable, levels=levels), codes
