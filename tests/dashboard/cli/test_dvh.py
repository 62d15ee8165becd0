"""`radrisk dvh`, and the `--dvh` side of `import` and `score`."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from core.files import File
from core.workflows.cohorts import load_cohort
from tests.dvh_files import box, eclipse, rtdose, rtplan, rtstruct, write_all, zipped
from tests.people import OWNER

QUANTEC_AT_20_GY = 0.20587


def rows_of(finished):
    assert finished.code == 0, finished.err
    return list(csv.DictReader(io.StringIO(finished.out)))


def test_dvh_prints_each_structure(radrisk, tmp_path):
    write_all(tmp_path, eclipse(), rtdose(), rtstruct())
    finished = radrisk("dvh", tmp_path / "P001.txt", "--json")
    lungs, heart = json.loads(finished.out)["structures"]
    assert (lungs["name"], lungs["volume_cc"], heart["name"]) == ("Lungs", 3000, "Heart")
    assert (lungs["mean_gy"], lungs["v20_percent"]) == pytest.approx((20, 50))
    assert "Secretname" not in finished.out + finished.err
    line = radrisk("dvh", tmp_path / "RS.dcm", tmp_path / "RD.dcm").out.splitlines()[-1].split()
    assert (line[0], float(line[2])) == ("Lungs", pytest.approx(38.5, abs=0.02))
    alone = radrisk("dvh", tmp_path / "RD.dcm")
    assert alone.code and "Give the plan's RTSTRUCT" in alone.err


def test_a_folder_alone_gives_a_row_for_each_plan_and_bad_file(radrisk, tmp_path):
    uncovered = rtstruct({"Lungs": box((0, 90), (0, 20), (0, 20))})
    files = [eclipse("A"), eclipse("B", plan="Lung SABR"), rtdose(), uncovered, File("C.txt", b"?")]
    rows = rows_of(radrisk("score", "quantec", "--dvh", write_all(tmp_path, *files)))
    assert [row["id"] for row in rows] == ["A", "B", "P001", "C"]
    assert (float(rows[0]["risk"]), rows[0]["group"]) == (
        pytest.approx(QUANTEC_AT_20_GY, 1e-4),
        "high",
    )
    for row, cause in zip(rows[1:], ["stereotactic", "covers only", "DICOM-RT"], strict=True):
        assert row["risk"] == row["group"] == ""
        assert cause in row["note"]


def test_a_table_gets_its_plans_by_id_and_lkb_needs_fractions(radrisk, tmp_path):
    folder = write_all(tmp_path / "dvh", eclipse("A"), eclipse("B"), rtdose(), rtstruct(), rtplan())
    (tmp_path / "t.csv").write_text("id,fractions\nB,\nA,30\nZ,30\nP001,\n")
    rows = rows_of(radrisk("score", "lkb", tmp_path / "t.csv", "--dvh", folder))
    assert "number of fractions" in rows[0]["note"]
    assert float(rows[1]["risk"]) == pytest.approx(0.0905, abs=1e-4)
    assert "no DVH has this id" in rows[2]["note"]
    assert [bool(row["risk"]) for row in rows] == [False, True, False, True]


def test_a_doubtful_structure_is_settled_once(radrisk, tmp_path):
    write_all(tmp_path, eclipse("A", {"Lungs": 60, "Lungs-GTV": 40}))
    assert "could be Lungs or" in rows_of(radrisk("score", "quantec", "--dvh", tmp_path))[0]["note"]
    assert radrisk("dvh", tmp_path, "--remember", "lung=Lungs-GTV").code == 0
    (row,) = rows_of(radrisk("score", "quantec", "--dvh", tmp_path))
    assert float(row["risk"]) == pytest.approx(QUANTEC_AT_20_GY, 1e-4)


def test_import_stores_the_curves_and_no_name(radrisk, tmp_path, home):
    (tmp_path / "c.csv").write_text("id,age\n" + "".join(f"P{i},{50 + i}\n" for i in range(4)))
    files = [eclipse(f"P{i}", {"Lungs": 20 * i}, name=f"Secretname {i}.txt") for i in (3, 1, 2)]
    write_all(tmp_path, zipped(*files, eclipse("P2", plan="Replan")))
    finished = radrisk("import", tmp_path / "c.csv", "--name", "c", "--dvh", tmp_path / "plans.zip")
    assert "2 matched, 2 doubtful" in finished.err
    means = load_cohort(OWNER, "c").column("lung_mean_gy")
    np.testing.assert_allclose(means, [np.nan, 10, np.nan, 30], atol=1e-3)
    assert not any(b"Secretname" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_scoring_a_table_loads_no_dvh_reader(tmp_path):
    (tmp_path / "t.csv").write_text("id,MLD\na,20\n")
    program = (
        "import atexit, sys; from dashboard.cli.main import main\n"
        "is_reader = lambda name: 'dicom' in name or 'dose.read' in name\n"
        "atexit.register(lambda: print(list(filter(is_reader, sys.modules))))\n"
        "main(['score', 'quantec', sys.argv[1]])"
    )
    out = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "t.csv"], capture_output=True
    ).stdout
    assert b"a,0.2058" in out
    assert out.splitlines()[-1] == b"[]"
