from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.cohorts.input_reading import read_inputs
from core.cohorts.sources import Reading, Source
from core.cohorts.tables.table import Table
from core.errors import InputError
from tests.core.cohorts.files import START, N, as_csv, build, drawn, read, spread, with_outcome

COLUMNS = with_outcome(
    {
        "DOB": drawn("01/02/1950", "23/11/1944"),
        "RT start": [day.strftime("%d/%m/%Y") for day in START],
        "BMI": [0, *(value.replace(".", ",") for value in spread(18, 35)[1:])],
        "marker": drawn("53,125", "60", "1,5"),
        "N stage": drawn(1, 2, 3, 4, seed=1),
        "Dose": drawn(5500, 60, seed=2),
        "Fractions": drawn(20, 30, seed=3),
        "Smoking": drawn("never", "Ex-smoker", "current", seed=4),
        "Diabetes": drawn("yes", "", seed=5),
    }
)


@cache
def cohort():
    return build(as_csv(COLUMNS, ";")).cohort


def inputs(table):
    return read_inputs(table, cohort().variables, "id")


def first_row(**changes):
    columns = {name: [changes.get(name, values[1])] for name, values in COLUMNS.items()}
    return inputs(read(as_csv({n: v for n, v in columns.items() if v != [None]}, ";")))


@pytest.mark.parametrize("separator", ";,")
def test_a_row_alone_is_read_as_it_was_at_import(separator):
    for row in range(0, N, 4):
        alone = {name: [values[row]] for name, values in COLUMNS.items()}
        np.testing.assert_array_equal(
            inputs(read(as_csv(alone, separator))).values[0], cohort().values[row]
        )


def test_a_file_in_another_dialect_is_read_in_its_own():
    other = {name.upper().replace(" ", "_"): values for name, values in reversed(COLUMNS.items())}
    other["BMI"], other["MARKER"] = (
        [str(v).replace(",", ".") for v in COLUMNS[n]] for n in ("BMI", "marker")
    )
    other["RT_START"] = [day.strftime("%m/%d/%Y") for day in START]
    other["DOB"] = drawn("02/01/1950", "11/23/1944")
    read_again = inputs(read(as_csv(other)))
    assert read_again.ids == COLUMNS["id"]
    np.testing.assert_array_equal(read_again.values, cohort().values)


def test_a_form_sends_labels_and_derived_values_under_their_own_names():
    variables = cohort().variables
    for values in cohort().values[:20]:
        row = [
            v.show(x) if v.levels or np.isnan(x) else str(x)
            for v, x in zip(variables, values, strict=True)
        ]
        np.testing.assert_array_equal(
            inputs(Table.from_rows([v.name for v in variables], [row])).values[0], values
        )


@pytest.mark.parametrize(
    ("column", "text", "note"),
    [
        ("BMI", "heavy", "BMI 'heavy': not a number"),
        ("BMI", "a\x1b[2J\nb", "BMI 'a [2J b'"),
        ("BMI", "250", "BMI '250': impossible"),
        ("Diabetes", "type 2", "not one of the known categories"),
        ("N stage", "N7", "not on the scale"),
        ("marker", None, "no column for marker"),
        ("Diabetes", None, "no column for Diabetes"),
    ],
)
def test_what_cannot_be_read_is_unknown_and_noted(column, text, note):
    row = first_row(**{column: text})
    assert note in " ".join(row.notes[0])
    unknown = [
        v.name for v, x in zip(cohort().variables, row.values[0], strict=True) if np.isnan(x)
    ]
    assert unknown == [column]


def test_a_shifted_row_is_refused_and_the_rest_are_read():
    rows = inputs(read("id,BMI,Dose\na,25,5,60\nb,25.5,60\n"))
    assert (rows.ids, list(rows.refusals)) == (["a", "b"], [0])


def test_a_repeated_header_is_noted():
    assert "Two columns are named BMI" in " ".join(inputs(read("id,BMI,BMI\na,25,31\n")).notes[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,x\na,1\n", "none of the columns"), ("BMI\n25\n26\n", "no column 'id'")],
)
def test_the_wrong_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        inputs(read(text))


@pytest.mark.parametrize("derivation", ["", "bed", "age", "days_between", "ever_smoked"])
@pytest.mark.parametrize("columns", [(), ("BMI",), ("DOB", "Dose"), ("Smoking", "Smoking", "")])
def test_a_damaged_source_gives_no_crash_and_no_value_off_the_levels(derivation, columns):
    odd = Reading(offset=10**400, labels={"": "1e999", "1": ""}, blank="?", missing=("",))
    table = read(as_csv({name: values[:6] for name, values in COLUMNS.items()}, ";"))
    variables = [replace(v, source=Source(columns, (odd,), derivation)) for v in cohort().variables]
    for variable, values in zip(
        variables, read_inputs(table, variables, "id").values.T, strict=True
    ):
        known = values[~np.isnan(values)]
        assert np.isfinite(known).all()
        assert variable.kind == "number" or set(known) <= {level.code for level in variable.levels}


@pytest.mark.parametrize("imported", ["id;x\na;1,5\nb;7,25\n", "id,x\na,1.5\nb,7.25\n"])
def test_three_decimals_alone_are_not_taken_for_thousands(imported):
    variables = build(imported).cohort.variables
    for table in (
        read("id;x\nc;3,125\n"),
        read("id,x\nc,3.125\n"),
        Table.from_rows("x", [["3.125"]]),
    ):
        assert read_inputs(table, variables, "id").values == [[3.125]]
