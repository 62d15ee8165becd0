"""Find a column that one site codes differently from the rest."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.input_reading import Finding
from core.cohorts.values import Fault
from core.cohorts.variable import Variable

_FEWEST = 10
_ACTION = "Kept as written. Give the column labels, correct one site's values, or leave it out"


def site_differences(cohort: Cohort) -> Iterator[Finding]:
    sizes = np.bincount(cohort.site + 1, minlength=len(cohort.site_names) + 1)[1:]
    sites = [site for site in np.argsort(sizes).tolist() if sizes[site] >= _FEWEST]
    if len(sites) < 2:
        return
    for variable, values in zip(cohort.variables, cohort.values.T, strict=True):
        if variable.left_out:
            continue
        known = ~np.isnan(values)
        for site in sites[-20:]:
            here = cohort.site == site
            if how := _difference(variable, values[known & here], values[known & ~here]):
                what = f"coded differently at {cohort.site_names[site]}: {how}"
                yield Finding(variable.name, Fault("site coding", what, _ACTION), [])
                break


def _difference(variable: Variable, here: Floats, elsewhere: Floats) -> str:
    if min(len(here), len(elsewhere)) < _FEWEST:
        return (
            "it is hardly ever recorded there"
            if len(elsewhere) >= _FEWEST and not len(here)
            else ""
        )
    if variable.kind == "category":
        apart = (
            np.isin(here, elsewhere, invert=True).mean(),
            np.isin(elsewhere, here, invert=True).mean(),
        )
        return "it has other labels there" if min(apart) > 0.2 else ""
    if variable.kind == "ordinal":
        shifted = np.array_equal(np.unique(here) - 1, np.unique(elsewhere)) or np.array_equal(
            np.unique(here) + 1, np.unique(elsewhere)
        )
        return (
            "its codes are one step from the others'"
            if shifted and len(np.unique(here)) > 2
            else ""
        )
    for one, other, where in [(here, elsewhere, "there"), (elsewhere, here, "elsewhere")]:
        if (
            np.isin(one, (0, 1)).all()
            and np.any(one == 1)
            and np.any(other > 0)
            and np.median(other[other > 0]) > 5
        ):
            return f"it is 0 or 1 {where}, and otherwise an amount"
    if (
        min(here.min(), elsewhere.min()) >= 0
        and min(np.mean(here > 0), np.mean(elsewhere > 0)) > 0.8
    ):
        low, high = sorted(
            (here[here > 0], elsewhere[elsewhere > 0]), key=lambda v: float(np.median(v))
        )
        if np.median(high) > 2 * np.median(low) and np.quantile(low, 0.9) < np.quantile(high, 0.1):
            medians = f"{np.median(here):.3g} there and {np.median(elsewhere):.3g} elsewhere"
            return f"its median is {medians}, as if in another unit"
    return ""
