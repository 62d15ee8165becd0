"""What a run produces."""

from dataclasses import dataclass

from core.arrays import Floats, Ints
from core.cohorts.outcome import Endpoint
from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import Evaluation
from core.evaluation.sample_size import SampleSize
from core.evaluation.verdict import Verdict
from core.models.model import Model
from core.training.findings import Effect, Grid, Importance
from core.training.network.results import NetworkResults
from core.training.settings import Settings

UNUSED, DEVELOPMENT, TEST_SITE = 0, 1, 2


@dataclass(frozen=True)
class SiteResult:
    """The protocol run without one site, and tested on it."""

    site: str
    patients: int
    events: int
    auc: Estimate
    observed_expected: float
    failure: str = ""


@dataclass(frozen=True)
class OutcomeResults:
    endpoint: Endpoint
    flow: tuple[tuple[str, int], ...]  # from the cohort to those analysed, and their events
    headline: Estimate  # the AUC from development data, corrected for every choice made
    verdict: Verdict
    description: str
    methods: tuple[str, ...]
    sample_size: SampleSize
    internal: Evaluation  # of held-out risks; its AUC is not corrected for selection
    external: Evaluation | None
    paper_auc: Estimate | None
    grid: Grid | None
    importance: tuple[Importance, ...]
    effects: tuple[Effect, ...]
    oddities: tuple[str, ...]  # effects that run against clinical sense
    sites_left_out: tuple[SiteResult, ...]
    network: NetworkResults | None


@dataclass(frozen=True)
class Results:
    """Aggregates only, so a viewer may see them and erasing a patient leaves them as they are."""

    settings: Settings
    outcomes: tuple[OutcomeResults, ...]  # in the order of the model's heads
    simulated: bool


@dataclass(frozen=True)
class HeldOut:
    """One outcome's per-patient predictions. The last axis follows the cohort's rows."""

    risk: Floats  # the risk as shown, from a fit that did not see the patient; else NaN
    part: Ints  # UNUSED, DEVELOPMENT or TEST_SITE
    stage_risk: Floats | None  # the same from stage alone
    cell_risks: Floats | None  # the grid's cells × patients


@dataclass(frozen=True)
class Trained:
    model: Model
    results: Results
    held_out: dict[str, HeldOut]  # by outcome
