"""A plan whose curves the planning system computed, so that they can be joined but not cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.dose.curve import join
from core.dose.plan import Plan, Region, Structure, Unread, distinct_names
from core.errors import InputError


@dataclass(frozen=True)
class Listed:
    """A structure that an export lists, and how to read its curve."""

    name: str
    read: Callable[[], Structure]


def exported_plan(file: str, listed: Sequence[Listed]) -> Plan:
    """A structure that cannot be read keeps its name, so that no other is taken in its place."""
    found: dict[str, Structure | str] = {}
    for name, entry in zip(distinct_names([entry.name for entry in listed]), listed, strict=True):
        try:
            found[name] = replace(entry.read(), name=name)
        except InputError as error:
            found[name] = str(error)
    if all(isinstance(structure, str) for structure in found.values()):
        empty = "it holds no curve. Export it again with the structures selected."
        raise InputError(next(iter(found.values()), empty))
    return Plan(file, tuple(found), lambda region: _joined(region, found, file))


def _joined(region: Region, found: dict[str, Structure | str], file: str) -> Structure:
    if region.exclude:
        raise InputError(
            f"{region} cannot be worked out from separate curves, since their overlap is unknown. "
            "Export that structure itself, or give RTDOSE and RTSTRUCT."
        )
    parts = []
    for name in dict.fromkeys(region.include):
        if isinstance(part := found[name], str):
            raise InputError(str(Unread(file, part)))
        parts.append(part)
    if len(parts) == 1:
        return parts[0]
    volumes = [part.curve.volume_cc for part in parts if part.curve.volume_cc]
    if len(volumes) < len(parts):
        raise InputError(
            f"Joining {region} needs each one's volume in cm³. Export absolute volumes."
        )

    def average(values: Sequence[float]) -> float:
        return sum(v * cc for v, cc in zip(values, volumes, strict=True)) / sum(volumes)

    means = [part.stated_mean_gy for part in parts if part.stated_mean_gy is not None]
    return Structure(
        str(region),
        join([part.curve for part in parts], volumes),
        average(means) if len(means) == len(parts) else None,
        max(part.tolerance_gy for part in parts),
        average([part.covered for part in parts]),
        any(part.cut_short for part in parts),
    )
