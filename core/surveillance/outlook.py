"""All that the clinic is told about one patient's risk."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.inputs import Inputs
from core.cohorts.outcome import FAMILY, Endpoint
from core.models.explain import contributions
from core.models.model import Head, Model
from core.models.scoring import outside_training, score
from core.models.stability import firmness
from core.models.timeline import incidence_curve, risk_from
from core.surveillance.policy import Policy, grouping_head

DRIVERS = 3
_LEAST_DRIVER = 0.005


@dataclass(frozen=True)
class Driver:
    finding: str  # "Age (81 years)"
    change: float  # in the risk, beside a typical patient's


@dataclass(frozen=True)
class Peers:
    """The development patients in the same band of held-out risk."""

    patients: int
    observed: float


@dataclass(frozen=True)
class Risk:
    """One outcome by its horizon. A figure that the model cannot give is NaN."""

    endpoint: Endpoint
    risk: float
    low: float
    high: float
    average: float
    stage_alone: float
    from_today: float
    days: Floats
    curve: Floats
    caution: str


@dataclass(frozen=True)
class Fates:
    """Of 100 patients like this one. The three add up to 100."""

    recurrence: int
    death_without_recurrence: int
    alive_and_clear: int


@dataclass(frozen=True)
class Outlook:
    main: Risk  # the outcome that sets the group
    others: tuple[Risk, ...]
    fates: Fates | None
    threshold: float
    is_high: bool
    agreement: float  # the share of refits that give the same group; NaN without refits
    unknown: tuple[str, ...]
    decisive: tuple[str, ...]  # the unknown inputs that could change the group
    unusual: tuple[str, ...]  # inputs beyond those of the development patients
    drivers: tuple[Driver, ...]
    peers: Peers | None
    clear_days: float | None  # since the first fraction, if still alive and clear
    problems: tuple[str, ...]
    simulated: bool

    @property
    def expired(self) -> bool:
        horizon = self.main.endpoint.horizon_days
        return horizon is not None and self.clear_days is not None and self.clear_days >= horizon


@dataclass(frozen=True)
class NoScore:
    reason: str


def outlook(
    model: Model, inputs: Inputs, *, policy: Policy | None = None, clear_days: float | None = None
) -> Outlook | NoScore:
    """For the one patient in `inputs`. A policy sets the outcome and the threshold."""
    head = model.head(policy.outcome) if policy else grouping_head(model)
    name, threshold = head.endpoint.name, policy.threshold if policy else head.threshold
    scores = score(model, inputs)
    risks = {outcome: float(risk[0]) for outcome, risk in scores.risks.items()}
    if np.isnan(risks[name]):
        return NoScore(scores.notes[0])
    row = inputs.values[0]
    firm = {
        h.endpoint.name: firmness(
            model, h.endpoint.name, row, threshold=threshold if h is head else None
        )
        for h in model.heads
    }

    def risk_of(head: Head) -> Risk:
        outcome = head.endpoint.name
        days, curve = incidence_curve(model, outcome, risks)
        return Risk(
            head.endpoint,
            risks[outcome],
            firm[outcome].low,
            firm[outcome].high,
            np.nan if head.average_risk is None else head.average_risk,
            _stage_alone(head, row),
            np.nan if clear_days is None else risk_from(model, outcome, risks, clear_days),
            days,
            curve,
            head.caution,
        )

    is_high, share_high = risks[name] >= threshold, firm[name].share_high
    beyond = np.flatnonzero(outside_training(model, inputs.values)[0])
    return Outlook(
        main=risk_of(head),
        others=tuple(risk_of(other) for other in model.heads if other is not head),
        fates=_fates(model, risks),
        threshold=threshold,
        is_high=is_high,
        agreement=share_high if is_high else 1 - share_high,
        unknown=tuple(model.inputs[index].label for index in np.flatnonzero(np.isnan(row))),
        decisive=tuple(model.inputs[index].label for index in firm[name].decisive_unknowns),
        unusual=tuple(_finding(model, row, index) for index in beyond),
        drivers=_drivers(model, name, row),
        peers=_peers(head, risks[name]),
        clear_days=clear_days,
        problems=tuple(inputs.notes.get(0, ())),
        simulated=model.simulated,
    )


def in_100(risk: float) -> int:
    return int(100 * risk + 0.5)


def _fates(model: Model, risks: dict[str, float]) -> Fates | None:
    """Running totals are rounded, so each part agrees with the risks that are quoted."""
    recurrence, either, _ = (model.head_of(kind) for kind in FAMILY)
    if not (recurrence and either):
        return None
    recurs = in_100(risks[recurrence.endpoint.name])
    not_clear = max(recurs, in_100(risks[either.endpoint.name]))
    return Fates(recurs, not_clear - recurs, 100 - not_clear)


def _stage_alone(head: Head, row: Floats) -> float:
    if head.stage_alone is None or np.isnan(row[head.stage_alone.preparation.source]).all():
        return np.nan
    return float(head.stage_alone.risk(row[None])[0])


def _drivers(model: Model, outcome: str, row: Floats) -> tuple[Driver, ...]:
    change = contributions(model, outcome, row).by_input
    return tuple(
        Driver(_finding(model, row, index), float(change[index]))
        for index in np.argsort(-np.abs(change), kind="stable")[:DRIVERS]
        if abs(change[index]) >= _LEAST_DRIVER
    )


def _peers(head: Head, risk: float) -> Peers | None:
    if head.bands is None:
        return None
    band = np.searchsorted(head.bands.edges, risk, side="right")
    observed = float(head.bands.observed[band])
    return None if np.isnan(observed) else Peers(int(head.bands.patients[band]), observed)


def _finding(model: Model, row: Floats, index: np.intp) -> str:
    variable = model.inputs[index]
    value = f"{variable.show(row[index])} {variable.unit}".strip()
    return value if value.startswith(f"{variable.label} ") else f"{variable.label} ({value})"
