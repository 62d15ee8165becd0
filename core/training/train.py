"""A whole run: fit on the development patients, then evaluate and explain, for any protocol."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.cohorts.cohort import Cohort
from core.cohorts.matching import cohort_inputs
from core.cohorts.outcome import UNUSABLE, Outcome
from core.evaluation.discrimination import auc
from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import STAGE_ALONE, Evaluation, evaluate
from core.evaluation.subgroups import subgroups
from core.evaluation.verdict import judge
from core.evaluation.weights import weigh
from core.models.scoring import score
from core.training import explanations
from core.training.assembly import Assembled, assemble
from core.training.comparators import comparator_risks
from core.training.development import Development, at_test_site, develop
from core.training.executor import Executor
from core.training.outlook import riley
from core.training.results import (
    DEVELOPMENT,
    TEST_SITE,
    UNUSED,
    HeldOut,
    OutcomeResults,
    Results,
    Trained,
)
from core.training.settings import Settings
from core.training.sites import leave_sites_out
from core.training.task import Fit


def train(cohort: Cohort, settings: Settings, executor: Executor) -> Trained:
    is_test = at_test_site(cohort, settings.test_site)
    development = develop(cohort.take(~is_test), settings)
    main = executor.part("All sites", 0.4) if settings.leave_sites_out else executor
    assembled = assemble(development, main)
    sites = leave_sites_out(development, executor.part("One site left out", 0.6))

    model = assembled.model
    tested = score(model, cohort_inputs(cohort.take(is_test), [], model.inputs)).risks
    lead_event = weigh(development.outcomes[0].follow_up).event
    effects = explanations.effects(model, development.values[:, assembled.inputs], lead_event)
    results, held_out = [], {}
    for outcome, head in zip(development.outcomes, model.heads, strict=True):
        name = outcome.endpoint.name
        fit, task = assembled.fits[name], development.task(outcome)
        risk = np.empty(len(cohort))
        risk[~is_test], risk[is_test] = assembled.held_out[name], tested[name]
        others = comparator_risks(
            assembled.comparators[name], development.variables, cohort, outcome.endpoint
        )
        internal, external = (
            _evaluate(cohort, rows, name, risk, others, head.threshold) if rows.any() else None
            for rows in (~is_test, is_test)
        )
        assert internal is not None
        headline = _headline(development, assembled, outcome)
        permuted = explanations.permutation_importance(task, fit.held_out_fits)
        results.append(
            OutcomeResults(
                endpoint=outcome.endpoint,
                flow=_flow(cohort.outcomes[name], is_test, internal, external),
                headline=headline,
                verdict=judge(headline, internal, external),
                description=fit.description,
                methods=(*fit.methods, *_shared_methods(development, outcome)),
                sample_size=riley(development.variables, outcome.follow_up),
                internal=internal,
                external=external,
                paper_auc=fit.paper_auc,
                grid=fit.grid,
                importance=(permuted, *fit.importance),
                effects=tuple(effects[name].values()),
                oddities=explanations.oddities(model.inputs, effects[name]),
                sites_left_out=sites[name],
                network=fit.network,
            )
        )
        held_out[name] = _predictions(cohort.outcomes[name], is_test, risk, others, fit)
    heads = tuple(
        replace(head, caution="" if found.verdict.reliable else found.verdict.sentences[0])
        for head, found in zip(model.heads, results, strict=True)
    )
    return Trained(
        replace(model, heads=heads), Results(settings, tuple(results), cohort.simulated), held_out
    )


def _evaluate(
    cohort: Cohort,
    rows: Bools,
    outcome: str,
    risk: Floats,
    comparators: dict[str, Floats],
    threshold: float,
) -> Evaluation:
    patients = cohort.take(rows)
    return evaluate(
        risk[rows],
        patients.outcomes[outcome].follow_up,
        threshold=threshold,
        benchmarks={label: other[rows] for label, other in comparators.items()},
        subgroups=subgroups(patients),
    )


def _headline(development: Development, assembled: Assembled, outcome: Outcome) -> Estimate:
    """The protocol's figure, moved by whatever making a family's risks agree does to the AUC."""
    name, rows = outcome.endpoint.name, development.rows(outcome)
    fit = assembled.fits[name]
    seen = ~np.isnan(fit.held_out)
    truth = weigh(outcome.follow_up.take(rows[seen]))
    change = auc(assembled.held_out[name][rows[seen]], truth) - auc(fit.held_out[seen], truth)
    return fit.headline.map(lambda value: value + np.nan_to_num(change)).clip()


def _predictions(
    outcome: Outcome, is_test: Bools, risk: Floats, comparators: dict[str, Floats], fit: Fit
) -> HeldOut:
    usable = outcome.follow_up.status != UNUSABLE
    part = np.where(usable, np.where(is_test, TEST_SITE, DEVELOPMENT), UNUSED)
    cells = None
    if fit.cell_risks is not None:
        cells = np.full((len(fit.cell_risks), len(risk)), np.nan)
        cells[:, part == DEVELOPMENT] = fit.cell_risks
    return HeldOut(risk, part, comparators.get(STAGE_ALONE), cells)


def _flow(
    outcome: Outcome, is_test: Bools, internal: Evaluation, external: Evaluation | None
) -> tuple[tuple[str, int], ...]:
    unusable = outcome.follow_up.status == UNUSABLE
    label, used = outcome.follow_up.label, ~is_test & ~unusable
    counts = np.bincount(outcome.reason[unusable & (outcome.reason >= 0)])
    reasons = zip(outcome.reasons, counts.tolist(), strict=False)
    steps = [
        ("In the cohort", len(is_test)),
        *((f"Excluded: {reason}", count) for reason, count in reasons if count),
        ("Development patients", int(used.sum())),
        ("Development: had the event", int((label[used] == 1).sum())),
        ("Development: did not have it", int((label[used] == 0).sum())),
        ("Development: follow-up too short to tell", int(np.isnan(label[used]).sum())),
        ("Development: held out and evaluated", internal.patients),
    ]
    if external:
        at_site = int((is_test & ~unusable).sum())
        steps += [
            ("Test-site patients", at_site),
            ("Test site: too many inputs unknown to score", at_site - external.patients),
            ("Test site: evaluated", external.patients),
            ("Test site: had the event", external.events),
        ]
    return tuple(steps)


def _shared_methods(development: Development, outcome: Outcome) -> tuple[str, ...]:
    site = development.settings.test_site
    sentences = [
        "The threshold between low and high risk maximises Youden's index on held-out predictions.",
        outcome.endpoint.horizon_days
        and "The evaluation weights patients by the inverse probability of remaining uncensored.",
        len(development.outcomes) > 1
        and "The risk of recurrence or death was held between the larger of the two and their sum.",
        site and f'The site "{site}" took no part in training, and tested the final model.',
    ]
    return tuple(sentence for sentence in sentences if isinstance(sentence, str))
