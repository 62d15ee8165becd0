"""A typed cohort. It holds no identifier: the registry keeps ids apart, in the same row order."""

from dataclasses import dataclass, field, replace

from core.arrays import Bools, Floats, Ints
from core.cohorts.outcome import Outcome
from core.cohorts.variable import Meaning, Variable
from core.dose.curve import CurveSet

SIMULATED_COLUMN = "RadRisk simulated patient"  # marks a file of made-up patients


@dataclass(frozen=True)
class Cohort:
    variables: tuple[Variable, ...]
    values: Floats  # patients × variables
    outcomes: dict[str, Outcome]
    id_column: str | None
    site_names: tuple[str, ...]
    site: Ints  # an index into `site_names`, or -1
    dates: dict[str, Floats] = field(default_factory=dict)  # "start", "end": days since 1970
    curves: dict[str, CurveSet] = field(default_factory=dict)  # by organ
    simulated: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def predictors(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if not variable.left_out)

    def column(self, name: str) -> Floats:
        return self.values[:, [variable.name for variable in self.variables].index(name)]

    def find(self, meaning: Meaning) -> Variable | None:
        """The first predictor with this clinical meaning."""
        return next((v for v in self.predictors if v.meaning == meaning), None)

    def take(self, rows: Ints | Bools) -> "Cohort":
        return replace(
            self,
            values=self.values[rows],
            outcomes={name: outcome.take(rows) for name, outcome in self.outcomes.items()},
            site=self.site[rows],
            dates={name: days[rows] for name, days in self.dates.items()},
            curves={organ: replace(c, volume=c.volume[rows]) for organ, c in self.curves.items()},
        )
