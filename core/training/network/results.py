"""What Chen's protocol finds, beyond what every protocol does. Aggregates only."""

from dataclasses import dataclass
from typing import Literal

from core.arrays import Floats
from core.evaluation.discrimination import Difference, Roc
from core.evaluation.estimate import Estimate
from core.models.shapes import Network

Move = Literal[
    "start", "drop input", "drop hidden node", "swap input", "add input", "add hidden node"
]


@dataclass(frozen=True)
class Effort:
    """How much training the searches did."""

    architectures: int = 0
    networks: int = 0  # counting every start
    iterations: int = 0
    capped: int = 0  # networks that reached the cap on iterations before they stopped early

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            self.architectures + other.architectures,
            self.networks + other.networks,
            self.iterations + other.iterations,
            self.capped + other.capped,
        )


@dataclass(frozen=True)
class Performance:
    """Sensitivity and specificity are at Youden's threshold on the same curve."""

    auc: float
    sensitivity: float
    specificity: float
    roc: Roc


@dataclass(frozen=True)
class Choice:
    label: str
    folds: int  # how many of Algorithm A's searches ended with this input


@dataclass(frozen=True)
class CrossValidation:
    """Algorithm A, on one set of variables."""

    auc: Estimate  # of the held-out patients
    construction: Performance
    validation: Performance
    held_out: Performance
    choices: tuple[Choice, ...]  # the commonest first


@dataclass(frozen=True)
class DoseAlone:
    cross_validation: CrossValidation
    gain: Difference  # all variables less dose alone


@dataclass(frozen=True)
class Change:
    """One step of Algorithm B."""

    move: Move
    added: tuple[str, ...]
    removed: tuple[str, ...]
    hidden: int
    error: float  # the mean of (construction MSE + validation MSE) afterwards


@dataclass(frozen=True)
class Exclusion:
    label: str
    auc: float  # without this input
    loss: Difference


@dataclass(frozen=True)
class Exclusions:
    """The stored architecture, retrained in each fold. Its inputs were chosen on all patients."""

    auc: float  # with every input
    inputs: tuple[Exclusion, ...]  # the greatest loss first


@dataclass(frozen=True)
class Fills:
    """The cross-validated AUC, over random values for the inputs that were missing."""

    count: int
    patients: int  # who lacked an input of the networks that they were tested on
    mean: float
    sd: float
    low: float
    high: float


@dataclass(frozen=True)
class NetworkResults:
    features: int  # that the search could choose from
    dose_features: int
    folds: int
    inputs: tuple[str, ...]  # of the stored model
    example: Network  # the first of the stored model's networks
    growth: tuple[Change, ...]
    history: Floats  # one network's construction and validation MSE, by iteration
    all_variables: CrossValidation
    dose_alone: DoseAlone | None  # None unless there are both dose and other variables
    exclusions: Exclusions
    fills: Fills | None  # None if no chosen input was missing
    effort: Effort
