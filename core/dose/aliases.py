"""Which of a plan's structures is the organ: by its name, or as the user settled it before."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.dose.organs import LUNG, OrganPart, name_key, recognise
from core.dose.plan import UNNAMED, Plan, Region


@dataclass(frozen=True)
class Alias:
    organ: str
    region: Region
    over: tuple[Region, ...] = ()  # what the plan offered too, and the user passed over


def candidates(plan: Plan, organ: str, aliases: Sequence[Alias]) -> list[Region]:
    """What could be the organ. Unless there is exactly one, the user must choose."""
    applicable = [
        (region, alias)
        for alias in aliases
        if alias.organ == organ and (region := _in_plan(alias.region, plan))
    ]
    found = {_key(r): r for r in (*(region for region, _ in applicable), *_by_name(plan, organ))}
    passed_over = {_key(region) for _, alias in applicable for region in alias.over}
    return [r for key, r in found.items() if key not in passed_over] or list(found.values())


def learn(aliases: Sequence[Alias], organ: str, region: Region, plan: Plan) -> tuple[Alias, ...]:
    """The aliases after the user chose this region of this plan. It overrules earlier choices."""
    if any(name.startswith(UNNAMED) for name in region.include):
        return tuple(aliases)
    own = [alias for alias in aliases if alias.organ == organ]
    offered = [*_by_name(plan, organ), *(a.region for a in own if _in_plan(a.region, plan))]
    earlier = [passed for a in own if _key(a.region) == _key(region) for passed in a.over]
    over = {_key(r): r for r in (*earlier, *offered) if _key(r) != _key(region)}
    kept = [
        Alias(a.organ, a.region, tuple(r for r in a.over if _key(r) != _key(region)))
        for a in own
        if _key(a.region) != _key(region)
    ]
    others = [alias for alias in aliases if alias.organ != organ]
    return (*others, *kept, Alias(organ, region, tuple(over.values())))


def _by_name(plan: Plan, organ: str) -> list[Region]:
    def named(part: OrganPart) -> list[str]:
        return [name for name in plan.names if recognise(name) == part]

    whole = named(OrganPart(organ)) or [n for n in plan.names if name_key(n) == name_key(organ)]
    if whole or organ != LUNG:
        return [Region((name,)) for name in whole]
    left, right = named(OrganPart(LUNG, "left")), named(OrganPart(LUNG, "right"))
    return [Region((one, other)) for one in left[:5] for other in right[:5]]


def _in_plan(region: Region, plan: Plan) -> Region | None:
    """The region in the plan's own spelling, if the plan has just one of each of its structures."""
    if region.exclude and not plan.from_contours:
        return None
    spelt = [
        [name for name in plan.names if name_key(name) == name_key(wanted)]
        for wanted in (*region.include, *region.exclude)
    ]
    if any(len(names) != 1 for names in spelt):
        return None
    names, count = [names[0] for names in spelt], len(region.include)
    return Region(tuple(names[:count]), tuple(names[count:]))


def _key(region: Region) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(map(name_key, region.include)), frozenset(map(name_key, region.exclude))
