import io

import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from core.spreadsheets import to_csv, to_workbook
from core.text import for_markdown, for_plotly


@pytest.mark.parametrize("text", ["![x](http://a.example/b)", "**b** _c_ `d`", "# 1. <b>", "$a$"])
def test_markdown_shows_text_as_typed(text):
    tokens = MarkdownIt().parse(for_markdown(text))[1].children
    assert {token.type for token in tokens} == {"text"}
    assert "".join(token.content for token in tokens).replace("\u2060", "") == text


def test_plotly_gets_no_tags_or_templates():
    assert for_plotly("<b>%{x}") == "&lt;b&gt;%&#123;x}"


def test_csv_disarms_formulae_and_leaves_numbers():
    table = pd.DataFrame({"=id": ["=1+1", "007", " @x"], "change": [-1.5, 2, 3]})
    assert to_csv(table) == "'=id,change\n'=1+1,-1.5\n007,2.0\n' @x,3.0\n"


def test_a_workbook_keeps_text_as_text():
    texts = ["=1+1", "{=1+1}", "007", "http://a.example"]
    book = openpyxl.load_workbook(io.BytesIO(to_workbook({"List": pd.DataFrame({"id": texts})})))
    cells = [row[0] for row in book["List"].iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
