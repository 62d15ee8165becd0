"""Leave each site out in turn: the whole protocol is run again without it, and tested on it."""

import math

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.matching import cohort_inputs
from core.cohorts.outcome import UNUSABLE
from core.errors import InputError
from core.evaluation.calibration import observed_expected
from core.evaluation.discrimination import auc_interval
from core.evaluation.estimate import UNKNOWN
from core.evaluation.weights import weigh, weigh_if_followed
from core.models.scoring import score
from core.training.assembly import assemble
from core.training.development import Development, develop
from core.training.executor import Executor
from core.training.results import SiteResult

_LEAST_PATIENTS = 20


def leave_sites_out(
    development: Development, executor: Executor
) -> dict[str, tuple[SiteResult, ...]]:
    """By outcome, a result for each development site; none unless the settings ask for them."""
    patients, settings = development.patients, development.settings
    names = [outcome.endpoint.name for outcome in development.outcomes]
    sites = sorted(set(patients.site.tolist()) - {-1}) if settings.leave_sites_out else []
    found: dict[str, list[SiteResult]] = {name: [] for name in names}
    for number in sites:
        site, held = patients.site_names[number], patients.take(patients.site == number)
        risks, failure = {}, "Without this site there are too few events."
        try:
            if len(held) < _LEAST_PATIENTS:
                raise InputError(f"Fewer than {_LEAST_PATIENTS} patients are at this site.")
            rest = develop(patients.take(patients.site != number), settings)
            part = executor.part(f"Without {site}", 1 / len(sites))
            model = assemble(rest, part, model_only=True).model
            risks = score(model, cohort_inputs(held, [], model.inputs)).risks
        except InputError as error:
            failure = str(error)
        for name in names:
            found[name].append(_result(site, held, name, risks.get(name), failure))
    return {name: tuple(results) for name, results in found.items()}


def _result(site: str, held: Cohort, outcome: str, risk: Floats | None, failure: str) -> SiteResult:
    follow_up = held.outcomes[outcome].follow_up
    events = int(weigh(follow_up).event.sum())
    if risk is None:
        return SiteResult(site, len(held), events, UNKNOWN, math.nan, failure)
    scored = ~np.isnan(risk) & (follow_up.status != UNUSABLE)
    risk, truth = risk[scored], weigh_if_followed(follow_up.take(scored))
    ratio = observed_expected(risk, truth).value
    return SiteResult(site, len(risk), int(truth.event.sum()), auc_interval(risk, truth), ratio)
