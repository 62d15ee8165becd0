"""Which variables the search may use, and which way each may move the risk."""

import numpy as np

from core.arrays import Bools
from core.cohorts.variable import Variable
from core.errors import InputError

_DOSE = ("organ_dose", "dose", "bed")
_RAISES_RISK = (*_DOSE, "age", "stage", "t_stage", "n_stage", "m_stage")
_LOWERS_RISK = ("fev1", "dlco")


def searched(variables: tuple[Variable, ...], organ: str | None) -> Bools:
    """One organ's DVH variables, the mean heart dose, and all that is not from a DVH.

    With no organ named it is the lung. Where there is no lung, every organ is searched.
    """
    organs = {v.dose.organ.casefold() for v in variables if v.dose}
    wanted = (organ or "lung").casefold()
    if wanted in organs:
        return np.array([_belongs(variable, wanted) for variable in variables])
    if organ:
        remedy = f"Choose one of: {', '.join(sorted(organs))}" if organs else "Name no organ"
        raise InputError(f'This cohort has no DVH variables for "{organ}". {remedy}.')
    return np.ones(len(variables), bool)


def is_dose(variable: Variable) -> bool:
    return variable.meaning in _DOSE


def sign(variable: Variable) -> int:
    """1 if more of it may only raise the risk, -1 if only lower it, and 0 if it is free."""
    if variable.kind == "category":
        return 0
    return int(variable.meaning in _RAISES_RISK) - int(variable.meaning in _LOWERS_RISK)


def _belongs(variable: Variable, organ: str) -> bool:
    if variable.dose is None:
        return True
    own = variable.dose.organ.casefold()
    return own == organ or (own, variable.dose.kind) == ("heart", "mean")
