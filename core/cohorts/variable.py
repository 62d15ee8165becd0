"""What one column of a cohort, or one input of a model, is."""

from dataclasses import dataclass, field
from typing import Literal

from core.cohorts.sources import Source
from core.dose.metric import DoseMetric

Kind = Literal["number", "ordinal", "category"]
Meaning = Literal[
    "age",
    "sex",
    "t_stage",
    "n_stage",
    "m_stage",
    "stage",
    "performance_status",
    "karnofsky",
    "smoking",
    "pack_years",
    "histology",
    "treatment",
    "chemotherapy",
    "dose",
    "fractions",
    "bed",
    "fev1",
    "dlco",
    "bmi",
    "weight",
    "tumour_volume",
    "tumour_size",
    "suv",
    "lobe",
    "lung_comorbidity",
    "organ_dose",
]


@dataclass(frozen=True)
class Level:
    """A category's code is its index. An ordinal's is its place on the scale: T2 is 2."""

    code: float
    label: str


@dataclass(frozen=True)
class Variable:
    """Every value is a float: a number, or the code of one of `levels`. NaN is unknown."""

    name: str  # as in the file's header, unless derived
    label: str
    kind: Kind
    meaning: Meaning | None = None
    unit: str = ""
    levels: tuple[Level, ...] = ()
    left_out: str = ""  # why it is not a predictor; empty for a predictor
    source: Source = field(default_factory=Source)
    dose: DoseMetric | None = None  # set where the value is computed from a DVH

    def show(self, value: float) -> str:
        """The value as a person would write it, without its unit."""
        if value != value:
            return "Unknown"
        labels = {level.code: level.label for level in self.levels}
        return labels.get(value, f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}")
