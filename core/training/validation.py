"""Check an existing model on a local cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.cohort import Cohort
from core.cohorts.matching import match_columns
from core.cohorts.outcome import UNUSABLE, Endpoint, FollowUp, Outcome
from core.errors import InputError
from core.evaluation.calibration import Update, update_choice
from core.evaluation.evaluate import Evaluation, evaluate
from core.evaluation.subgroups import subgroups
from core.evaluation.verdict import Verdict, judge_validation
from core.evaluation.weights import weigh, weigh_if_followed
from core.models.cohort_values import model_inputs
from core.models.differences import InputDifference, compare_inputs
from core.models.model import Head, Model
from core.models.scoring import score
from core.training.comparators import comparator_risks, fit_comparators


@dataclass(frozen=True)
class Trial:
    """A model scored on a cohort, with each of its outcomes paired to one of the cohort's."""

    model: Model
    cohort: Cohort
    values: Floats
    risks: dict[str, Floats]  # by the model's outcome
    outcomes: dict[str, Outcome]  # the same, at the model's horizon; those that could be paired
    columns: dict[str, str | None]


@dataclass(frozen=True)
class OutcomeValidation:
    endpoint: Endpoint  # the model's, at the horizon used
    cohort_outcome: str
    verdict: Verdict
    evaluation: Evaluation
    update: Update  # what the closed test asks to be refitted


@dataclass(frozen=True)
class Validation:
    """Aggregates only. For a recalibrated model, the risks evaluated were held out."""

    outcomes: tuple[OutcomeValidation, ...]  # the named event first
    patients: int
    unscored: int
    trained_on: int  # how many of the patients the model learnt from
    columns: dict[str, str | None]  # the cohort's column for each input
    differences: tuple[InputDifference, ...]
    remarks: tuple[str, ...]
    simulated: bool
    recalibrated: bool = False


def try_model(
    model: Model,
    cohort: Cohort,
    *,
    outcome: str | None = None,
    columns: Mapping[str, str | None] | None = None,
) -> Trial:
    """`outcome` is the cohort's outcome that answers to the model's named event."""
    outcomes = _pair_outcomes(model, cohort, outcome)
    inputs = model_inputs(model, cohort, columns=columns)
    scores = score(model, inputs)
    matched = match_columns(cohort, model.inputs, columns)
    if np.isnan(scores.risks[model.lead.endpoint.name]).all():
        raise InputError(
            f"The model can score none of these patients. For the first: {scores.notes[0]}. "
            "If the cohort has these columns under other names, say which is which "
            "(on the command line, --column INPUT=COLUMN)."
        )
    return Trial(model, cohort, inputs.values, scores.risks, outcomes, matched)


def validate(trial: Trial, *, trained_on: Bools | None = None) -> Validation:
    """`trained_on` marks any patients that the model learnt from."""
    model, seen = trial.model, 0 if trained_on is None else int(trained_on.sum())
    return Validation(
        outcomes=tuple(_assess(trial, model.head(name), seen) for name in trial.outcomes),
        patients=len(trial.cohort),
        unscored=int(np.isnan(trial.risks[model.lead.endpoint.name]).sum()),
        trained_on=seen,
        columns=trial.columns,
        differences=compare_inputs(model, trial.values),
        remarks=_remarks(trial),
        simulated=model.simulated or trial.cohort.simulated,
    )


def _assess(trial: Trial, head: Head, trained_on: int) -> OutcomeValidation:
    """The comparators are fitted on these very patients, which can only flatter them."""
    cohort, risk = trial.cohort, trial.risks[head.endpoint.name]
    outcome = trial.outcomes[head.endpoint.name]
    follow_up, variables = outcome.follow_up, cohort.predictors
    endpoint = replace(head.endpoint, horizon_days=follow_up.horizon_days)
    values = cohort.values[:, [not variable.left_out for variable in cohort.variables]]
    fitted = fit_comparators(variables, values, weigh(follow_up), endpoint) if variables else {}
    evaluation = evaluate(
        risk,
        follow_up,
        threshold=head.threshold,
        benchmarks=comparator_risks(fitted, variables, cohort, endpoint),
        subgroups=subgroups(cohort),
    )
    verdict = judge_validation(evaluation)
    if trained_on:
        warning = (
            f"This is not an independent check: the model learnt from {trained_on:,} of these "
            f"{len(cohort):,} patients, so the figures flatter it. Use other patients."
        )
        rest = verdict.sentences[verdict.level == "useful" :]
        verdict = Verdict("caution" if verdict.reliable else verdict.level, (warning, *rest))
    rows = ~np.isnan(risk) & (follow_up.status != UNUSABLE)
    update = update_choice(risk[rows], weigh_if_followed(follow_up.take(rows)))
    return OutcomeValidation(endpoint, outcome.endpoint.name, verdict, evaluation, update)


def _pair_outcomes(model: Model, cohort: Cohort, named: str | None) -> dict[str, Outcome]:
    choices = ", ".join(cohort.outcomes)
    if not cohort.outcomes:
        raise InputError("This cohort has no outcome to check a model against. Import it with one.")
    if named is not None and named not in cohort.outcomes:
        raise InputError(f'The cohort has no outcome "{named}". Choose one of: {choices}.')
    paired = {head.endpoint.name: _alike(head.endpoint, cohort) for head in model.heads}
    lead = model.lead.endpoint
    if named is not None:
        chosen = cohort.outcomes[named]
        answers = next((name for name, o in paired.items() if o is chosen), lead.name)
        paired = {answers: chosen} | {name: o for name, o in paired.items() if name != answers}
    elif len(model.heads) == len(cohort.outcomes) == 1 and not paired[lead.name]:
        (only,) = cohort.outcomes.values()
        paired[lead.name] = only if "other" in (only.endpoint.kind, lead.kind) else None
    if not any(paired.values()):
        raise InputError(
            f"The model predicts {lead.label}. Name the cohort's outcome that records it "
            f"(on the command line, --outcome): {choices}."
        )
    return {
        name: replace(outcome, follow_up=_at_horizon(outcome.follow_up, model.head(name).endpoint))
        for name, outcome in paired.items()
        if outcome
    }


def _alike(endpoint: Endpoint, cohort: Cohort) -> Outcome | None:
    """The outcome of the same kind and name or, failing that, the only one of the same kind."""
    named = cohort.outcomes.get(endpoint.name)
    if named and named.endpoint.kind in (endpoint.kind, "other"):
        return named
    found = [o for o in cohort.outcomes.values() if o.endpoint.kind == endpoint.kind != "other"]
    return found[0] if len(found) == 1 else None


def _at_horizon(follow_up: FollowUp, endpoint: Endpoint) -> FollowUp:
    """A risk is judged at the model's horizon, whatever the cohort's own is."""
    if follow_up.days is None or endpoint.horizon_days in (None, follow_up.horizon_days):
        return follow_up
    moved = replace(follow_up, horizon_days=endpoint.horizon_days)
    truth = weigh(moved)
    return replace(moved, label=np.where(truth.weight > 0, truth.event, np.nan))


def _remarks(trial: Trial) -> tuple[str, ...]:
    model, remarks = trial.model, []
    if absent := [model.inputs[k].name for k in np.flatnonzero(np.isnan(trial.values).all(axis=0))]:
        remarks.append(f"Unknown for every patient: {', '.join(absent[:20])}.")
    renamed = [f"{name} from {c}" for name, c in trial.columns.items() if c and c != name]
    if renamed and model.spreads:
        remarks.append(f"Read from columns of other names: {', '.join(renamed[:20])}.")
    for name, outcome in trial.outcomes.items():
        horizon, own = model.head(name).endpoint.horizon_days, outcome.endpoint
        if horizon and own.horizon_days is None:
            remarks.append(f'"{own.name}" has no times, so it was taken to be by day {horizon:g}.')
        elif horizon and own.horizon_days != horizon:
            remarks.append(f'"{own.name}" was cut at the model\'s horizon, day {horizon:g}.')
    return tuple(remarks)
