"""Varian Eclipse's text export: a header, plan blocks, then a block and a table per structure."""

import re
from dataclasses import dataclass, field, replace
from functools import partial

from core.dose.exported import Listed, exported_plan
from core.dose.plan import Plan, Structure
from core.dose.readers.columns import (
    GY_PER_UNIT,
    MOST_STRUCTURES,
    cumulative,
    differential,
    is_cc,
    read_rows,
    to_gy,
)
from core.errors import InputError

_STRUCTURE = re.compile(r"^ ?Structure *:", re.M | re.I)
_END_OF_ROWS = re.compile(r"\n[ \t]*[^\s\d.,+-]")
_TITLE = re.compile(r"([^\[\]]+)\[([^\[\]]*)\]")
_KEY = re.compile(r"(.*?) *(?:[\[(]([^\[\]()]*)[\])])?")
_PRESCRIPTION_KEYS = ("prescribed dose", "total dose")


@dataclass(frozen=True)
class _Field:
    text: str
    unit: str

    @property
    def number(self) -> float | None:
        plain = re.fullmatch(r"\d{1,9}([.,]\d+)?(e[-+]?0*\d)?", self.text, re.I)
        return float(self.text.replace(",", ".")) if plain else None


@dataclass
class _Block:
    """The lines from one `Plan`, `Structure` or `Uncertainty plan` key to the next."""

    kind: str
    name: str = ""
    fields: dict[str, _Field] = field(default_factory=dict)
    titles: str = ""
    rows: str = ""

    def text(self, key: str) -> str:
        return self.fields[key].text if key in self.fields else ""

    def number(self, key: str) -> float | None:
        return self.fields[key].number if key in self.fields else None


def is_eclipse(text: str) -> bool:
    return bool(_STRUCTURE.search(text, 0, 100_000))


def read_eclipse(file: str, text: str, prescription_gy: float | None) -> list[Plan]:
    """One plan for each that has curves. A robustness export's shifted curves are passed over."""
    header, *blocks = _blocks(text)
    described = {(b.name, b.text("course")): b for b in blocks if b.kind == "plan"}
    named = {block.name: block for block in described.values()}
    found: dict[tuple[str, str], list[Listed]] = {}
    prescriptions: dict[tuple[str, str], float | None] = {}
    for block in blocks:
        if block.kind != "structure" or not block.rows:
            continue
        key = (block.text("plan"), block.text("course"))
        if not key[0] and len(described) == 1:
            key = next(iter(described))
        plan = described.get(key) or named.get(key[0]) or _Block("plan")
        prescriptions[key] = _prescription_gy(plan)
        is_whole = plan.number("% for dose") in (None, 100)
        hundred_percent_gy = (prescriptions[key] if is_whole else None) or prescription_gy
        read = partial(_structure, block, header.text("type"), hundred_percent_gy)
        found.setdefault(key, []).append(Listed(block.name, read))
    if not found:
        raise InputError("it has no table of doses and volumes. Export the DVH in tabular format.")
    repeated = len({name for name, _ in found}) < len(found)
    return [
        replace(
            exported_plan(file, structures),
            name="/".join(reversed(key)) if repeated else key[0],
            patient_id=header.text("patient id"),
            prescription_gy=prescriptions[key],
        )
        for key, structures in found.items()
    ]


def _blocks(text: str) -> list[_Block]:
    blocks, start, lines = [_Block("header")], 0, 0
    while start < len(text):
        lines += 1
        end = text.find("\n", start) % (len(text) + 1)
        line, block = text[start:end][:500].strip(), blocks[-1]
        start = end + 1
        key, colon, value = line.partition(":")
        if colon and (parts := _KEY.fullmatch(" ".join(key.casefold().split()))):
            if kind := _opens(parts[1], block):
                blocks.append(_Block(kind, value.strip()))
            elif parts[1] != "patient name":
                block.fields.setdefault(parts[1], _Field(value.strip(), parts[2] or ""))
        elif line.endswith("]") and block.kind in ("structure", "uncertainty"):
            after = _END_OF_ROWS.search(text, end)
            start = after.start() + 1 if after else len(text)
            if block.titles:
                raise InputError(f"{block.name} has two tables. Export the file again, unedited.")
            block.titles, block.rows = line, text[end:start].strip()
        elif line and block.rows:
            raise InputError(f"the rows of {block.name} hold text. Export the file again.")
        if len(blocks) > MOST_STRUCTURES or lines > 100 * MOST_STRUCTURES:
            raise InputError(f"it has over {MOST_STRUCTURES} structures. Export fewer at a time.")
    return blocks


def _opens(key: str, current: _Block) -> str:
    """The kind of block that this key starts. Within a structure, `Plan` only names its plan."""
    is_open = current.kind in ("structure", "uncertainty") and not current.titles
    if key == "uncertainty plan":
        return "uncertainty"
    if key == "structure":
        return "" if is_open and current.kind == "uncertainty" else "structure"
    return "plan" if key in ("plan", "plan sum") and not is_open else ""


def _prescription_gy(plan: _Block) -> float | None:
    for key in _PRESCRIPTION_KEYS:
        if (stated := plan.fields.get(key)) and stated.number and stated.unit in GY_PER_UNIT:
            return stated.number * GY_PER_UNIT[stated.unit]
    return None


def _structure(block: _Block, kind: str, hundred_percent_gy: float | None) -> Structure:
    titles = [(t.strip().casefold(), unit.strip()) for t, unit in _TITLE.findall(block.titles)]
    rows = read_rows(block.name, block.rows, len(titles))
    doses = {u.casefold(): rows[:, i] for i, (t, u) in enumerate(titles) if _is_dose(t)}
    volumes = [(i, title, unit) for i, (title, unit) in enumerate(titles) if "volume" in title]
    if not doses or len(volumes) != 1:
        raise InputError(
            f"the column titles of {block.name} are not those of an English Eclipse export. "
            "Export it in English, or as DICOM-RT."
        )
    unit = min(doses, key=lambda name: name not in GY_PER_UNIT)
    dose_gy = to_gy(doses[unit], unit, hundred_percent_gy)
    if unit != "%" and "%" in doses and 0 < doses["%"][-1] < 1e9:
        hundred_percent_gy = 100 * dose_gy[-1] / doses["%"][-1]
    column, title, volume_unit = volumes[0]
    cover_percent = block.number("dose cover.")
    covered = 1.0 if cover_percent is None else min(cover_percent / 100, 1.0)
    if "ddose" in title or kind.casefold().startswith("differential"):
        found = differential(block.name, dose_gy, rows[:, column], in_cc=False, per_gy=True)
    elif is_cc(volume_unit) or volume_unit == "%":
        in_cc = is_cc(volume_unit)
        found = cumulative(block.name, dose_gy, rows[:, column], in_cc=in_cc, partial=covered < 1)
    else:
        raise InputError(f"the volume unit '{volume_unit}' is not % or cm³. Export it again.")
    gy_per_unit = GY_PER_UNIT | ({"%": hundred_percent_gy / 100} if hundred_percent_gy else {})
    mean, volume = block.fields.get("mean dose"), block.fields.get("volume")
    if mean and mean.number is not None and mean.unit in gy_per_unit:
        found = replace(found, stated_mean_gy=float(mean.number * gy_per_unit[mean.unit]))
    if volume and is_cc(volume.unit):
        found = found.with_volume(volume.number)
    return replace(found, covered=covered)


def _is_dose(title: str) -> bool:
    return title in ("dose", "relative dose", "absolute dose")
