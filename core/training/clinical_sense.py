"""Which way an input is expected to move the risk, where the clinic has a settled view."""

from core.cohorts.variable import Meaning, Variable

_DIRECTIONS: dict[Meaning | None, int] = {
    "age": 1,
    "t_stage": 1,
    "n_stage": 1,
    "m_stage": 1,
    "stage": 1,
    "performance_status": 1,
    "karnofsky": -1,
    "pack_years": 1,
    "tumour_volume": 1,
    "tumour_size": 1,
    "suv": 1,
    "fev1": -1,
    "dlco": -1,
    "organ_dose": 1,
}


def expected_direction(variable: Variable) -> int:
    """1 if a higher value should be worse, −1 if better, and 0 if there is no telling."""
    return 0 if variable.kind == "category" else _DIRECTIONS.get(variable.meaning, 0)
