"""What to expect of a run, worked out before it starts."""

from dataclasses import dataclass

from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Endpoint, FollowUp
from core.cohorts.variable import Variable
from core.errors import InputError
from core.evaluation.sample_size import SampleSize, sample_size
from core.training.development import at_test_site, develop
from core.training.network.variables import searched
from core.training.settings import Settings

# From the speed benchmark: CPU-seconds for one outcome on 400 patients and 25 parameters, then the
# powers by which they grow with the patients and with the parameters.
_COSTS = {"recommended": (10, 0.7, 0.45), "hindocha": (33, 0.3, 0.3), "chen": (70, 1.0, 0.65)}


@dataclass(frozen=True)
class Outlook:
    """The counts are of development patients, for the named event."""

    endpoints: tuple[Endpoint, ...]  # all that the run will train
    patients: int
    events: int
    sample_size: SampleSize
    seconds: float  # of one core; a rough guide


def check_trainable(cohort: Cohort, settings: Settings) -> Outlook:
    """Raises InputError, with the remedy, for any settings that the run would fail on."""
    if not 0 <= settings.seed < 2**31:
        raise InputError(f"The seed must be from 0 to {2**31 - 1}, not {settings.seed}.")
    development = develop(cohort.take(~at_test_site(cohort, settings.test_site)), settings)
    if settings.protocol == "chen":
        searched(development.variables, settings.organ)
    sites = len(set(development.patients.site.tolist()) - {-1})
    if settings.leave_sites_out and sites < 2:
        raise InputError("Leaving each site out needs two or more sites besides the test site.")
    size = riley(development.variables, development.outcomes[0].follow_up)
    runs = len(development.outcomes) * (1 + 0.5 * sites * settings.leave_sites_out)
    base, by_patients, by_parameters = _COSTS[settings.protocol]
    length, width = 0.6 + 0.4 * size.patients / 400, 0.5 + 0.5 * size.parameters / 25
    seconds = runs * base * length**by_patients * width**by_parameters
    endpoints = tuple(outcome.endpoint for outcome in development.outcomes)
    return Outlook(endpoints, size.patients, size.events, size, seconds)


def riley(variables: tuple[Variable, ...], follow_up: FollowUp) -> SampleSize:
    """Counts the patients whose state at the horizon is known, and every candidate parameter."""
    parameters = sum(len(v.levels) - 1 if v.kind == "category" else 1 for v in variables)
    label = follow_up.label
    return sample_size(parameters, int((label >= 0).sum()), int((label == 1).sum()))
