"""Oncentra's (Masterplan's) text export: modes and units in the header, then a table per ROI."""

import re
from dataclasses import replace
from functools import partial

from core.dose.exported import Listed, exported_plan
from core.dose.plan import Plan, Structure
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
_TITLES = re.compile(r"^[^\S\n]*Bin\s+Dose\s+Volume[^\S\n]*$", re.M | re.I)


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

    def read(name: str, table: str) -> Structure:
        rows = read_rows(name, table, 3)
        dose_gy = to_gy(rows[:, 1], dose_unit, prescription_gy)
        if mode == "cumulative":
            return cumulative(name, dose_gy, rows[:, 2], in_cc=in_cc)
        return differential(name, dose_gy, rows[:, 2], in_cc=in_cc, per_gy=False)

    structures = [
        Listed(name, partial(read, name, table))
        for name, body in zip(map(str.strip, rois[::2]), rois[1::2], strict=True)
        if (table := _TITLES.split(body, 1)[-1].strip())
    ]
    name, patient_id = _stated(header, r"Plan *:(.*)"), _stated(header, r"Patient Id *:(.*)")
    return [replace(exported_plan(file, structures), name=name, patient_id=patient_id)]


def _stated(header: str, line: str) -> str:
    found = re.search(rf"^ ?{line}", header[:10_000], re.M | re.I)
    return found[1].strip() if found else ""
