import numpy as np
import pytest

from core.dose.reading import read_exports
from core.errors import InputError
from tests.dvh_files import (
    eclipse,
    eclipse_header,
    eclipse_plan,
    eclipse_structure,
    eclipse_table,
    eclipse_text,
    plan_in,
    ramp,
    text_file,
)

PERCENT = "Ratio of Total Structure Volume [%]"
RELATIVE_ONLY = eclipse_table(
    f"Relative dose [%] {PERCENT}", [(dose / 0.6, 100 * share) for dose, share in ramp(40)]
)


def lungs(text, encoding="utf-8", **options):
    return plan_in(text_file(text, encoding=encoding), **options).structure("Lungs")


def with_table(table, plan=None, **options):
    structure = eclipse_structure("Lungs", 40, table=table, **options)
    return eclipse_header() + (plan or eclipse_plan()) + structure


def assert_is_the_ramp(structure):
    assert structure.curve.mean_gy == pytest.approx(20, abs=1e-3)
    assert structure.curve.percent_at(10.25) == pytest.approx(74.375, abs=1e-3)
    assert (structure.curve.volume_cc, structure.warning) == (3000, "")


def test_reads_the_plan_and_its_structures_but_not_the_name():
    plan = plan_in(eclipse("007"))
    assert (plan.patient_id, plan.name, plan.prescription_gy) == ("007", "A:1", 60)
    assert plan.names == ("Lungs", "Heart")
    assert_is_the_ramp(plan.structure("Lungs"))
    assert plan.structure("Heart").stated_mean_gy == 5
    assert "Secretname" not in repr(plan)


@pytest.mark.parametrize(
    ("titles", "row"),
    [
        (f"Dose [Gy] {PERCENT}", lambda d, v: (d, 100 * v)),
        (
            "Dose [cGy] Relative dose [%] Structure Volume [cm³]",
            lambda d, v: (100 * d, d / 0.6, 3000 * v),
        ),
    ],
)
def test_every_order_and_unit_of_columns(titles, row):
    assert_is_the_ramp(lungs(with_table(eclipse_table(titles, [row(*r) for r in ramp(40)]))))


@pytest.mark.parametrize(("unit", "per_gy"), [("Gy", 1), ("cGy", 100)])
def test_a_differential_export_is_a_density_at_bin_centres(unit, per_gy):
    rows = [(centre * per_gy, 75 / per_gy) for centre in np.arange(0.25, 40, 0.5)]
    table = eclipse_table(f"Dose [{unit}] dVolume / dDose [cm³ / {unit}]", rows)
    assert_is_the_ramp(lungs(eclipse_plan() + eclipse_structure("Lungs", 40, table=table)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_text(encoding):
    assert_is_the_ramp(lungs(eclipse_text().replace("\n", "\r\n"), encoding))


def test_exponents_and_decimal_commas():
    assert_is_the_ramp(lungs(eclipse_text().replace(" 98.75\n", " 9.875e+001\n")))
    commas = eclipse_text().replace(".", ",").replace("Cover,", "Cover.")
    assert_is_the_ramp(lungs(commas))


@pytest.mark.parametrize("key", ["Total dose [Gy]: 60.000", "Prescribed dose [cGy]: 6000.0"])
def test_percent_doses_use_the_prescription_under_either_key(key):
    text = with_table(RELATIVE_ONLY, eclipse_plan(prescription=key), mean="Mean Dose [%]: 33.3")
    assert_is_the_ramp(lungs(text))
    assert lungs(text).stated_mean_gy == pytest.approx(19.98)


def test_a_renamed_header_key_does_not_stop_absolute_doses():
    text = eclipse_text().replace("Prescribed dose", "Target dose").replace("Mean Dose", "Average")
    assert_is_the_ramp(lungs(text))


@pytest.mark.parametrize(
    "plan",
    [eclipse_plan(prescription="Prescribed dose [cGy]: not defined"), eclipse_plan(percent="80.0")],
)
def test_percent_doses_are_never_converted_by_a_guess(plan):
    text = with_table(RELATIVE_ONLY, plan)
    assert read_exports([text_file(text)]).needs_prescription
    assert_is_the_ramp(lungs(text, prescription_gy=60))


def test_two_plans_in_a_file_stay_apart():
    plans = eclipse_plan("A") + "Plan sum: Sum\nCourse: C1\nPrescribed dose [cGy]: not defined\n\n"
    curves = eclipse_structure("Lungs", 40, plan="A") + eclipse_structure("Lungs", 60, plan="Sum")
    found = read_exports([text_file(eclipse_header() + plans + curves)]).plans
    assert [(plan.name, plan.prescription_gy) for plan in found] == [("A", 60), ("Sum", None)]
    assert [plan.structure("Lungs").curve.mean_gy for plan in found] == pytest.approx([20, 30])


def test_a_robustness_variation_does_not_replace_the_nominal_curve():
    table = eclipse_table(f"Dose [Gy] {PERCENT}", [(d, 100 * v) for d, v in ramp(60)])
    shifted = f"Uncertainty plan: U1 X:+0.2cm\nCourse: C1\nStructure: Lungs\n\n{table}\n"
    text = eclipse_text(structures={"Lungs": 40}) + shifted + eclipse_structure("Heart", 10)
    assert plan_in(text_file(text)).names == ("Lungs", "Heart")
    assert_is_the_ramp(lungs(text))


def test_a_structure_may_be_named_like_a_column():
    plan = plan_in(eclipse(structures={"Dose 100[%]": 10, "Lungs": 40}))
    assert plan.names == ("Dose 100[%]", "Lungs")


def test_a_translated_export_points_to_dicom():
    spanish = eclipse_text().replace("Structure", "Estructura").replace("Dose", "Dosis")
    french = eclipse_text().replace(PERCENT, "Proportion totale [%]")
    for text in (spanish, french):
        with pytest.raises(InputError, match="DICOM-RT"):
            lungs(text)


def test_an_unreadable_structure_does_not_stop_the_others_or_vanish():
    broken = eclipse_structure("Lungs-GTV", 1, table=f"Dose [Gy] {PERCENT}\n  0  100\n")
    plan = plan_in(text_file(eclipse_text() + broken))
    assert_is_the_ramp(plan.structure("Lungs"))
    with pytest.raises(InputError, match="Lungs-GTV has a single row"):
        plan.structure(plan.names[-1])


def test_faults_are_named():
    assert "only 80.0% of Lungs" in lungs(with_table(None, cover=80)).fault
    assert "gives 12.00 Gy" in lungs(with_table(None, mean="Mean Dose [Gy]: 12")).fault
    cut = eclipse_table(f"Dose [Gy] {PERCENT}", [(d, 100 * v) for d, v in ramp(40)[:50]])
    assert "stops early" in lungs(with_table(cut)).fault


def test_the_last_row_is_kept_as_a_bin():
    table = eclipse_table(f"Dose [Gy] {PERCENT}", [(0, 100), (10, 100), (20, 50)])
    curve = lungs(with_table(table)).curve
    assert curve.mean_gy == pytest.approx(0.5 * 15 + 0.5 * 25)
    assert curve.percent_at(31) == 0
