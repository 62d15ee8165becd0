"""Damage DVH exports, zips and DICOM at random: each must be refused clearly, or give true curves.

usage: python -m benchmarks.fuzz_dvh [ROUNDS]
"""

import io
import random
import re
import resource
import signal
import sys
import warnings
from collections import Counter

import numpy as np
import pydicom

from core.dose.curve import CurveSet
from core.dose.metric import measure, paper_metrics
from core.dose.reading import read_exports
from core.errors import InputError
from core.files import File
from tests import dvh_files

MEMORY_BYTES = 2**30
CPU_SECONDS_EACH = 5

ODD_TEXTS = ["", "0", "-1", "1e308", "1e-320", "nan", "inf", "9" * 400, ",", '"', "[", "]", ":"]
ODD_TEXTS += ["\n", "\t", "\0", "%", "Gy", "Structure:", "ROI:", " " * 50_000, "[" * 5000, "é"]
ODD_VALUES = [None, "", "text", 0, -1, 1, 65535, 1e-12, 1e12, [], [0], [0, 0], [1] * 6, [1e9] * 12]


def samples() -> list[list[File]]:
    texts = [
        dvh_files.eclipse_text(),
        dvh_files.eclipse_text().replace("Cumulative", "Differential"),
        dvh_files.oncentra_text(),
        dvh_files.oncentra_text("Differential"),
        dvh_files.planiq_text(),
        dvh_files.slicer_text(),
        dvh_files.plain_text(),
    ]
    structures = dvh_files.rtstruct({"Lungs": dvh_files.box((0, 4), (0, 4), (0, 4))})
    dvh = dvh_files.embedded_dvh(DVHType="CUMULATIVE", DVHData=[30, 1, 1, 1])
    whole = [dvh_files.rtdose(reach_mm=8, DVHSequence=[dvh]), structures, dvh_files.rtplan()]
    beams = [dvh_files.rtdose(reach_mm=8, name=f"RD{n}.dcm", beam=n) for n in (1, 2)]
    zips = [[dvh_files.zipped(dvh_files.eclipse(), *whole)]]
    dicom = [whole, [*beams, structures]]
    return [[dvh_files.text_file(text, "P1_lung.txt")] for text in texts] + 2 * (zips + dicom)


def damaged(file: File, rng: random.Random) -> File:
    if rng.random() < 0.3 or file.name.endswith(".zip"):
        return File(file.name, damaged_bytes(file.data, rng))
    if file.name.endswith(".dcm"):
        return File(file.name, damaged_dicom(file.data, rng))
    words = re.split(r"([\s,:]+)", file.data.decode())
    for _ in range(rng.choice([1, 1, 3])):
        place = rng.randrange(min(len(words), rng.choice([30, 200, 10**6])))
        words[place : place + rng.choice([1, 1, 20])] = [rng.choice(ODD_TEXTS + words[:60])]
    return File(file.name, "".join(words).encode())


def damaged_bytes(data: bytes, rng: random.Random) -> bytes:
    if rng.random() < 0.2:
        return data[: rng.randrange(len(data))]
    changed = bytearray(data)
    for _ in range(rng.choice([1, 2, 20])):
        changed[rng.randrange(len(data))] = rng.choice([0, 0xFF, rng.randrange(256)])
    return bytes(changed)


def damaged_dicom(data: bytes, rng: random.Random) -> bytes:
    """One element with an odd value, in a file that is otherwise well formed."""
    while True:
        dataset, stream = pydicom.dcmread(io.BytesIO(data)), io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            try:
                rng.choice(list(dataset.iterall())).value = rng.choice(ODD_VALUES)
                dataset.save_as(stream)
            except (TypeError, ValueError, OSError, OverflowError, AttributeError):
                continue  # pydicom cannot write this value in this element
        return stream.getvalue()


def try_files(files: list[File]) -> str:
    exports, outcome = read_exports(files), "refused"
    assert all(unread.reason.endswith(".") for unread in exports.unread)
    for plan in exports.plans:
        for name in plan.names:
            try:
                curve = plan.structure(name).curve
            except InputError:
                continue
            assert (curve.dose_gy[0], curve.volume[0], curve.volume[-1]) == (0, 1, 0)
            assert (np.diff(curve.dose_gy) > 0).all() and (np.diff(curve.volume) <= 0).all()
            assert curve.volume_cc is None or 0 < curve.volume_cc < np.inf
            assert np.isfinite(measure(paper_metrics("lung")[26:36], CurveSet.of([curve]))).all()
            outcome = "read"
    return outcome


def fuzz(rounds: int) -> Counter[str]:
    """The caps stay on the process, so run this in one of its own."""
    sound, outcomes = samples(), Counter[str]()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    for seed in range(rounds):
        rng = random.Random(seed)
        files = list(sound[seed % len(sound)])
        place = rng.randrange(len(files))
        files[place] = damaged(files[place], rng)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_EACH)
        try:
            with warnings.catch_warnings(action="error"):
                outcomes[try_files(files)] += 1
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
    signal.setitimer(signal.ITIMER_PROF, 0)
    return outcomes


if __name__ == "__main__":
    print(dict(fuzz(int(sys.argv[1]) if sys.argv[1:] else 20_000)))
