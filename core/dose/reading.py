"""From any mix of exports to plans. The format is told from the content, never the name."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.dose.exported import Listed, exported_plan
from core.dose.folder import Entry, entries_of
from core.dose.plan import Exports, Plan, Unread
from core.dose.readers.delimited import find_layout, read_delimited
from core.dose.readers.eclipse import is_eclipse, read_eclipse
from core.dose.readers.oncentra import is_oncentra, read_oncentra
from core.errors import InputError
from core.files import File

_MAX_TEXT_BYTES = 50 * 2**20
_UNRECOGNISED = (
    "it is not a DVH export that RadRisk reads (Eclipse in English, Oncentra, PlanIQ, SlicerRT, "
    "or a CSV with units in its titles, such as Dose [Gy] and Volume [%]). Export the plan as "
    "DICOM-RT (RTDOSE and RTSTRUCT) instead."
)


def read_exports(files: Sequence[File], *, prescription_gy: float | None = None) -> Exports:
    """One bad file does not stop the rest. `prescription_gy` is for doses given only in percent."""
    plans: list[Plan] = []
    unread: list[Unread] = []
    dicom: list[Entry] = []
    for entry in entries_of(files):
        try:
            file = entry.read()
            if _is_dicom(file.data):
                dicom.append(entry)
            else:
                plans += _read_text(file, prescription_gy)
        except InputError as error:
            unread.append(Unread(entry.name, str(error)))
    if dicom:
        from core.dose.readers.dicom import read_dicom

        found = read_dicom(dicom)
        plans += [plan for plan in found if isinstance(plan, Plan)]
        unread += [problem for problem in found if isinstance(problem, Unread)]
    return Exports(tuple(map(_without_blanked_id, _gathered(plans))), tuple(unread))


def _is_dicom(data: bytes) -> bool:
    """Some systems leave out the preamble, and start with an element of group 2 or 8."""
    return data[128:132] == b"DICM" or data[:2] in (b"\x02\x00", b"\x08\x00")


def _read_text(file: File, prescription_gy: float | None) -> list[Plan]:
    if len(file.data) > _MAX_TEXT_BYTES:
        raise InputError("it is far larger than a DVH. Export fewer structures or coarser steps.")
    try:
        text = file.text().replace("\r\n", "\n").replace("\r", "\n")
    except InputError as error:
        raise InputError(_UNRECOGNISED) from error
    if is_eclipse(text):
        return read_eclipse(file.name, text, prescription_gy)
    if is_oncentra(text):
        return read_oncentra(file.name, text, prescription_gy)
    if layout := find_layout(text):
        return read_delimited(file.name, text, layout, prescription_gy)
    raise InputError(_UNRECOGNISED)


def _gathered(plans: Sequence[Plan]) -> list[Plan]:
    """P01_lung.csv and P01_heart.csv are one plan."""
    groups: dict[str | int, list[Plan]] = {}
    for index, plan in enumerate(plans):
        groups.setdefault(plan.shared_name or index, []).append(plan)
    return [
        replace(
            exported_plan(
                " + ".join(plan.file for plan in group),
                [Listed(p.names[0], partial(p.structure, p.names[0])) for p in group],
            ),
            shared_name=group[0].shared_name,
        )
        if len(group) > 1
        else group[0]
        for group in groups.values()
    ]


def _without_blanked_id(plan: Plan) -> Plan:
    """Anonymising leaves dashes or underscores where the id was."""
    return plan if any(map(str.isalnum, plan.patient_id)) else replace(plan, patient_id="")
