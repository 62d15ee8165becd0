"""How a set of patients differs from those that a model learnt from."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.variable import Variable
from core.models.model import Model, Spread

_NOTABLE, _NOTABLY_MISSING = 0.3, 0.2


@dataclass(frozen=True)
class InputDifference:
    """`then` and `now` are a number's means, or else the shares at the `level` that moved most."""

    label: str
    unit: str
    level: str
    then: float
    now: float
    standardised: float  # Austin's standardised difference; NaN if no value is known
    missing_then: float
    missing_now: float
    outside: float  # the share of patients beyond the development range

    @property
    def notable(self) -> bool:
        return (
            abs(self.standardised) >= _NOTABLE
            or self.missing_now - self.missing_then >= _NOTABLY_MISSING
        )


def compare_inputs(model: Model, values: Floats) -> tuple[InputDifference, ...]:
    """The largest differences first. A published formula has no patients to compare with."""
    if not (model.spreads and len(values)):
        return ()
    found = map(_difference, model.inputs, model.spreads, values.T)
    return tuple(sorted(found, key=lambda d: -np.nan_to_num(abs(d.standardised), nan=math.inf)))


def _difference(variable: Variable, spread: Spread, values: Floats) -> InputDifference:
    known = values[~np.isnan(values)]
    level, then, now, variances = "", spread.mean, math.nan, math.nan
    if len(known) and spread.shares:
        shares = (known == np.array(spread.probes)[:, None]).mean(axis=1)
        most = int(np.abs(shares - spread.shares).argmax())
        level, then, now = variable.show(spread.probes[most]), spread.shares[most], shares[most]
        variances = then * (1 - then) + now * (1 - now)
    elif len(known):
        now, variances = known.mean(), spread.sd**2 + known.var()
    return InputDifference(
        variable.label,
        variable.unit,
        level,
        then,
        float(now),
        standardised=float((now - then) / math.sqrt(variances / 2 + 1e-12)),
        missing_then=spread.missing,
        missing_now=1 - len(known) / len(values),
        outside=float(((values < spread.low) | (values > spread.high)).mean()),
    )
