"""What a reader must know before trusting a model, worked out from the model and its run."""

from core.models.model import Model
from core.reporting.blocks import Section, Text, listed
from core.reporting.clinic.patient import period
from core.training.results import OutcomeResults, Results

_MUCH_UNKNOWN = _MUCH_CENSORED = 0.2
_ENOUGH_TEST_EVENTS = 100
_MOST_NAMED = 8


def limits_section(model: Model, results: Results | None) -> Section:
    limits = []
    if model.simulated:
        limits.append("It learnt from simulated patients, so it says nothing about real ones.")
    if model.protocol == "published":
        limits.append("It was fitted on conventional fractionation, in other hospitals' patients.")
    for outcome in results.outcomes if results else ():
        prefix = f"{outcome.endpoint.label.capitalize()}: " if len(model.heads) > 1 else ""
        limits += [prefix + limit for limit in _outcome_limits(outcome)]
    if results and results.settings.test_site is None:
        limits.append("It was not tested at another site, where models often do less well.")
    patchy = [
        variable.label
        for variable, spread in zip(model.inputs, model.spreads, strict=False)
        if spread.missing >= _MUCH_UNKNOWN
    ]
    if patchy:
        limits.append(
            f"These inputs were unknown for at least {_MUCH_UNKNOWN:.0%} of patients, and were "
            f"filled in: {listed(patchy, most=_MOST_NAMED)}."
        )
    if days := model.lead.endpoint.horizon_days:
        limits.append(f"It says nothing about what happens after {period(days)}.")
    limits += [
        "Its effects are associations. They do not say what a change of treatment would do.",
        "It applies only to patients like those that it learnt from, treated in the same way.",
        "Nothing here shows that acting on its risks improves patients' outcomes.",
    ]
    return Section("Limits", [Text("Keep these in mind when using this model.", points=limits)])


def _outcome_limits(outcome: OutcomeResults) -> list[str]:
    size, internal, external = outcome.sample_size, outcome.internal, outcome.external
    limits = []
    if not size.enough:
        limits.append(
            f"It was developed on {size.patients:,} patients, where Riley's criteria ask for "
            f"{size.needed:,}, so one patient's risk could differ a lot with other training data."
        )
    if external and external.events < _ENOUGH_TEST_EVENTS:
        limits.append(
            f"The test site had {external.events} events. About {_ENOUGH_TEST_EVENTS} are needed "
            "for a precise test."
        )
    if internal.censored >= _MUCH_CENSORED * internal.patients > 0:
        limits.append(
            f"{internal.censored / internal.patients:.0%} of the patients evaluated were not "
            "followed to the horizon. The figures assume that they fared like those who were."
        )
    if outcome.oddities:
        limits.append("Some of its effects run against clinical sense: see What drives the risk.")
    return limits
