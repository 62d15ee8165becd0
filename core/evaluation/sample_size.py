"""How many patients a model needs (Riley 2020, for a yes/no outcome)."""

import math
from dataclasses import dataclass

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
_ASSUMED_SHARE_EXPLAINED = 0.15


@dataclass(frozen=True)
class SampleSize:
    parameters: int
    patients: int
    events: int
    for_shrinkage: int  # patients needed to keep overfitting to 10%
    for_optimism: int  # to overstate Nagelkerke's R² by at most 0.05
    for_average_risk: int  # to know the average risk within 5 points
    supported_parameters: int  # the most that these patients meet the first two criteria for

    @property
    def needed(self) -> int:
        return max(self.for_shrinkage, self.for_optimism, self.for_average_risk)

    @property
    def enough(self) -> bool:
        return self.patients >= self.needed

    @property
    def sentence(self) -> str:
        most = "" if self.enough else f" for {self.supported_parameters:,}"
        return (
            f"For {self.parameters:,} candidate parameters, Riley's criteria ask for "
            f"{self.needed:,} patients. There are {self.patients:,}, with {self.events:,} events, "
            f"which is enough{most}."
        )


def sample_size(
    parameters: int, patients: int, events: int, *, r_squared: float | None = None
) -> SampleSize:
    """`r_squared` is Cox and Snell's; by default, 15% of the most that it could be.

    A cohort with no events, or nothing else, is taken to be half a patient from that.
    """
    total = max(patients, 1)
    rate = min(max(events, 0.5), total - 0.5) / total
    most = 1 - math.exp(2 * (rate * math.log(rate) + (1 - rate) * math.log(1 - rate)))
    explained = _ASSUMED_SHARE_EXPLAINED * most if r_squared is None else r_squared
    per_parameter = [
        1 / ((shrinkage - 1) * math.log(1 - explained / shrinkage))
        for shrinkage in (_SHRINKAGE, explained / (explained + _OPTIMISM * most))
    ]
    return SampleSize(
        parameters,
        patients,
        events,
        for_shrinkage=math.ceil(parameters * per_parameter[0]),
        for_optimism=math.ceil(parameters * per_parameter[1]),
        for_average_risk=math.ceil((1.96 / _MARGIN) ** 2 * rate * (1 - rate)),
        supported_parameters=math.floor(patients / max(per_parameter)),
    )
