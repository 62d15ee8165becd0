"""A model: its inputs, and for each outcome all that is needed to give and explain a risk."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from core.arrays import Floats, Ints
from core.cohorts.outcome import Endpoint, OutcomeKind
from core.cohorts.variable import Variable
from core.errors import InputError
from core.models.formula import Formula
from core.models.predictor import Calibration, Pipeline
from core.models.shapes import holds_patient_rows

Predictor = Annotated[Pipeline | Formula, Field(discriminator="kind")]


@dataclass(frozen=True)
class Spread:
    """How one input was distributed among the development patients."""

    typical: float  # the median, or the commonest level
    low: float  # the range, rounded outwards
    high: float
    mean: float
    sd: float
    missing: float  # the share unknown
    probes: tuple[float, ...]  # the levels seen, or the 10th, 50th and 90th centiles
    shares: tuple[float, ...] = ()  # of the known values, the share at each level seen


@dataclass(frozen=True)
class Timing:
    """The development cohort's cumulative incidence on a grid from day 0 to the horizon."""

    days: Floats
    event: Floats
    competing: Floats


@dataclass(frozen=True)
class Bands:
    """What happened to the development patients, in bands of their held-out risk."""

    edges: Floats  # between bands, so one fewer than there are bands
    patients: Ints
    observed: Floats  # the share with the event by the horizon, allowing for censoring


@dataclass(frozen=True)
class Discriminant:
    """Chen's output: the network's output less a threshold, ranked among training patients."""

    threshold: float
    patients: int
    centiles: Floats  # of the training patients' outputs, 0 to 100


@dataclass(frozen=True)
class Head:
    """The part of a model that predicts one outcome."""

    endpoint: Endpoint
    predictor: Predictor
    threshold: float  # high risk is at or above it
    calibration: Calibration = field(default_factory=Calibration)
    average_risk: float | None = None  # observed in the development cohort
    refits: tuple[Pipeline, ...] = ()  # on resampled patients; they show how firm a risk is
    stage_alone: Pipeline | None = None
    timing: Timing | None = None
    bands: Bands | None = None
    discriminant: Discriminant | None = None
    caution: str = ""  # set where the evaluation says not to rely on it


@dataclass(frozen=True)
class Model:
    """The first head is the named event. Recurrence, RFS and death share one model."""

    protocol: str  # "recommended", "hindocha", "chen" or "published"
    inputs: tuple[Variable, ...]
    heads: tuple[Head, ...]
    id_column: str | None = None
    spreads: tuple[Spread, ...] = ()  # one for each input; none for a published formula
    patients: int = 0  # that it learnt from
    simulated: bool = False

    @property
    def lead(self) -> Head:
        return self.heads[0]

    @property
    def holds_patient_rows(self) -> bool:
        fitted = [p for head in self.heads for p in (head.predictor, *head.refits)]
        return any(isinstance(p, Pipeline) and holds_patient_rows(p.shape) for p in fitted)

    def head(self, outcome: str | None = None) -> Head:
        for head in self.heads:
            if outcome in (None, head.endpoint.name):
                return head
        names = ", ".join(head.endpoint.name for head in self.heads)
        raise InputError(f'This model does not predict "{outcome}". Choose one of: {names}.')

    def head_of(self, kind: OutcomeKind) -> Head | None:
        return next((head for head in self.heads if head.endpoint.kind == kind), None)
