"""DICOM-RT: sort a heap of files into plans, each a dose with the structures that go with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import numpy as np
from pydicom.dataset import Dataset

from core.dose.folder import Entry
from core.dose.plan import Plan, Region, Structure, Unread
from core.dose.readers.dicom_objects import (
    StructureSet,
    dose_grid,
    embedded_means_gy,
    open_dicom,
    refusing_damage,
    structure_set,
)
from core.dose.sampling import DoseGrid, sample
from core.errors import InputError

_WHOLE_DOSES = ("PLAN", "MULTI_PLAN", "FRACTION", "")
_LEAST_COURSE_GY = 10.0


@dataclass(frozen=True)
class _Dose:
    entry: Entry
    uid: str
    patient_id: str
    frame: str
    summation: str
    plan_uid: str
    beams: tuple[int, ...]


@dataclass(frozen=True)
class _Structures:
    entry: Entry
    uid: str
    patient_id: str
    names: dict[str, tuple[str, ...]]  # by frame of reference


@dataclass(frozen=True)
class _Prescription:
    """What an RTPLAN adds, if it was exported too."""

    uid: str = ""
    label: str = ""
    structures_uid: str = ""
    dose_gy: float | None = None
    fractions: int | None = None
    beams: frozenset[int] = frozenset()


@dataclass(frozen=True)
class _Loaded:
    grid: DoseGrid
    structures: StructureSet
    stated_means_gy: dict[int, float]


_Load = Callable[[], _Loaded]


def read_dicom(entries: Sequence[Entry]) -> list[Plan | Unread]:
    """Images and other objects are passed over. Separate plans are never added together."""
    found: list[Plan | Unread] = []
    objects: dict[str, _Dose | _Structures | _Prescription] = {}
    for entry in entries:
        try:
            with refusing_damage():
                if described := _describe(entry, open_dicom(entry.read())):
                    objects.setdefault(described.uid or entry.name, described)
        except InputError as error:
            found.append(Unread(entry.name, str(error)))
    sets = [item for item in objects.values() if isinstance(item, _Structures)]
    doses = [item for item in objects.values() if isinstance(item, _Dose)]
    # A folder holds more dose grids than memory does, so only the latest stays loaded.
    latest: Callable[[_Load], _Loaded] = lru_cache(1)(lambda load: load())
    for group in _grouped(doses):
        known = objects.get(group[0].plan_uid)
        prescription = known if isinstance(known, _Prescription) else _Prescription()
        try:
            found += _plans(group, sets, prescription, latest)
        except InputError as error:
            found.append(Unread(group[0].entry.name, str(error)))
    frames = {dose.frame for dose in doses}
    reason = "no RTDOSE shares its frame of reference. Give the plan's RTDOSE with it."
    return found + [Unread(s.entry.name, reason) for s in sets if frames.isdisjoint(s.names)]


def _describe(entry: Entry, dataset: Dataset) -> _Dose | _Structures | _Prescription | None:
    uid, patient_id = _text(dataset, "SOPInstanceUID"), _text(dataset, "PatientID")
    modality = _text(dataset, "Modality")
    if modality == "RTPLAN":
        return _prescription(uid, dataset)
    if modality == "RTSTRUCT":
        items = [dataset, *dataset.get("ReferencedFrameOfReferenceSequence", ())]
        frames = {_text(item, "FrameOfReferenceUID") for item in items}
        frames |= {
            _text(r, "ReferencedFrameOfReferenceUID") for r in dataset.StructureSetROISequence
        }
        if len(frames) > 10:
            raise ValueError("too many frames of reference")
        names = {frame: tuple(structure_set(dataset, frame).rois) for frame in frames - {""}}
        return _Structures(entry, uid, patient_id, names)
    if modality != "RTDOSE":
        if not modality and "DirectoryRecordSequence" not in dataset:
            raise ValueError("no modality")
        return None
    if _text(dataset, "DoseUnits") != "GY" or _text(dataset, "DoseType") not in ("PHYSICAL", ""):
        raise InputError("it does not hold physical dose in Gy. Export absolute, physical dose.")
    plans = dataset.get("ReferencedRTPlanSequence", ())
    beams = tuple(
        int(beam.ReferencedBeamNumber)
        for plan in plans
        for group in plan.get("ReferencedFractionGroupSequence", ())
        for beam in group.get("ReferencedBeamSequence", ())
    )
    plan_uid = _text(plans[0], "ReferencedSOPInstanceUID") if len(plans) == 1 else ""
    frame, summation = _text(dataset, "FrameOfReferenceUID"), _text(dataset, "DoseSummationType")
    return _Dose(entry, uid, patient_id, frame, summation, plan_uid, beams)


def _prescription(uid: str, plan: Dataset) -> _Prescription:
    groups = plan.get("FractionGroupSequence", ())
    fractions = int(groups[0].get("NumberOfFractionsPlanned") or 0) if len(groups) == 1 else 0
    targets = [
        float(target.get("TargetPrescriptionDose") or 0)
        for target in plan.get("DoseReferenceSequence", ())
    ]
    beams = frozenset(
        int(beam.BeamNumber)
        for beam in plan.get("BeamSequence", ())
        if _text(beam, "TreatmentDeliveryType") in ("TREATMENT", "")
    )
    sets = plan.get("ReferencedStructureSetSequence", ())
    return _Prescription(
        uid,
        _text(plan, "RTPlanLabel"),
        _text(sets[0], "ReferencedSOPInstanceUID") if sets else "",
        max(targets, default=0.0) or None,
        fractions if fractions > 0 else None,
        beams,
    )


def _grouped(doses: Sequence[_Dose]) -> list[list[_Dose]]:
    """Each whole dose alone, and the beams of each plan that has no whole dose."""
    whole = [dose for dose in doses if dose.summation != "BEAM"]
    complete = {dose.plan_uid for dose in whole if dose.summation in _WHOLE_DOSES} - {""}
    beams: dict[tuple[str, str], list[_Dose]] = {}
    for dose in doses:
        if dose.summation == "BEAM" and dose.plan_uid not in complete:
            beams.setdefault((dose.frame, dose.plan_uid), []).append(dose)
    return [[dose] for dose in whole] + list(beams.values())


def _plans(
    doses: Sequence[_Dose],
    sets: Sequence[_Structures],
    prescription: _Prescription,
    latest: Callable[[_Load], _Loaded],
) -> list[Plan]:
    """With no RTPLAN to say which structure set is meant, each that fits makes a plan."""
    first = doses[0]
    notes = _check_sum(doses, prescription)
    fitting = [s for s in sets if s.names.get(first.frame)]
    fitting = [s for s in fitting if s.uid == prescription.structures_uid] or fitting
    fitting = [s for s in fitting if s.patient_id == first.patient_id] or fitting
    if not fitting:
        raise InputError(
            "no RTSTRUCT with contours shares its frame of reference. Give the plan's RTSTRUCT "
            "with it."
        )
    plans = []
    for structures in fitting:
        load = partial(latest, partial(_load, doses, structures.entry, prescription))
        differ = ["The RTDOSE and the RTSTRUCT carry different patient ids."]
        labels = [prescription.label, structures.entry.name if len(fitting) > 1 else ""]
        plans.append(
            Plan(
                first.entry.name,
                structures.names[first.frame],
                cache(partial(_measure, first.entry.name, load)),
                " on ".join(filter(None, labels)),
                first.patient_id,
                prescription.dose_gy,
                prescription.fractions,
                from_contours=True,
                notes=(*notes, *(differ if structures.patient_id != first.patient_id else ())),
            )
        )
    return plans


def _check_sum(doses: Sequence[_Dose], prescription: _Prescription) -> list[str]:
    advice = "Export the whole plan's dose as one file."
    if doses[0].summation in _WHOLE_DOSES:
        return []
    if doses[0].summation != "BEAM":
        raise InputError(f"it holds only part of a plan's dose. {advice}")
    beams = [beam for dose in doses for beam in dose.beams]
    if not all(dose.beams and dose.plan_uid for dose in doses):
        raise InputError(f"its beams do not say which plan and beam they are. {advice}")
    if len(set(beams)) < len(beams):
        raise InputError(f"one of its plan's beams is there twice. Remove the copy. {advice}")
    if missing := sorted(prescription.beams.difference(beams)):
        raise InputError(f"its plan's beam {missing[0]} has no dose file. {advice}")
    numbers = ", ".join(map(str, sorted(beams)))
    unchecked = "" if prescription.beams else " Add the RTPLAN to check that none is missing."
    return [f"The dose is the sum of beams {numbers}.{unchecked}"]


def _load(doses: Sequence[_Dose], structures: Entry, prescription: _Prescription) -> _Loaded:
    dataset = open_dicom(doses[0].entry.read(), pixels=True)
    grid = dose_grid(dataset)
    for dose in doses[1:]:
        beam = dose_grid(open_dicom(dose.entry.read(), pixels=True))
        axes = [(beam.x_mm, grid.x_mm), (beam.y_mm, grid.y_mm), (beam.z_mm, grid.z_mm)]
        if not all(a.shape == b.shape and np.allclose(a, b, atol=0.01) for a, b in axes):
            raise InputError("its beams have different grids. Export the plan's dose as one file.")
        grid = replace(grid, dose_gy=grid.dose_gy + beam.dose_gy)
    peak_gy = float(grid.dose_gy.max())
    expected_gy = prescription.dose_gy or (_LEAST_COURSE_GY if doses[0].summation != "PLAN" else 0)
    if peak_gy < 0.75 * expected_gy:
        raise InputError(
            f"its dose peaks at {peak_gy:.1f} Gy, so it seems to be one fraction or part of the "
            "plan. Export the dose of the whole course."
        )
    means = embedded_means_gy(dataset) if doses[0].summation != "BEAM" else {}
    return _Loaded(grid, structure_set(open_dicom(structures.read()), doses[0].frame), means)


def _measure(file: str, load: _Load, region: Region) -> Structure:
    try:
        with refusing_damage():
            loaded = load()
            include = [loaded.structures.solid(name) for name in region.include]
            exclude = [loaded.structures.solid(name) for name in region.exclude]
            found = sample(str(region), loaded.grid, include, exclude)
    except InputError as error:
        raise InputError(str(Unread(file, str(error)))) from None
    if len(include) + len(exclude) > 1:
        return found
    stated = loaded.stated_means_gy.get(loaded.structures.rois[region.include[0]].number)
    return replace(found, stated_mean_gy=stated)


def _text(item: Dataset, keyword: str) -> str:
    return str(item.get(keyword) or "").strip()
