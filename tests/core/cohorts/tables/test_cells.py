import pytest

from core.cohorts.tables.cells import decimal_of, is_missing, label_key, parse_number


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        (",427", "", 0.427), ("63,2", ".", 63.2), ("63.2", ",", 63.2), ("1.234,5", "", 1234.5),
        ("1,234.5", "", 1234.5), ("1 234", "", 1234), ("1'234.5", "", 1234.5),
        ("1,234", ",", 1.234), ("1,234", ".", 1234), ("1.234", ",", 1234), ("1.234", "", 1.234),
        ("0,125", ".", 0.125), ("4.54E-04", "", 0.000454), ("4,5E+01", ",", 45), ("−3", "", -3),
        ("≥ 50", "", 50), ("90+", "", 90), ("1,234", "", None), ("20-50", "", None),
        ("1e999", "", None), ("12.03.2020", "", None), ("inf", "", None), ("1_000", "", None),
        ("60/30", "", None),
    ],
)  # fmt: skip
def test_numbers(text, decimal, value):
    number = parse_number(text, decimal)
    assert (number and number.value) == value


@pytest.mark.parametrize(
    ("texts", "mark"),
    [
        (["53,125", "60,5"], ","),
        (["1,250", "980", "745", "612"], "."),
        (["1.250", "980", "745", "612"], ","),
        (["53,125", "60", "66", "55"], ","),
        (["53,125", "61,250"], ""),
    ],
)
def test_a_column_shows_its_decimal_mark(texts, mark):
    assert decimal_of(texts, "") == mark


def test_spellings_of_missing():
    missing = [
        "",
        "NA",
        "n/a",
        "N.A.",
        "NaN",
        "NULL",
        "#N/A",
        "-",
        "?",
        ".",
        "Not Collected",
        "k.A.",
    ]
    assert [text for text in missing if not is_missing(text)] == []
    assert [
        text for text in ["None", "No", "N", "0", "Not otherwise specified"] if is_missing(text)
    ] == []


def test_labels_match_across_case_and_spacing_but_keep_their_signs():
    assert label_key("Chemo + RT") == label_key("chemo+rt ")
    assert label_key("2") == label_key("2.0") == label_key("2,0")
    assert len(set(map(label_key, ["ER+", "ER-", "<5", ">5", "1-2", "12", "1 2"]))) == 7
