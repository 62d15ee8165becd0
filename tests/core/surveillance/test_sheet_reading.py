from datetime import date

import pytest

from core.cohorts.tables.reading import read_table
from core.errors import InputError
from core.files import File
from core.surveillance.entry import Status
from core.surveillance.sheet_layout import Layout
from core.surveillance.sheet_reading import parse_status, read_sheet
from tests.samples import trained


def read(text, layout=None):
    table = read_table(File("week.csv", text.encode()))
    return read_sheet(table, trained().model, layout or Layout(), today=date(2025, 6, 1))


def test_a_hospitals_own_headers_are_understood():
    (row,) = read(
        "Hospital No;Forename;Surname;D.O.B.;RT start;RT end;Planning CT;CT 1;CT 2;Next CT due;"
        "Performance status;Status;Age;GTV\n"
        "007;A;B;14/03/1950;02/01/2024;30/01/2024;20/12/2023;01/05/2024;02/08/2024;01/11/2024;"
        "1;DNA;73,5;12,25\n"
    ).rows
    assert (row.patient_id, row.name, row.born) == ("007", "A B", date(1950, 3, 14))
    assert (row.first_fraction, row.last_fraction) == (date(2024, 1, 2), date(2024, 1, 30))
    assert row.scans == (date(2024, 5, 1), date(2024, 8, 2))
    assert (row.status, row.input_problems) == (Status.DID_NOT_ATTEND, "")
    assert row.inputs == {"age": "73.5", "gtv": "12.25"}


@pytest.mark.parametrize(
    ("header", "cells", "statuses"),
    [
        ("Date of death", ["2025-01-20", "", "Jan 2025", "2052-01-20"], "D-DD"),
        ("Dead", ["1", "0", "yes", ""], "D-D-"),
        ("Alive", ["No", "Yes"], "D-"),
        ("Vital status", ["Dead", "Alive", "Deceased"], "D-D"),
        ("Recurrence", ["Yes", "No", "Local", "None"], "R-R-"),
        ("Date distant", ["2025-01-20", ""], "R-"),
        ("Survival months", ["1", "14", "22", "0", "31"], "-----"),
        ("Date of death or last follow-up", ["2025-01-20"], "-"),
        ("Transferred", ["yes", "no"], "T-"),
    ],
)
def test_what_ends_follow_up(header, cells, statuses):
    lines = [f"P{number},70,{cell}" for number, cell in enumerate(cells)]
    sheet = read("\n".join([f"id,age,{header}", *lines]))
    assert "".join((row.status or "-")[0] for row in sheet.rows) == statuses


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *((status.upper(), status) for status in Status),
        ("RIP", Status.DIED),
        ("Alive with recurrence", Status.RECURRED),
        ("No recurrence", Status.FOLLOW_UP),
        ("Possible recurrence", Status.INVESTIGATING),
        ("Moved away", Status.TRANSFERRED),
        ("Not discharged", None),
        ("Not booked", None),
        ("Lost to follow-up", None),
        ("1", None),
    ],
)
def test_a_status_in_words(text, status):
    assert parse_status(text) == status


def test_bad_cells_are_listed_and_stop_nothing():
    sheet = read(
        "id,age,RT end,Last scan,Status\n"
        "a,old,2024-01-20,2024-06-20,\n"
        "b,70,2024-01-20,2030-06-20,hospice\n"
        "c,70,2024-01-20,2024-06-20,booked\n"
    )
    assert [(p.line, p.patient_id) for p in sheet.problems] == [(2, "a"), (3, "b")]
    assert "in the future" in sheet.problems[1].text
    assert "hospice" in sheet.problems[1].text
    assert [len(row.scans) for row in sheet.rows] == [1, 0, 1]


def test_dates_that_could_be_either_way_round_are_asked_about():
    text = "id,RT end\na,03/04/2024\nb,05/06/2024\n"
    with pytest.raises(InputError, match="day or the month first"):
        read(text)
    assert read(text, Layout(date_order="month-first")).rows[0].last_fraction == date(2024, 3, 4)


def test_a_settled_column_is_used_and_must_be_there():
    layout = Layout({"scans": ["Thorax"]})
    assert read("id,Thorax\na,2024-06-20\n", layout).rows[0].scans == (date(2024, 6, 20),)
    with pytest.raises(InputError, match="no column 'Thorax'"):
        read("id,age\na,70\n", layout)
    with pytest.raises(InputError, match="no column of patients' ids"):
        read("age,gtv\n70,3\n")
