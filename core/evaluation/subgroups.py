"""The subgroups in which a model is checked: sex, age, stage, treatment and site."""

import numpy as np

from core.cohorts.cohort import Cohort
from core.cohorts.variable import Meaning

_MOST_LEVELS = 12
_CHOICES: tuple[tuple[Meaning, ...], ...] = (
    ("sex",),
    ("stage", "t_stage"),
    ("treatment", "chemotherapy"),
)


def subgroups(cohort: Cohort) -> dict[str, list[str]]:
    """Under each title, every patient's level."""
    found = {}
    if age := cohort.find("age"):
        years = cohort.column(age.name)
        bands = np.array(["Under 65", "65 to 74", "75 and over"])[np.digitize(years, [65, 75])]
        found[age.label] = np.where(np.isnan(years), "Unknown", bands).tolist()
    for meanings in _CHOICES:
        if variable := next(filter(None, map(cohort.find, meanings)), None):
            levels, place = np.unique(cohort.column(variable.name), return_inverse=True)
            if len(levels) <= _MOST_LEVELS:
                found[variable.label] = np.array(list(map(variable.show, levels)))[place].tolist()
    if len(np.unique(cohort.site)) > 1:
        found["Site"] = np.array([*cohort.site_names, "Unknown"])[cohort.site].tolist()
    return found
