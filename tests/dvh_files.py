"""DVH exports and DICOM-RT files made from scratch, with answers that are known exactly."""

import io
import zipfile
import zlib

import numpy as np
import pydicom
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ImplicitVRLittleEndian

from core.dose.reading import read_exports
from core.files import File

PATIENT_NAME = "Secretname, Alex"
FRAME = "1.2.3.4"
HEAD_FIRST_SUPINE = (1, 0, 0, 0, 1, 0)


def plan_in(*files, **options):
    (plan,) = read_exports(files, **options).require_plans()
    return plan


def text_file(text, name="export.txt", encoding="utf-8"):
    return File(name, text.encode(encoding))


def ramp(top_gy, step_gy=0.5):
    """Doses spread evenly from 0 to `top_gy`: the mean is half of it, and Vx is 1 - x / top."""
    doses = np.arange(0, top_gy + step_gy / 2, step_gy)
    return [(float(dose), max(0.0, 1 - float(dose) / top_gy)) for dose in doses]


def eclipse_header(patient="P001", kind="Cumulative"):
    return (
        f"Patient Name         : {PATIENT_NAME}\nPatient ID           : {patient}\n"
        "Date                 : Samstag, 7. Juni 2025 15:09:49\n"
        f"Type                 : {kind} Dose Volume Histogram\n"
        "Description          : The DVH displays the percentage (relative)\n"
        "                       or volume (absolute) of structures.\n\n"
    )


def eclipse_plan(name="A:1", prescription="Prescribed dose [cGy]: 6000.0", percent="100.0"):
    return f"Plan: {name}\nCourse: C1\n{prescription}\n% for dose (%): {percent}\n\n"


def eclipse_structure(name, top_gy, *, plan="A:1", cc=3000, cover=100, mean=None, table=None):
    table = table or eclipse_table(
        "Relative dose [%]          Dose [cGy] Ratio of Total Structure Volume [%]",
        [(dose / 0.6, 100 * dose, 100 * share) for dose, share in ramp(top_gy)],
    )
    return (
        f"Structure: {name}\nApproval Status: Approved\nPlan: {plan}\nCourse: C1\n"
        f"Volume [cm³]: {cc}\nDose Cover.[%]: {cover}\nSampling Cover.[%]: 100.1\n"
        f"{mean or f'Mean Dose [cGy]: {50 * top_gy:g}'}\nConformity Index: N/A\nGI: \n: \n\n"
        f"{table}\n"
    )


def eclipse_table(titles, rows):
    return "\n".join([titles, *("".join(f"{value:20.6g}" for value in row) for row in rows), ""])


def eclipse_text(patient="P001", structures=None, plan="A:1"):
    """`structures` gives each one's highest dose."""
    blocks = [
        eclipse_structure(name, top_gy, plan=plan)
        for name, top_gy in (structures or {"Lungs": 40, "Heart": 10}).items()
    ]
    return eclipse_header(patient) + eclipse_plan(plan) + "".join(blocks)


def eclipse(patient="P001", structures=None, *, name=None, plan="A:1"):
    return text_file(eclipse_text(patient, structures, plan), name or f"{patient}.txt")


def oncentra_text(mode="Cumulative", unit="Gy", rows=None):
    rows = rows or [(dose, 30 * share) for dose, share in ramp(40, 0.1)[1:]]
    table = "".join(f"{i:03} \t {d:9.3f} \t {v:9.3f}\n" for i, (d, v) in enumerate(rows, 1))
    titles = "**************************\n\nBin \t      Dose \t    Volume\n"
    return (
        f"Patient: {PATIENT_NAME}\nPatient Id: Z1\nCase: 1\nPlan: Pre\n\n"
        f"Absolute Dose - [{unit}]\nAbsolute Volume - [ccm]\n{mode} mode\n\n"
        f"ROI: Empty\n{titles}\n\nROI: Lungs\n{titles}{table}\n"
    )


def planiq_text():
    rows = [f"{d:g}\t{2000 * v:g}\t{d:g}\t{500 * max(0, 1 - d / 10):g}" for d, v in ramp(40)]
    titles = "\t".join(["Dose (Gy)", "Volume (cc)"] * 2)
    return "\n".join(["LUNGS-ITV's \t \tHEART ", titles, *rows])


def slicer_text():
    titles = "Lung (both) Dose (GY),Lung (both) Value (% of 1977.740 cc),"
    return "\n".join([titles, *(f"{dose:f},{100 * share:f}," for dose, share in ramp(40))])


def plain_text(top_gy=40):
    rows = (f"{100 * dose:g},{100 * share:g}" for dose, share in ramp(top_gy))
    return "\n".join(["Dose [cGy],Volume [%]", *rows, ""])


def zipped(*files, name="plans.zip"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(zipfile.ZipInfo(file.name), file.data, zipfile.ZIP_DEFLATED)
    return File(name, packed.getvalue())


def write_all(folder, *files):
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.data)
    return folder


def sloping_dose(x, y, z):
    """It is linear, so a shape's mean dose is the dose at its centre."""
    return 30 + 0.3 * x + 0.15 * y + 0.05 * z


def rtdose(
    dose_at=sloping_dose,
    *,
    name="RD.dcm",
    orientation=HEAD_FIRST_SUPINE,
    reach_mm=48,
    descending=False,
    plan="1.2.3.9",
    beam=None,
    preamble=True,
    **tags,
):
    """A cube of unequal voxels about the origin, stored in this orientation."""
    along_row, down_column = np.reshape(orientation, (2, 3))
    normal = np.cross(along_row, down_column)
    columns, rows, frames = (np.arange(0, 2 * reach_mm + 1, step) for step in (4.0, 6.0, 8.0))
    frames = -frames if descending else frames
    origin = -reach_mm * (along_row + down_column + (-normal if descending else normal))
    places = (
        origin
        + frames[:, None, None, None] * normal
        + rows[:, None, None] * down_column
        + columns[:, None] * along_row
    )
    beams = [_item(ReferencedBeamSequence=[_item(ReferencedBeamNumber=beam)])] if beam else []
    doses = dose_at(*np.moveaxis(places, -1, 0)) + np.zeros(places.shape[:3])
    values = {
        "FrameOfReferenceUID": FRAME,
        "ImagePositionPatient": [round(float(value), 4) for value in origin],
        "ImageOrientationPatient": list(orientation),
        "PixelSpacing": [6, 4],
        "GridFrameOffsetVector": frames.tolist(),
        "NumberOfFrames": len(frames),
        "Rows": len(rows),
        "Columns": len(columns),
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "BitsAllocated": 32,
        "BitsStored": 32,
        "HighBit": 31,
        "PixelRepresentation": 0,
        "DoseUnits": "GY",
        "DoseType": "PHYSICAL",
        "DoseSummationType": "BEAM" if beam else "PLAN",
        "DoseGridScaling": 1e-4,
        "ReferencedRTPlanSequence": [
            _item(ReferencedSOPInstanceUID=plan, ReferencedFractionGroupSequence=beams)
        ],
        "PixelData": (doses.clip(0) * 1e4).round().astype("<u4").tobytes(),
    }
    return _dicom(name, "RTDOSE", values | tags, preamble=preamble)


def box(x, y, z, slice_mm=2):
    """Contours of a box between these pairs of limits, in mm."""
    planes = np.arange(z[0] + slice_mm / 2, z[1], slice_mm)
    corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
    return [[float(v) for corner in corners for v in (*corner, plane)] for plane in planes]


def rtstruct(rois=None, *, name="RS.dcm", **tags):
    """By default, lungs of 24 cm³ whose mean in `sloping_dose` is 38.5 Gy."""
    rois = rois or {"Lungs": box((10, 30), (0, 30), (-15, 25))}
    numbered = list(enumerate(rois.items(), 1))

    def contour(points):
        kind = "POINT" if len(points) == 3 else "CLOSED_PLANAR"
        return _item(ContourGeometricType=kind, ContourData=points)

    values = {
        "ReferencedFrameOfReferenceSequence": [_item(FrameOfReferenceUID=FRAME)],
        "StructureSetROISequence": [_item(ROINumber=n, ROIName=roi) for n, (roi, _) in numbered],
        "ROIContourSequence": [
            _item(ReferencedROINumber=number, ContourSequence=list(map(contour, contours)))
            for number, (_, contours) in numbered
        ],
    }
    return _dicom(name, "RTSTRUCT", values | tags)


def rtplan(*, uid="1.2.3.9", fractions=30, beams=(), label="Chest"):
    values = {
        "SOPInstanceUID": uid,
        "RTPlanLabel": label,
        "FractionGroupSequence": [_item(NumberOfFractionsPlanned=fractions)],
        "BeamSequence": [_item(BeamNumber=beam) for beam in beams],
    }
    return _dicom("RP.dcm", "RTPLAN", values)


def embedded_dvh(**values):
    return _item(DVHReferencedROISequence=[_item(ReferencedROINumber=1)], DoseUnits="GY", **values)


def _item(**values):
    item = Dataset()
    item.update(values)
    return item


def _dicom(name, modality, values, *, preamble=True):
    uid = f"1.2.3.5.{zlib.crc32(name.encode())}"
    common = {"SOPClassUID": "1.2.840.10008.5.1.4.1.1.481.2", "SOPInstanceUID": uid}
    patient = {"PatientID": "P001", "PatientName": PATIENT_NAME, "Modality": modality}
    dataset, stream = _item(**(common | patient | values)), io.BytesIO()
    if preamble:
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = ImplicitVRLittleEndian
    pydicom.dcmwrite(stream, dataset, implicit_vr=True, enforce_file_format=preamble)
    return File(name, stream.getvalue())
