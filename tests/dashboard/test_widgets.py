import pandas as pd
from streamlit.testing.v1 import AppTest

from tests.dashboard.reading import tables


def drawn(rows):
    def page(rows):
        from dashboard.widgets import table

        table(rows)

    return AppTest.from_function(page, args=(rows,), default_timeout=120).run()


def test_a_table_shows_text_literally_and_leaves_what_is_missing_blank():
    markup = "<img src=x onerror=alert(1)> **T2** &amp; </td>"
    frame = pd.DataFrame({"<b>Name</b>": [markup, None], "Scans": pd.array([None, 3], "Int64")})
    (shown,) = tables(drawn(frame))
    assert shown.to_dict("list") == {"<b>Name</b>": [markup, ""], "Scans": ["", "3"]}


def test_a_very_long_table_keeps_every_row():
    app = drawn([{"Column": f"feature {number}"} for number in range(5000)])
    assert len(app.dataframe[0].value) == 5000
