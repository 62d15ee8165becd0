"""The published pneumonitis formulae, as predictors. `published` names their inputs."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats
from core.links import expit
from core.models.shapes import require

FormulaName = Literal["quantec", "appelt", "lkb"]

_PLAN = ("lung_mean_gy", "dose_gy", "fractions", "stereotactic")
_APPELT_FACTORS = {
    "age": "age over 63",
    "lung_comorbidity": "lung comorbidity",
    "tumour_location": "middle or lower tumour",
    "sequential_chemotherapy": "sequential chemotherapy",
    "smoking": "smoking",
}
INPUT_NAMES: dict[FormulaName, tuple[str, ...]] = {
    "quantec": _PLAN,
    "appelt": (*_PLAN, *_APPELT_FACTORS),
    "lkb": (*_PLAN, "lung_mean_eqd2_gy"),
}
FORMER_SMOKER, CURRENT_SMOKER = 1, 2

STEREOTACTIC_GY_PER_FRACTION = 5.0
_STEREOTACTIC_FRACTIONS = 8
_HIGHEST_MEAN_GY = 60.0


@dataclass(frozen=True)
class Formula:
    """QUANTEC (Marks 2010), Appelt (2014), or Lyman-Kutcher-Burman (Seppenwoolde 2003)."""

    name: FormulaName
    kind: Literal["formula"] = "formula"

    def risk(self, values: Floats) -> Floats:
        """NaN where the formula does not apply; `notes` says why."""
        given = self._named(values)
        risk = {"quantec": _quantec, "appelt": _appelt, "lkb": _lkb}[self.name](given)
        return np.where(np.any(list(_refusals(given).values()), axis=0), np.nan, risk)

    def notes(self, values: Floats) -> list[str]:
        """For each row, why it has no risk, or else what was assumed."""
        given = self._named(values)
        refusals, assumptions = _refusals(given), _assumptions(given)
        return [
            next((text for text, rows in refusals.items() if rows[row]), "")
            or " ".join(
                [text for text, rows in assumptions.items() if rows[row]]
                + _absent_factors(given, row)
            )
            for row in range(len(values))
        ]

    def check(self, inputs: int) -> None:
        require(inputs == len(INPUT_NAMES[self.name]), "a formula")

    def _named(self, values: Floats) -> dict[str, Floats]:
        return dict(zip(INPUT_NAMES[self.name], values.T, strict=True))


def _quantec(given: dict[str, Floats]) -> Floats:
    return expit(-3.87 + 0.126 * given["lung_mean_gy"])


def _appelt(given: dict[str, Floats]) -> Floats:
    odds_ratios = [
        (1.66, given["age"] > 63),
        (2.27, given["lung_comorbidity"] == 1),
        (1.87, given["tumour_location"] == 1),
        (1.60, given["sequential_chemotherapy"] == 1),
        (0.62, given["smoking"] == CURRENT_SMOKER),
        (0.69, given["smoking"] == FORMER_SMOKER),
    ]
    factors = sum(math.log(ratio) * present for ratio, present in odds_ratios)
    return expit(4 * 1.19 * (given["lung_mean_gy"] / 34.4 - 1) + factors)


def _lkb(given: dict[str, Floats]) -> Floats:
    deviates = (_mean_gy(given) - 30.8) / (0.37 * 30.8)
    return np.array([math.erfc(-deviate / math.sqrt(2)) / 2 for deviate in deviates])


def _mean_gy(given: dict[str, Floats]) -> Floats:
    """In 2 Gy equivalents where the formula takes them and they are known."""
    converted = given.get("lung_mean_eqd2_gy", given["lung_mean_gy"])
    return np.where(np.isnan(converted), given["lung_mean_gy"], converted)


def _refusals(given: dict[str, Floats]) -> dict[str, Bools]:
    mean_gy, fractions = _mean_gy(given), given["fractions"]
    conventional = "the formula was fitted on conventional fractionation."
    return {
        f"The plan is stereotactic, and {conventional}": given["stereotactic"] == 1,
        f"The plan has {_STEREOTACTIC_FRACTIONS} fractions or fewer, or "
        f"{STEREOTACTIC_GY_PER_FRACTION:g} Gy or more in each, as a stereotactic plan does, "
        f"and {conventional}": (fractions <= _STEREOTACTIC_FRACTIONS)
        | (given["dose_gy"] >= STEREOTACTIC_GY_PER_FRACTION * fractions),
        "The mean lung dose is unknown. Give a DVH, or a lung_mean_gy column.": np.isnan(mean_gy),
        f"The mean lung dose is not between 0 and {_HIGHEST_MEAN_GY:g} Gy. If it is in cGy, "
        "put cGy in the column's name.": (mean_gy < 0) | (mean_gy > _HIGHEST_MEAN_GY),
    }


def _assumptions(given: dict[str, Floats]) -> dict[str, Bools]:
    unsure = np.isnan(given["fractions"]) & np.isnan(given["stereotactic"])
    assumptions = {"Holds for conventional fractionation only.": unsure}
    if "lung_mean_eqd2_gy" in given:
        text = "With no DVH to convert, the mean dose was taken to be in 2 Gy equivalents."
        assumptions[text] = np.isnan(given["lung_mean_eqd2_gy"])
    return assumptions


def _absent_factors(given: dict[str, Floats], row: int) -> list[str]:
    unknown = [
        factor
        for name, factor in _APPELT_FACTORS.items()
        if name in given and np.isnan(given[name][row])
    ]
    return [f"Unknown, so taken as absent: {', '.join(unknown)}."] if unknown else []
