"""Plans to patients and structures to organs. What is in doubt is listed, and never used."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.dose.aliases import Alias, candidates
from core.dose.curve import CurveSet
from core.dose.organs import LUNG, recognise
from core.dose.patients import Owner, PatientFinder
from core.dose.plan import UNNAMED, Plan, Region, Structure
from core.errors import InputError

State = Literal["matched", "doubtful", "unmatched", "left out"]
NAMING_ADVICE = 'To say which structure is an organ: radrisk dvh FILE --remember "ORGAN=STRUCTURE"'


@dataclass(frozen=True)
class Decision:
    """What the user settled about one plan."""

    patient: str | None = None  # None leaves the plan out
    regions: Mapping[str, Region | None] = field(default_factory=dict)  # by organ
    despite_faults: bool = False


@dataclass(frozen=True)
class OrganMatch:
    region: Region | None = None
    structure: Structure | None = None
    doubt: str = ""  # why it cannot be used as it stands

    @property
    def usable(self) -> Structure | None:
        return None if self.doubt else self.structure


@dataclass(frozen=True)
class Match:
    plan: Plan
    owner: Owner
    organs: dict[str, OrganMatch]
    left_out: bool = False

    @property
    def patient(self) -> str | None:
        """Set only where it is beyond doubt."""
        return None if self.owner.doubt else self.owner.patient

    @property
    def doubts(self) -> list[str]:
        doubts = [self.owner.doubt, *(organ.doubt for organ in self.organs.values())]
        return [doubt for doubt in dict.fromkeys(doubts) if doubt]

    @property
    def state(self) -> State:
        if self.left_out:
            return "left out"
        if self.doubts:
            return "doubtful"
        has_curve = any(organ.structure for organ in self.organs.values())
        return "matched" if self.patient and has_curve else "unmatched"

    @property
    def remarks(self) -> list[str]:
        """Why it is not matched, or else what to know about it."""
        if self.state == "unmatched":
            if not self.patient:
                return ["Neither its header nor its name holds a patient's id."]
            return [absent(self.plan, list(self.organs))]
        warnings = [o.structure.warning for o in self.organs.values() if o.structure]
        return self.doubts or [text for text in (*warnings, *self.plan.notes) if text]


def match_plans(
    plans: Sequence[Plan],
    ids: Sequence[str],
    organs: Sequence[str],
    aliases: Sequence[Alias] = (),
    decisions: Mapping[int, Decision] | None = None,
) -> list[Match]:
    """One match for each plan. `decisions` are keyed by the plan's place in `plans`."""
    finder, matches = PatientFinder(ids), []
    for index, plan in enumerate(plans):
        decision = (decisions or {}).get(index)
        owner = Owner(decision.patient) if decision else finder.owner(plan.file, plan.patient_id)
        found = match_organs(plan, organs if owner != Owner(None) else (), aliases, decision)
        matches.append(Match(plan, owner, found, left_out=bool(decision and not owner.patient)))
    counts = Counter(match.patient for match in matches if match.patient)
    doubt = "{} has {} plans, and only one can be used."
    return [
        replace(match, owner=Owner(match.patient, doubt.format(match.patient, count)))
        if match.patient and (count := counts[match.patient]) > 1
        else match
        for match in matches
    ]


def match_organs(
    plan: Plan, organs: Sequence[str], aliases: Sequence[Alias], decision: Decision | None = None
) -> dict[str, OrganMatch]:
    decision, found = decision or Decision(), {}
    for organ in organs:
        if organ in decision.regions:
            options = list(filter(None, [decision.regions[organ]]))
        else:
            options = candidates(plan, organ, aliases)
        if len(options) > 1:
            doubt = f"The {organ} could be {' or '.join(map(str, options[:5]))}."
            found[organ] = OrganMatch(doubt=doubt)
        elif options:
            found[organ] = _measured(plan, options[0], despite_faults=decision.despite_faults)
        else:
            found[organ] = OrganMatch()
    return found


def absent(plan: Plan, organs: Sequence[str]) -> str:
    """Why a plan gives none of these organs."""
    if plan.names == (UNNAMED,):
        return f"Its curve has no name. Put the organ in the file's name: P01_{organs[0]}.csv."
    sides = [name for name in plan.names if (part := recognise(name)) and part.organ == LUNG]
    only = f" ({sides[0]} is one lung alone)" if LUNG in organs and len(sides) == 1 else ""
    return f"No structure is named as the {' or '.join(organs)}{only}."


def curves_by_organ(matches: Sequence[Match | None]) -> dict[str, CurveSet]:
    """From each patient's match, the curves of every organ that somebody has."""
    curves = {}
    for organ in dict.fromkeys(organ for match in matches if match for organ in match.organs):
        found = [m.organs[organ].usable if m and organ in m.organs else None for m in matches]
        if any(found):
            curves[organ] = CurveSet.of([s.curve if s else None for s in found])
    return curves


def _measured(plan: Plan, region: Region, *, despite_faults: bool) -> OrganMatch:
    try:
        structure = plan.structure(region)
    except InputError as error:
        return OrganMatch(region, doubt=str(error))
    return OrganMatch(region, structure, "" if despite_faults else structure.fault)
