"""The parts of RTDOSE and RTSTRUCT that a DVH needs, checked and in the patient's coordinates."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pydicom
from pydicom.dataset import Dataset
from pydicom.uid import DeflatedExplicitVRLittleEndian, ImplicitVRLittleEndian

from core.arrays import Floats
from core.dose.curve import MAX_DOSE_GY
from core.dose.plan import distinct_names
from core.dose.sampling import DoseGrid, Solid, plane_of, solid_of
from core.errors import InputError
from core.files import File

_MOST_VOXELS = 60_000_000
_MOST_PLANES = 4000
_FARTHEST_MM = 10_000
_CLOSED = ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR")


@dataclass(frozen=True)
class Roi:
    number: int
    contours: tuple[bytes, ...]  # as the file has them, since parsing them all is slow


@dataclass(frozen=True)
class StructureSet:
    rois: dict[str, Roi]
    planes_mm: Floats

    def solid(self, name: str) -> Solid:
        contours = [_numbers(text).reshape(-1, 3) for text in self.rois[name].contours]
        if not all((np.abs(points) < _FARTHEST_MM).all() for points in contours):
            raise InputError(f"the contours of {name} lie outside any patient. Export it again.")
        if any(np.ptp(points[:, 2]) > 0.1 for points in contours):
            raise InputError(f"{name} is not contoured on axial planes. Export its DVH as text.")
        return solid_of(contours, self.planes_mm)


@contextmanager
def refusing_damage() -> Iterator[None]:
    """pydicom parses a value when it is first used, and raises almost anything for a bad one.

    Its warnings and errors quote values, which may be a patient's, so none is passed on.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except InputError:
            raise
        except Exception:
            raise InputError("it is damaged or incomplete DICOM. Export it again.") from None


def open_dicom(file: File, *, pixels: bool = False) -> Dataset:
    if DeflatedExplicitVRLittleEndian.encode() in file.data[:4096]:
        raise InputError("it is compressed DICOM. Export it uncompressed.")
    dataset = pydicom.dcmread(io.BytesIO(file.data), force=True, stop_before_pixels=not pixels)
    if "TransferSyntaxUID" not in dataset.file_meta:
        dataset.file_meta.TransferSyntaxUID = ImplicitVRLittleEndian
    return dataset


def dose_grid(dose: Dataset) -> DoseGrid:
    """Any axis-aligned position: head or feet first, supine, prone or on either side."""
    offsets = np.array(dose.GridFrameOffsetVector, float).ravel()
    shape = (len(offsets), int(dose.Rows), int(dose.Columns))
    if np.prod(shape, dtype=float) > _MOST_VOXELS or not 2 <= min(shape) <= max(shape) <= 2000:
        raise InputError("its dose grid is a single plane or too large. Export a 3D grid of 2 mm.")
    if int(dose.NumberOfFrames) != shape[0] or dose.get("SamplesPerPixel", 1) != 1:
        raise ValueError("the frames do not match their offsets")
    along_row, down_column = np.array(dose.ImageOrientationPatient, float).reshape(2, 3)
    directions = np.array([np.cross(along_row, down_column), down_column, along_row])
    axes = np.abs(directions).argmax(axis=1)
    if sorted(axes) != [0, 1, 2] or not np.abs(np.abs(directions) - np.eye(3)[axes]).max() < 1e-3:
        raise InputError("its dose grid is tilted against the patient. Export its DVH as text.")
    origin = np.array(dose.ImagePositionPatient, float)
    signs = np.sign(directions[range(3), axes])
    if abs(offsets[0]) > 0.01:
        # Offsets that do not start at 0 are the planes' own z, and must agree with the origin.
        if abs(offsets[0] - origin[axes[0]]) > 0.1:
            raise InputError("its planes disagree with its origin. Export its DVH as text.")
        offsets = (offsets - offsets[0]) * signs[0]
    row_mm, column_mm = map(float, dose.PixelSpacing)
    steps = [offsets, np.arange(shape[1]) * row_mm, np.arange(shape[2]) * column_mm]
    values = dose.pixel_array.reshape(shape).astype(np.float32)
    values *= np.float32(dose.DoseGridScaling)
    if not 0 < values.max() <= MAX_DOSE_GY or values.min() < 0:
        raise InputError("its doses are all zero, or impossible. Calculate and export it again.")
    centres = {}
    for dimension, axis in enumerate(axes):
        places = origin[axis] + signs[dimension] * steps[dimension]
        if places[0] > places[-1]:
            places, values = places[::-1], np.flip(values, dimension)
        if not (np.diff(places) > 0).all() or not np.abs(places).max() < _FARTHEST_MM:
            raise ValueError("the voxels are out of order")
        centres[axis] = places
    upright = np.ascontiguousarray(values.transpose(np.argsort(-axes)))
    return DoseGrid(centres[0], centres[1], centres[2], upright)


def structure_set(structures: Dataset, frame: str) -> StructureSet:
    """The structures with a volume in this frame of reference. Points and empty ones are left."""
    names = {
        int(roi.ROINumber): str(roi.get("ROIName") or f"ROI {roi.ROINumber}").strip()
        for roi in structures.StructureSetROISequence
        if (roi.get("ReferencedFrameOfReferenceUID") or frame) == frame
    }
    rois = []
    for item in structures.ROIContourSequence:
        contours = [
            text
            for contour in item.get("ContourSequence", ())
            if _raw(contour, "ContourGeometricType").decode() in _CLOSED
            and (text := _raw(contour, "ContourData")).count(b"\\") >= 8
        ]
        if contours and int(item.ReferencedROINumber) in names:
            rois.append(Roi(int(item.ReferencedROINumber), tuple(contours)))
    planes = {plane_of(float(text.split(b"\\", 3)[2])) for roi in rois for text in roi.contours}
    if len(planes) > _MOST_PLANES:
        raise InputError("its structures lie on too many planes. Export their DVHs as text.")
    distinct = distinct_names([names[roi.number] for roi in rois])
    return StructureSet(dict(zip(distinct, rois, strict=True)), np.array(sorted(planes)))


def embedded_means_gy(dose: Dataset) -> dict[int, float]:
    """By ROI number, the mean of each DVH in the file. DVHMeanDose itself may be in percent."""
    means = {}
    for dvh in dose.get("DVHSequence", ()):
        rois = dvh.get("DVHReferencedROISequence", ())
        if len(rois) == 1 and dvh.get("DoseUnits") == "GY" and "DVHData" in dvh:
            widths, volumes = _numbers(_raw(dvh, "DVHData")).reshape(-1, 2).T
            widths = widths * float(dvh.get("DVHDoseScaling") or 1)
            if dvh.get("DVHType") == "CUMULATIVE":
                volumes = -np.diff(volumes, append=0.0)
            if dvh.get("DVHType") != "NATURAL" and volumes.sum() > 0:
                mean = float((widths.cumsum() - widths / 2) @ volumes / volumes.sum())
                means[int(rois[0].ReferencedROINumber)] = mean
    return means


def _raw(item: Dataset, keyword: str) -> bytes:
    return bytes(item.get_item(keyword).value or b"").strip(b" \0") if keyword in item else b""


def _numbers(text: bytes) -> Floats:
    return np.array(text.split(b"\\"), float)
