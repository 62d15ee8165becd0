from datetime import date

import pytest

from core.cohorts.tables.dates import date_order, parse_date, to_days


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-14", "2021/3/14", "20210314", "2021-03-14T09:30:00Z", "2021-03-14 00:00:00",
        "14/03/2021", "3/14/21", "3/14/2021 9:30 AM", "14.03.2021", "14-Mar-21", "14MAR2021",
        "March 14, 2021", "14th March 2021", "14. März 2021", "14 maart 2021", "14 mrt 2021",
        "44269", "Sunday, 14 March 2021",
    ],
)  # fmt: skip
def test_forms_of_one_date(text):
    assert parse_date(text) == to_days(date(2021, 3, 14))


@pytest.mark.parametrize(
    "text", ["01/02/2021", "31/02/2021", "2021", "1998", "March 2021", "1900-01-01", "0"]
)
def test_what_is_not_one_date_is_not_read(text):
    assert parse_date(text) is None


def test_a_column_has_one_order():
    assert date_order(["01/02/2021", "13/02/2021"]) == "day-first"
    assert date_order(["13/02/2021", "02/13/2021"]) == ""
    assert parse_date("02/13/2021", "day-first") is None
