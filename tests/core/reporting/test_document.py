import re
from urllib.parse import unquote

import pandas as pd

from core.reporting.blocks import Chart, Metric, Metrics, Section, Table, Text, file_stem
from core.reporting.document import to_html
from core.reporting.style import figure

MARKUP = "</script><img src=x>"


def test_users_text_stays_text_everywhere():
    blocks = [
        Text(MARKUP, points=[MARKUP]),
        Metrics([Metric(MARKUP, MARKUP, MARKUP)]),
        Table(MARKUP, pd.DataFrame({MARKUP: [MARKUP]}), MARKUP),
        Chart(MARKUP, figure(MARKUP).add_scatter(name=MARKUP), MARKUP),
    ]
    page = to_html(MARKUP, [Section(MARKUP, blocks)], subtitle=MARKUP)
    assert "<img src=x>" not in page
    assert page.count("&lt;/script&gt;&lt;img src=x&gt;") == 16


def test_a_table_downloads_alone_and_runs_no_formula():
    table = Table("Doses", pd.DataFrame({"Plan": ["=1+1", "2 × 3"], "Gy": [0, None]}))
    page = to_html("Title", [Section("", [table])], simulated=True)
    name, address = re.search(r'download="(.*?)" href="(.*?)"', page).groups()
    assert name == "simulated-doses.csv"
    assert unquote(address.partition(",")[2]) == "\ufeffPlan,Gy\n'=1+1,0.0\n2 × 3,\n"
    assert "<td>=1+1</td><td>0.0</td>" in page
    assert "<script" not in page


def test_only_half_width_neighbours_share_a_row():
    half, text = Chart("", figure(), half=True), Text("")
    rows = Section("", [half, half, half, text, text, half]).rows()
    assert [len(row) for row in rows] == [2, 1, 1, 1, 1]


def test_a_file_name_has_nothing_but_words():
    assert file_stem("../ROC curve: k-NN × None") == "roc-curve-k-nn-none"
