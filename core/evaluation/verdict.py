"""Whether to rely on a model, in plain words."""

from dataclasses import dataclass
from typing import Literal

from core.evaluation.estimate import Estimate
from core.evaluation.evaluate import MEAN_DOSE_ALONE, STAGE_ALONE, Benchmark, Evaluation

Level = Literal["unreliable", "caution", "useful"]

_CHANCE, _WEAK, _FAIR, _GOOD = 0.5, 0.6, 0.65, 0.7
_NEAR_CHANCE = 0.55
_FEW_EVENTS = 30
_YARDSTICKS = {STAGE_ALONE: "stage", MEAN_DOSE_ALONE: "mean dose"}
_SUMMARIES: dict[Level, str] = {
    "unreliable": "Do not rely on this model: {}.",
    "caution": "Use this model with caution: {}.",
    "useful": "This model is useful on the evidence so far.",
}


@dataclass(frozen=True)
class Verdict:
    level: Level
    sentences: tuple[str, ...]  # the first stands alone as a summary

    @property
    def reliable(self) -> bool:
        return self.level != "unreliable"


def judge(headline: Estimate, internal: Evaluation, external: Evaluation | None) -> Verdict:
    """On a new model, from its corrected AUC, its held-out risks and any test site."""
    ranking = _ranking(headline, "Corrected for the choices made, its AUC is")
    findings = [ranking]
    tested = external if external and external.auc.known else None
    if tested:
        if ranking.level == "unreliable" and _redeems(tested.auc, headline):
            findings = [_Finding(ranking.sentence, "caution", "its results disagree")]
        findings += [_transfer(tested, headline), *_calibration(tested, "At the test site")]
    findings += _gains(internal, tested, luck=selection_luck(headline, internal))
    if external is None:
        findings.append(_Finding("It has not been tested at another site or on later patients."))
    elif not tested:
        findings.append(_Finding(f"The test site could not check it: {_why_thin(external)}."))
    return _conclude([*findings, *_thinness(internal)])


def judge_validation(evaluation: Evaluation) -> Verdict:
    """On an existing model, from patients that it did not learn from."""
    if not evaluation.auc.known:
        sentence = f"These patients cannot check it: {_why_thin(evaluation)}."
        return _conclude([_Finding(sentence, "unreliable", "it could not be checked here")])
    return _conclude(
        [
            _ranking(evaluation.auc, "In these patients its AUC is"),
            *_calibration(evaluation, "In these patients"),
            *_gains(evaluation, None, luck=0.0),
            *_thinness(evaluation),
        ]
    )


def selection_luck(headline: Estimate, internal: Evaluation) -> float:
    """How far the held-out AUC stands above the corrected one, by being the best of many."""
    gap = internal.auc.value - headline.value
    return gap if gap > 0 else 0.0


def fair_gain(benchmark: Benchmark, *, luck: float) -> Estimate:
    """The gain in AUC, less selection luck. A benchmark below chance is counted as chance."""
    allowance = luck + max(0.0, _CHANCE - benchmark.auc.value)
    return benchmark.gain.map(lambda gain: gain - allowance)


@dataclass(frozen=True)
class _Finding:
    sentence: str
    level: Level = "useful"
    reason: str = ""  # completes the summary, where the level is not "useful"


def _conclude(findings: list[_Finding]) -> Verdict:
    level = next(level for level in _SUMMARIES if any(f.level == level for f in findings))
    reason = next(finding.reason for finding in findings if finding.level == level)
    return Verdict(level, (_SUMMARIES[level].format(reason), *(f.sentence for f in findings)))


def _ranking(auc: Estimate, opening: str) -> _Finding:
    if not auc.known:
        sentence = "There are too few patients with and without the event to estimate its AUC."
        return _Finding(sentence, "unreliable", "it could not be checked")
    stated = f"{opening} {auc.show()}"
    if auc.low <= _CHANCE:
        sentence = f"{stated}, so it may rank patients no better than a coin toss (0.50)."
        return _Finding(sentence, "unreliable", "on this evidence it is no better than chance")
    if auc.value < _WEAK or (auc.value < _FAIR and auc.low < _NEAR_CHANCE):
        sentence = f"{stated}, too close to a coin toss (0.50) to guide a patient's care."
        return _Finding(sentence, "unreliable", "it is little better than chance")
    sentence = (
        f"{stated}: it ranks a patient with the event above one without "
        f"{auc.value * 100:.0f} times in 100."
    )
    if auc.value < _FAIR:
        return _Finding(sentence, "caution", "it separates patients only weakly")
    return _Finding(sentence)


def _redeems(external: Estimate, headline: Estimate) -> bool:
    """Whether a good test site outweighs a poor headline, each weighted by its precision."""
    if not headline.known:
        return _ranking(external, "").level == "useful"
    inner, outer = ((auc.high - auc.low) ** 2 + 1e-12 for auc in (headline, external))
    pooled = (headline.value * outer + external.value * inner) / (inner + outer)
    return _ranking(external, "").level == "useful" and pooled >= _FAIR


def _transfer(external: Evaluation, headline: Estimate) -> _Finding:
    auc = external.auc
    stated = (
        f"At the test site ({external.patients:,} patients, {external.events:,} events) "
        f"its AUC is {auc.show()}"
    )
    if auc.value < _WEAK and auc.high < max(_GOOD, headline.value):
        standing = "no" if auc.low <= _CHANCE else "little"
        sentence = f"{stated}, which on this evidence is {standing} better than chance."
        return _Finding(sentence, "unreliable", "it failed at the test site")
    if auc.value < _WEAK or auc.low <= _CHANCE:
        sentence = f"{stated}, which does not show that it works there."
        return _Finding(sentence, "caution", "the test site did not confirm it")
    if auc.high < headline.value:
        sentence = f"{stated}, clearly lower than in development."
        return _Finding(sentence, "caution", "it did less well at the test site")
    return _Finding(f"{stated}.")


def _calibration(evaluation: Evaluation, where: str) -> list[_Finding]:
    """A fault counts if it is both beyond chance and large enough to matter."""
    calibration = evaluation.calibration
    ratio, slope = calibration.observed_expected, calibration.slope
    findings = []
    if _departs(ratio, factor=1.25):
        way = "low" if ratio.value > 1 else "high"
        sentence = (
            f"{where} its risks are too {way}: it predicted {calibration.expected:.0%}, and "
            f"{calibration.observed.value:.0%} had the event. Recalibrate it before use there."
        )
        if _departs(ratio, factor=1.5):
            findings.append(_Finding(sentence, "unreliable", f"its risks are far too {way}"))
        else:
            findings.append(_Finding(sentence, "caution", f"its risks are too {way}"))
    if _departs(slope, factor=1.4):
        way = "extreme" if slope.value < 1 else "close together"
        sentence = f"{where} its risks are too {way}: the calibration slope is {slope.show()}."
        findings.append(_Finding(sentence, "caution", f"its risks are too {way}"))
    return findings


def _departs(ratio: Estimate, *, factor: float) -> bool:
    too_low = ratio.high < 1 and ratio.value < 1 / factor
    return too_low or (ratio.low > 1 and ratio.value > factor)


def _gains(first: Evaluation, tested: Evaluation | None, *, luck: float) -> list[_Finding]:
    findings = []
    for label, name in _YARDSTICKS.items():
        gain, later = _gain(first, label, luck), _gain(tested, label, 0.0)
        if gain:
            findings.append(_weigh_gain(name, gain, later))
    return findings or [_Finding("It could not be compared with stage or mean dose alone.")]


def _weigh_gain(name: str, gain: Estimate, later: Estimate | None) -> _Finding:
    """A gain is credited if it is clear in one set of patients, and not reversed in the other."""
    figures = f"the gain in AUC is {gain.show('+.3f')}"
    figures += f" in development and {later.show('+.3f')} at the test site" if later else ""
    gains = [gain, later] if later else [gain]
    if not (any(g.low > 0 for g in gains) and all(g.value > 0 for g in gains)):
        worse = ", and it may be worse" if any(g.high < 0 for g in gains) else ""
        sentence = f"There is no clear gain over {name}{worse}: {figures}."
        return _Finding(sentence, "caution", f"it shows no clear gain over {name}")
    if later and later.low <= 0:
        return _Finding(f"It beats {name} in development, but not clearly elsewhere: {figures}.")
    return _Finding(f"It does better than {name}: {figures}.")


def _gain(evaluation: Evaluation | None, label: str, luck: float) -> Estimate | None:
    benchmarks = evaluation.benchmarks if evaluation else ()
    found = [b for b in benchmarks if b.label == label and b.gain.known]
    return fair_gain(found[0], luck=luck) if found else None


def _thinness(evaluation: Evaluation) -> list[_Finding]:
    spared = evaluation.patients - evaluation.events - evaluation.censored
    if min(evaluation.events, spared) >= _FEW_EVENTS:
        return []
    who = f"{evaluation.events} events" if evaluation.events <= spared else f"{spared} non-events"
    sentence = f"These figures rest on only {who}, so more patients could change them a lot."
    return [_Finding(sentence, "caution", f"it was checked on only {who}")]


def _why_thin(evaluation: Evaluation) -> str:
    if evaluation.patients and not evaluation.followed:
        return "nobody was followed as far as the horizon"
    return f"there are {evaluation.events:,} events in {evaluation.patients:,} patients"
