import numpy as np
import pytest

from core.cohorts.build import build_cohort
from core.cohorts.dose.columns import organ_dose_columns, parse_dose_column
from core.cohorts.dose.inputs import fill_dose
from core.cohorts.dose.variables import add_dose, dose_notes
from core.cohorts.input_reading import read_inputs
from core.cohorts.spec import ColumnSpec, Spec
from core.cohorts.tables.table import Table
from core.dose.curve import Curve, CurveSet
from core.errors import InputError

TOPS_GY = np.linspace(20.5, 58.5, 20)


def table_of(**columns):
    columns = {"id": [f"P{row}" for row in range(len(TOPS_GY))], **columns}
    cells = [[str(cell).replace("nan", "") for cell in column] for column in columns.values()]
    return Table.from_rows(list(columns), zip(*cells, strict=True))


def v_columns(doses=range(1, 61), name="Thyroid_V{}", whole=100):
    return {name.format(d): (whole * (1 - d / TOPS_GY).clip(0)).round(4) for d in doses}


def cohort_of(**columns):
    return build_cohort([table_of(**columns)]).cohort


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("Thyroid_V30", ("thyroid", "v", 30)),
        ("V20Gy lungs (%)", ("lung", "v", 20)),
        ("LungV5", ("lung", "v", 5)),
        ("Lung MLD", ("lung", "mean", None)),
        ("Mean heart dose (cGy)", ("heart", "mean", None)),
        ("Lung gEUD a=3.5", ("lung", "geud", 3.5)),
        ("Thyroid_VS30", ("thyroid", "spared", None)),
        ("Thyroid_V30_60", ("thyroid", "statistic", None)),
        *[
            (name, None)
            for name in ("FEV1", "mean heart rate", "SUV max", "Total dose", "Lung volume")
        ],
    ],
)
def test_what_a_name_says(name, meaning):
    column = parse_dose_column(name)
    assert (column and (column.organ, column.kind, column.parameter)) == meaning


def test_columns_that_are_merely_numbered_are_not_doses():
    assert organ_dose_columns(f"V{number}" for number in range(1, 30)) == set()
    assert organ_dose_columns(["V5", "V20", "Lung_VS5"]) == {"V5", "V20"}


def test_a_dense_run_becomes_curves_and_what_restates_it_is_left_out():
    spared = v_columns(name="Thyroid_VS{}", whole=-9)
    others = {
        "Thyroid_mean": 50 * TOPS_GY,
        "Thyroid_V30_60": TOPS_GY,
        "Thyroid_volume": TOPS_GY / 3,
    }
    cohort = add_dose(cohort_of(**v_columns(), **spared, **others))
    assert [v.name for v in cohort.predictors if not v.dose] == ["Thyroid_volume"]
    assert sum(v.meaning == "organ_dose" for v in cohort.predictors) == 65
    assert cohort.column("thyroid_mean_gy") == pytest.approx(TOPS_GY / 2, abs=0.01)
    assert cohort.column("thyroid_V20") == pytest.approx(100 - 2000 / TOPS_GY, abs=1e-3)


@pytest.mark.parametrize(
    "columns",
    [
        v_columns(range(10, 71, 10)),
        v_columns(range(6, 61, 2)),
        v_columns(whole=2500),
        v_columns(whole=70) | {"Thyroid_mean": TOPS_GY / 2},
        v_columns(whole=TOPS_GY + 9) | {"Thyroid volume": TOPS_GY + 9},
    ],
    ids=["coarse", "late start", "in cc", "cc by the mean", "cc by the volume"],
)
def test_other_v_columns_stay_ordinary_dose_predictors(columns):
    before = cohort_of(**columns)
    cohort = add_dose(before)
    assert cohort.curves == {}
    assert [v.name for v in cohort.predictors] == [v.name for v in before.predictors]
    assert {v.meaning for v in cohort.variables if "volume" not in v.name} == {"organ_dose"}


def test_a_run_that_the_spec_keeps_out_gives_no_predictors():
    spec = Spec(columns=dict.fromkeys(v_columns(), ColumnSpec(use="browse")))
    assert add_dose(build_cohort([table_of(**v_columns())], spec).cohort).predictors == ()


def test_scoring_gives_what_import_gave_even_for_damaged_rows():
    columns = v_columns(name="lung_V{}")
    columns["lung_V50"][0] = 4  # a small rise
    columns["lung_V10"][1] = 0  # a slip of the keyboard
    columns["lung_V10"][2] = np.nan
    for dose in range(40, 61):
        columns[f"lung_V{dose}"][[3, 19]] = np.nan  # after and before the curve's end
    before = cohort_of(**columns)
    assert [note.row for note in dose_notes(before)] == [0, 1, 19]
    cohort = add_dose(before)
    means = cohort.column("lung_mean_gy")
    assert means[[0, 2, 3]] == pytest.approx(TOPS_GY[[0, 2, 3]] / 2, abs=0.01)
    assert np.isnan(means[[1, 19]]).all()
    assert add_dose(cohort).variables == cohort.variables
    variables = [variable for variable in cohort.variables if variable.dose]
    stored = cohort.values[:, -len(variables) :]
    for rows in (np.arange(20), np.array([1]), np.array([2])):
        table = table_of(**columns).take(rows)
        scored = fill_dose(read_inputs(table, variables, "id"), variables, table)
        np.testing.assert_array_equal(scored.values, stored[rows])


def test_scoring_does_not_take_fractions_of_one_for_percentages():
    variables = add_dose(cohort_of(**v_columns())).predictors
    table = table_of(**v_columns(whole=1))
    scored = fill_dose(read_inputs(table, variables, "id"), variables, table)
    assert np.isnan(scored.values).all()
    assert "not percentages" in scored.notes[0][0]


def test_lung_and_heart_give_the_papers_66_in_either_kind_of_dose():
    curves = CurveSet.of([Curve(np.array([0.0, 60]), np.array([1.0, 0]))] * 20)
    cohort = add_dose(cohort_of(fractions=[10] * 20), {"lung": curves, "heart": curves})
    converted = add_dose(cohort, alpha_beta_gy=3)
    assert [sum(bool(v.dose) for v in c.variables) for c in (cohort, converted)] == [66, 66]
    assert cohort.column("heart_mean_gy") == pytest.approx(30)
    assert converted.column("lung_mean_eqd2_gy") == pytest.approx(42, abs=1e-3)
    with pytest.raises(InputError, match="number of fractions"):
        add_dose(cohort_of(age=TOPS_GY), {"lung": curves}, alpha_beta_gy=3)
