"""Oncentra's (Masterplan's) text export: modes and units in the header, then a table per ROI."""

import re
from dataclasses import replace

from core.dose.plan import Plan, exported_plan
from core.dose.readers.columns import (
    MOST_STRUCTURES,
    cumulative,
    differential,
    is_cc,
    read_rows,
    to_gy,
)
from core.errors import InputError

_ROI = re.compile(r"^ ?ROI *:(.*)$", re.M | re.I)
_TITLES = re.compile(r"^[ \t]*Bin[ \t]+Dose[ \t]+Volume[ \t]*$", re.M | re.I)


def is_oncentra(text: str) -> bool:
    return bool(_ROI.search(text, 0, 100_000) and _TITLES.search(text, 0, 100_000))


def read_oncentra(file: str, text: str, prescription_gy: float | None) -> list[Plan]:
    header, *rois = _ROI.split(text, MOST_STRUCTURES)
    dose_unit = _stated(header, r"\w+ Dose *- *\[(.*)\]")
    volume_unit = _stated(header, r"\w+ Volume *- *\[(.*)\]")
    mode = _stated(header, r"(Cumulative|Differential) mode").casefold()
    in_cc = is_cc(volume_unit)
    if not (dose_unit and mode and (in_cc or volume_unit == "%")):
        raise InputError("its header lacks the units or the mode. Export it again, unedited.")
    structures = []
    for name, body in zip(map(str.strip, rois[::2]), rois[1::2], strict=True):
        if table := _TITLES.split(body, 1)[-1].strip():
            rows = read_rows(name, table, 3)
            dose_gy = to_gy(rows[:, 1], dose_unit, prescription_gy)
            structures.append(
                cumulative(name, dose_gy, rows[:, 2], in_cc=in_cc)
                if mode == "cumulative"
                else differential(name, dose_gy, rows[:, 2], in_cc=in_cc, per_gy=False)
            )
    name, patient_id = _stated(header, r"Plan *:(.*)"), _stated(header, r"Patient Id *:(.*)")
    return [replace(exported_plan(file, structures), name=name, patient_id=patient_id)]


def _stated(header: str, line: str) -> str:
    found = re.search(rf"^ ?{line}", header[:10_000], re.M | re.I)
    return found[1].strip() if found else ""
