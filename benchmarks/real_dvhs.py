"""Check the DVH readers against real exports: python -m benchmarks.real_dvhs DATA_FOLDER

Mean doses must match those that Eclipse wrote within 0.05 Gy or half a dose bin, and the exact
values of the phantoms of Nelms et al. (2015) within 1%.
"""

import csv
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.dose.folder import read_folder
from core.dose.plan import Plan
from core.dose.reading import read_exports

PHANTOMS = [  # structure set, dose, volume in cm³, mean in Gy
    ("Sphere_10_0", "Linear_AntPost_1mm_Aligned", 7.24, 16.00),
    ("Cone_20_0", "Linear_SupInf_2mm_Aligned", 4.07, 22.72),
    ("Cylinder_30_0", "Linear_AntPost_3mm_Aligned", 12.21, 16.00),
]


@dataclass(frozen=True)
class Check:
    what: str
    error: float
    limit: float


def main(data: Path) -> int:
    folder = data / "dvh"
    checks = [*eclipse_headers(folder), *phantoms(folder), *embedded(folder)]
    for check in checks:
        verdict = "ok" if check.error <= check.limit else "MISSED"
        print(f"{check.what:<76}{check.error:8.3f}  limit {check.limit:5.3f}  {verdict}")
    return any(check.error > check.limit for check in checks)


def eclipse_headers(folder: Path) -> Iterator[Check]:
    """For each file, the structure that comes closest to its limit."""
    with (folder / "eclipse_header_values.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    for file in dict.fromkeys(row["file"] for row in rows):
        plan, checks = plan_of(folder / file), []
        for row in (row for row in rows if row["file"] == file):
            structure = plan.structure(row["structure"])
            error = abs(structure.curve.mean_gy - float(row["header_mean_gy"]))
            checks.append(Check(f"{file}, {structure.name} (Gy)", error, structure.tolerance_gy))
        yield max(checks, key=lambda check: check.error / check.limit)


def phantoms(folder: Path) -> Iterator[Check]:
    for shape, dose, volume_cc, mean_gy in PHANTOMS:
        plan = plan_of(*(folder / f"dicom/nelms/{name}.dcm" for name in (shape, dose)))
        curve = plan.structure(plan.names[0]).curve
        yield Check(f"{shape} volume (%)", 100 * abs((curve.volume_cc or 0) / volume_cc - 1), 1)
        yield Check(f"{shape} mean (%)", 100 * abs(curve.mean_gy / mean_gy - 1), 1)


def embedded(folder: Path) -> Iterator[Check]:
    """Curves from contours, against those that the planning system put in the RTDOSE."""
    plan = plan_of(folder / "dicom/breast_embedded_dvh")
    for structure in map(plan.structure, ["Lt Lung", "Heart"]):
        error = abs(structure.curve.mean_gy - (structure.stated_mean_gy or 0))
        yield Check(f"Embedded DVH, {structure.name} (Gy)", error, 0.05)


def plan_of(*paths: Path) -> Plan:
    return read_exports(read_folder(*paths)).require_plans()[0]


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
