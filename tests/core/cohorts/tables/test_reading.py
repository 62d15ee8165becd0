import csv
import io
import zipfile
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from core.cohorts.build import build_cohort
from core.cohorts.tables import layout, reading
from core.cohorts.tables.reading import read_table
from core.errors import InputError
from core.files import File
from tests.core.cohorts.files import read, shown


def random_patients(seed, n=40):
    rng = np.random.default_rng(seed)
    start = [date(2016, 1, 13) + timedelta(int(days)) for days in rng.integers(0, 900, n)]
    seen = [
        day + timedelta(int(days))
        for day, days in zip(start, rng.integers(1, 1500, n), strict=True)
    ]
    columns = {
        "Patient ID": [f"{number:05d}" for number in rng.choice(9999, n, replace=False)],
        "Hospital": rng.choice(["Zürich", "Liège, CHU"], n).tolist(),
        "Age": np.round(rng.uniform(40, 90, n), 1).tolist(),
        "EQD2": rng.choice([53.125, 60, 67.125], n).tolist(),
        "GTV": [
            None if rng.random() < 0.2 else v for v in np.round(rng.uniform(1, 2000, n), 2).tolist()
        ],
        "Platelets": rng.integers(150, 1400, n).tolist(),
        "Chemo": rng.choice(["None", "Concurrent", "Sequential"], n).tolist(),
        "T": rng.choice(["T1", "T2a", "T4"], n).tolist(),
        "RT start": start,
        "Date of death": [day if rng.random() < 0.5 else None for day in seen],
        "Last seen": seen,
    }
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def as_text(rows, separator=",", encoding="utf-8", *, marks="", day="%Y-%m-%d", blank="", text=str):
    def cell(value):
        if isinstance(value, int | float):
            grouped = f"{value:,}".removesuffix(".0")
            return grouped.translate(str.maketrans(",.", marks)) if marks else value
        return (
            blank
            if value is None
            else value.strftime(day)
            if isinstance(value, date)
            else text(value)
        )

    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([map(cell, row) for row in rows])
    return out.getvalue().encode(encoding)


def decorated(rows):
    padded = [["", "", *row] for row in rows]
    title = [["Lung audit, exported for review"], ["Printed", "by the department"], []]
    return [*title, *padded[:9], [], padded[0], *padded[9:], [], ["", "", "Total", 40]]


def as_workbook(rows, engine):
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine=engine) as writer:
        pd.DataFrame([["Column", "Means"], ["T", "stage"]]).to_excel(writer, sheet_name="Key")
        pd.DataFrame(rows, dtype=object).to_excel(
            writer, sheet_name="Data", header=False, index=False
        )
    return out.getvalue()


def as_xls(rows):
    import xlwt

    book, out, dated = xlwt.Workbook(), io.BytesIO(), xlwt.easyxf(num_format_str="D/M/YY")
    sheet = book.add_sheet("Data")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r, c, value, *[dated] * isinstance(value, date))
    book.save(out)
    return out.getvalue()


FORMS = {
    "tabs in UTF-16": lambda rows: as_text(rows, "\t", "utf-16"),
    "German": lambda rows: as_text(rows, ";", "cp1252", marks=".,", day="%d.%m.%Y", blank="k.A."),
    "American": lambda rows: as_text(
        rows, ",", "utf-8-sig", marks=",.", day="%m/%d/%y", blank="N/A"
    ),
    "quoted decimal commas": lambda rows: as_text(rows, marks=" ,", day="%d/%m/%Y"),
    "stated separator": lambda rows: b"sep=|\n" + as_text(rows, "|", blank="NULL"),
    "capitals and spaces": lambda rows: as_text(rows, text=lambda t: f" {t.upper()}  ", blank=" "),
    "titles and margins": lambda rows: as_text(decorated(rows), day="%d %b %Y", blank=""),
    "xlsx": lambda rows: as_workbook(decorated(rows), "xlsxwriter"),
    "ods": lambda rows: as_workbook(rows, "odf"),
    "xls": as_xls,
    "parquet": lambda rows: pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(),
}


def content(*files):
    built = build_cohort([read_table(File(f"file{i}", data)) for i, data in enumerate(files)])
    cohort, follow_up = built.cohort, built.cohort.outcomes["death"].follow_up
    labels = [[text.lower() for text in shown(built, v.name)] for v in cohort.predictors]
    numbers = np.nan_to_num([cohort.column(v.name) for v in cohort.predictors], nan=-1).T.tolist()
    sites = [cohort.site_names[site].lower() for site in cohort.site]
    outcome = follow_up.days.tolist(), follow_up.status.tolist()
    return built.ids, sites, labels, numbers, outcome, built.report.problems


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cohort(form, seed):
    rows = random_patients(seed)
    clean = content(as_text(rows))
    assert clean[0] == [row[0] for row in rows[1:]]
    assert [values[1] for values in clean[3]] == [row[3] for row in rows[1:]]
    assert content(FORMS[form](rows)) == clean


def test_files_in_different_dialects_make_one_cohort():
    rows = random_patients(0, 80)
    backwards = [row[::-1] for row in [rows[0], *rows[41:]]]
    assert content(FORMS["German"](rows[:41]), FORMS["American"](backwards)) == content(
        as_text(rows)
    )


def test_sheets_with_one_header_are_read_together():
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine="xlsxwriter") as writer:
        for site, ids in [("North", ["a1", "a2"]), ("South", ["b1"])]:
            pd.DataFrame({"id": ids, "age": 70}).to_excel(writer, sheet_name=site, index=False)
    file = File("sites.xlsx", out.getvalue())
    assert build_cohort([read_table(file)]).cohort.site.tolist() == [0, 0, 1]
    assert read_table(file, sheet="south").column("id") == ["b1"]


def test_rows_keep_their_numbers_in_the_file():
    table = read('Audit\n\nid,age,note\n(code),(years),\n1,70,"two\nlines"\n\n2,71\n3,7,2,x\n')
    assert (table.lines.tolist(), table.overlong) == ([5, 7, 8], {2})
    assert table.column("age") == ["70", "71", "7"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"id,age\n", "no rows"),
        (b"1,70,M\n2,65,F\n", "no header"),
        (b'id,age,sex\n1,"70,M\n2,65,F\n3,61,F\n', "Line 2 .* quotation"),
        (b'id, age, sex\n1, "70, M\n2, 65, F\n3, 61, F\n', "Line 2 .* quotation"),
        (b"%PDF-1.7 words", "not a table"),
        (b"PK\x03\x04 broken", "cannot be opened"),
        (b"PAR1 broken", "Parquet"),
        (",".join(f"c{i}" for i in range(5001)).encode() + b"\n1", "5,000 columns"),
        (b"id\n" + b"1\n" * 1_100_000, "1,048,576 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(File("patients.csv", data))


def test_a_wide_header_over_short_rows_is_counted_in_cells(monkeypatch):
    monkeypatch.setattr(layout, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match="1,000 cells"):
        read(",".join(f"c{i}" for i in range(100)) + "\n1,2" * 11)


def test_a_workbook_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 2**20)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**21))
    with pytest.raises(InputError, match="more than 1 MB"):
        read_table(File("big.xlsx", out.getvalue()))


def test_a_cell_in_the_far_corner_does_not_exhaust_memory():
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="far outside"):
        read_table(File("sparse.xlsx", out.getvalue()))


def test_a_patient_with_nothing_but_a_spaced_id_is_not_a_footnote():
    table = read("nhs,age\n401 023 2137,61\n943 476 5919,\nChecked in May 2021,\n")
    assert table.column("nhs") == ["401 023 2137", "943 476 5919"]


@pytest.mark.parametrize("swap", [{}, str.maketrans(".,|", ",.;")])
def test_a_slip_in_one_cell_does_not_multiply_the_others(swap):
    doses = [f"{dose}.125" for dose in range(50, 58)]
    text = "\n".join(["id|dose", *(f"P{dose[:2]}|{dose}" for dose in doses), 'P1|"12,5"'])
    table = read(text.translate(swap).replace("|", ","))
    assert table.numbers("dose").tolist() == [*map(float, doses), 12.5]


def test_a_row_of_units_is_not_a_patient():
    table = read("id,fev1,hb,bmi,start\n,L,g/dL,kg/m²,dd/mm/yyyy\nA1,1.2,13,24,14/03/2021\n")
    assert table.column("id") == ["A1"]
