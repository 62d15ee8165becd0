"""What a protocol is given, and what it gives back."""

from dataclasses import dataclass

from core.arrays import Bools, Floats, Ints
from core.cohorts.outcome import FollowUp
from core.cohorts.variable import Variable
from core.evaluation.estimate import Estimate
from core.models.model import Discriminant
from core.models.predictor import Calibration, Pipeline
from core.training.findings import Grid, Importance
from core.training.network.results import NetworkResults


@dataclass(frozen=True)
class Task:
    """The development patients with a usable outcome. A protocol never sees the test site."""

    variables: tuple[Variable, ...]
    values: Floats  # patients × variables, NaN where unknown
    follow_up: FollowUp
    validation: Bools  # the fifth that Hindocha's protocol holds out; the same across a family
    seed: int
    organ: str | None = None
    shareable: bool = False
    model_only: bool = False  # only the predictor and calibration are wanted: skip all else


@dataclass(frozen=True)
class HeldOutFit:
    """A fit of the final model, and rows of the task that it did not see."""

    rows: Ints
    predictor: Pipeline


@dataclass(frozen=True)
class Fit:
    """Per-patient arrays follow the task's rows, with NaN where a patient was never held out."""

    predictor: Pipeline
    calibration: Calibration
    description: str  # the final model in words: "the average of ..."
    headline: Estimate  # the AUC, corrected for every choice made
    held_out: Floats  # the final model's calibrated risks, from fits that did not see the patient
    methods: tuple[str, ...]  # sentences for the report: what this run did
    held_out_fits: tuple[HeldOutFit, ...] = ()  # for permutation importance
    refits: tuple[Pipeline, ...] = ()  # of the final model on resampled patients
    importance: tuple[Importance, ...] = ()
    grid: Grid | None = None
    cell_risks: Floats | None = None  # the grid's cells × patients
    paper_auc: Estimate | None = None  # the uncorrected figure, as the paper defines it
    discriminant: Discriminant | None = None
    network: NetworkResults | None = None
