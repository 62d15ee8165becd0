import io

import numpy as np
import openpyxl
import pytest

from core import archive
from core.cohorts.build import build_cohort
from core.cohorts.demos.nsclc import simulated_table
from core.cohorts.report import ImportReport
from core.cohorts.spec import parse_spec
from core.cohorts.tables.reading import read_table
from core.cohorts.template import COLUMNS, template_workbook
from core.errors import InputError
from core.files import File
from tests.core.cohorts.files import N, as_csv, build, drawn, problems, read, shown, spread

UNTIDY = """id,age,sex,dead
a1,70,M,1
a2,65,F,0
A1,70.0,m,1
a3,61,F,0
a3,62,F,0
,55,M,1
a4,6,8,M,1
a5,old,F,maybe
"""


def test_no_row_disappears_uncounted():
    built = build(UNTIDY)
    assert built.ids == ["a1", "a2", "row 7", "a5"]
    assert built.shared_ids == ["a3"]
    assert (built.report.rows, sum(built.report.set_aside.values())) == (8, 4)
    assert [(p.what, p.line.tolist(), p.patient.tolist()) for p in built.report.problems] == [
        ("more cells than the header, so its values are shifted", [8], [-1]),
        ("the same as an earlier row", [4], [-1]),
        ("shares its id with a row that differs", [5, 6], [-1, -1]),
        ("no id", [7], [2]),
        ("does not say whether the event happened", [9], [3]),
        ("not a number", [9], [3]),
    ]


def test_erasing_a_patient_takes_their_cells_from_the_report():
    report = archive.load(ImportReport, archive.dump(build(UNTIDY).report))
    assert "old" in repr(report)
    without_last, without_first = report.take(np.array([0, 1, 2])), report.take(np.array([1, 2, 3]))
    assert "old" not in repr(without_last).replace("hold", "")
    assert (without_last.patients, without_last.set_aside["erased on request"]) == (3, 1)
    assert without_first.problems[-1].patient.tolist() == [2]


def test_without_ids_patients_who_are_merely_alike_are_kept():
    assert len(build({"sex": drawn("M", "F"), "dead": drawn(0, 1, seed=1)}).cohort) == N


def test_a_file_of_repeated_ids_is_refused():
    with pytest.raises(InputError, match="one row for each patient"):
        build("id,age\na,1\na,2\n", 'id = "id"')


def test_two_hospitals_may_both_number_from_one():
    files = [read("id,age\n1,70\n2,60\n", "north.csv"), read("ID;Age\n1;55\n", "south.csv")]
    built = build_cohort(files)
    assert built.ids == ["north/1", "2", "south/1"]
    assert built.cohort.site_names == ("north", "south")


@pytest.mark.parametrize(
    ("north", "south", "differs"),
    [
        (drawn("Adeno", "Squamous"), drawn("1", "2"), True),
        (drawn(0, 160, 240), drawn(0, 1), True),
        (spread(100, 160), spread(10, 16), True),
        (spread(100, 160), spread(80, 150), False),
        (drawn("a", "b", "c"), drawn("a", "b"), False),
    ],
)
def test_a_column_coded_differently_at_two_sites_is_reported(north, south, differs):
    built = build({"id": range(2 * N), "centre": ["N"] * N + ["S"] * N, "marker": north + south})
    assert (("marker", "site coding") in problems(built)) == differs


def test_derived_variables():
    columns = {
        "DOB": ["14/03/1950", "15/03/1950", "20/06/27"],
        "RT start": ["14/03/2020"] * 3,
        "RT end": ["10/04/2020", "10/03/2020", ""],
        "Dose": [55, 5400, 60],
        "Fractions": [20, 3, ""],
        "Smoking": ["never", "ex", "current"],
    }
    built = build(as_csv(columns))
    assert shown(built, "age") == ["70", "69", "92"]
    np.testing.assert_allclose(built.cohort.column("bed"), [70.125, 151.2, np.nan])
    assert shown(built, "treatment_days") == ["27", "Unknown", "Unknown"]
    assert shown(built, "ever_smoked") == ["Never", "Ever", "Ever"]
    assert problems(built)["treatment_days", "impossible"] == [3]


def test_an_outcome_that_nobody_has_is_pointed_out():
    assert "No patient has" in build("id,dead\na1,0\na2,0\n").report.questions[0]


def test_the_complete_spec_builds_the_same_cohort():
    table = simulated_table(100)
    first = build_cohort([table])
    again = build_cohort([table], parse_spec(first.spec.to_toml()))
    assert archive.dump(again.cohort) == archive.dump(first.cohort)


def test_the_template_imports_with_no_spec():
    book, out = openpyxl.load_workbook(io.BytesIO(template_workbook())), io.BytesIO()
    example = {name: value for name, (_, value) in COLUMNS.items()}
    other = {"Patient ID": "P0002", "Recurrence date": "", "Death date": "2023-09-12"}
    for row in (example, example | other):
        book["Patients"].append(list(row.values()))
    book.save(out)
    built = build_cohort([read_table(File("filled.xlsx", out.getvalue()))])
    assert set(built.spec.roles) == {"id", "site", "start", "end", "planning", "last_seen"}
    assert list(built.cohort.outcomes) == ["recurrence", "rfs", "death"]
    assert all(v.meaning for v in built.cohort.variables if v.name in COLUMNS)
    assert not built.report.problems


def test_a_file_pasted_in_three_times_has_each_patient_once():
    rows = "".join(f"{i},{40 + i},{i % 2}\n" for i in range(30))
    built = build("id,age,dead\n" + rows * 3)
    assert (len(built.cohort), built.report.set_aside) == (30, {"Repeats an earlier row": 60})
