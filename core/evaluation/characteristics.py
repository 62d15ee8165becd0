"""All that can describe, filter or group a cohort's patients: variables, site and outcomes."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Outcome
from core.cohorts.variable import Level, Variable

SITE = ":site"
SMALLEST_GROUP = 5  # a summary of fewer patients would come close to showing their rows

_FEW_VALUES = 6


@dataclass(frozen=True)
class Characteristic:
    variable: Variable
    values: Floats  # one for each patient, NaN where unknown
    unknown_label: str = "Unknown"

    @property
    def title(self) -> str:
        label, unit = self.variable.label, self.variable.unit
        return f"{label} ({unit})" if unit and unit not in label else label

    @property
    def is_number(self) -> bool:
        return self.variable.kind == "number"

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    def show(self, value: float) -> str:
        if not np.isnan(value):
            return self.variable.show(value)
        taken = any(level.label == self.unknown_label for level in self.variable.levels)
        return f"{self.unknown_label} (blank)" if taken else self.unknown_label

    def take(self, rows: Ints | Bools) -> "Characteristic":
        return replace(self, values=self.values[rows])

    def groups(self, *, bands: int = 2, unknown: bool = False) -> dict[str, Bools]:
        """The patients at each level. A number is cut into equal `bands`.

        The `unknown` are a group only on request, since a test between groups must not count them.
        """
        levels = np.unique(self.known)
        if self.is_number and len(levels) > max(bands, _FEW_VALUES):
            groups = self._bands(bands)
        else:
            groups = {self.variable.show(level): self.values == level for level in levels}
            if len(groups) < len(levels):  # values that differ only in a late digit
                groups = {repr(float(level)): self.values == level for level in levels}
        if unknown:
            groups[self.show(np.nan)] = np.isnan(self.values)
        return {label: rows for label, rows in groups.items() if rows.any()}

    def _bands(self, bands: int) -> dict[str, Bools]:
        known = self.known
        centiles = np.quantile(known, np.arange(1, bands) / bands, method="lower")
        # Rounded first, so that a label says exactly who is in its band.
        cuts = np.unique([float(self.variable.show(cut)) for cut in centiles])
        names = [self.variable.show(cut) for cut in cuts]
        labels = [
            f"Up to {names[0]}",
            *(f"Over {low}, to {high}" for low, high in pairwise(names)),
            f"Over {names[-1]}",
        ]
        band = np.where(np.isnan(self.values), -1, np.searchsorted(cuts, self.values))
        return {label: band == k for k, label in enumerate(labels)}


@dataclass(frozen=True)
class Filter:
    """Keeps the patients at one of `levels`, or else from `low` to `high` inclusive."""

    key: str
    levels: tuple[float, ...] | None = None
    low: float = -np.inf
    high: float = np.inf
    unknown: bool = False  # whether it also keeps those with no value

    def keeps(self, values: Floats) -> Bools:
        within = (values >= self.low) & (values <= self.high)
        chosen = within if self.levels is None else np.isin(values, self.levels)
        return np.asarray(chosen | (self.unknown & np.isnan(values)))


def characteristics(cohort: Cohort) -> dict[str, Characteristic]:
    """The site, the variables under their own names, and the outcomes. No values are copied."""
    found = {}
    if cohort.site_names:
        levels = tuple(Level(code, name) for code, name in enumerate(cohort.site_names))
        site = Variable(SITE, "Site", "category", levels=levels)
        found[SITE] = Characteristic(site, np.where(cohort.site < 0, np.nan, cohort.site))
    for variable, values in zip(cohort.variables, cohort.values.T, strict=True):
        found[variable.name] = Characteristic(variable, values)
    for name, outcome in cohort.outcomes.items():
        found[outcome_key(name)] = _by_horizon(outcome)
    return found


def outcome_key(name: str) -> str:
    return f":outcome:{name}"


def outcome_title(outcome: Outcome) -> str:
    label, days = outcome.endpoint.label, outcome.endpoint.horizon_days
    return label[:1].upper() + label[1:] + (f" by {days:,.0f} days" if days else "")


def main_keys(described: dict[str, Characteristic]) -> list[str]:
    """All but those left out. Of an organ's many dose variables, only the mean and V20."""

    def is_main(variable: Variable) -> bool:
        dose = variable.dose
        minor = dose and dose.kind != "mean" and (dose.kind, dose.parameter) != ("v", 20)
        return not (variable.left_out or minor)

    return [key for key, one in described.items() if is_main(one.variable)]


def _by_horizon(outcome: Outcome) -> Characteristic:
    key, levels = outcome_key(outcome.endpoint.name), (Level(0, "No"), Level(1, "Yes"))
    variable = Variable(key, outcome_title(outcome), "category", levels=levels)
    return Characteristic(variable, outcome.follow_up.label, "Not assessable")
