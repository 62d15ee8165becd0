"""Oncentra, PlanIQ, SlicerRT and plain CSV."""

import numpy as np
import pytest

from core.errors import InputError
from tests.dvh_files import (
    oncentra_text,
    plain_text,
    plan_in,
    planiq_text,
    ramp,
    slicer_text,
    text_file,
)


def only_curve(text, name="export.txt"):
    plan = plan_in(text_file(text, name))
    return plan.structure(plan.names[0]).curve


@pytest.mark.parametrize(
    ("text", "names", "volume_cc"),
    [
        (oncentra_text(), ("Lungs",), 29.925),
        (planiq_text(), ("LUNGS-ITV's", "HEART"), 2000),
        (slicer_text(), ("Lung (both)",), 1977.74),
        (plain_text(), ("Unnamed",), None),
    ],
    ids=["oncentra", "planiq", "slicer", "plain"],
)
def test_each_format_is_told_from_its_content(text, names, volume_cc):
    assert plan_in(text_file(text, "export.dvh")).names == names
    curve = only_curve(text)
    assert (curve.mean_gy, curve.percent_at(30)) == pytest.approx((20, 25), abs=0.07)
    assert curve.volume_cc == volume_cc


def test_oncentra_in_differential_mode_and_centigray():
    rows = [(100 * centre, 0.5) for centre in np.arange(0.25, 40, 0.5)]
    text = oncentra_text("Differential", "cGy", rows)
    assert (only_curve(text).mean_gy, only_curve(text).volume_cc) == pytest.approx((20, 40))
    assert plan_in(text_file(text)).patient_id == "Z1"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: "Exported DVH\n\n" + text.replace("\n", "\n\n"),
        lambda text: "\n".join(
            f'"{line.replace(",", chr(34) + "," + chr(34))}"' for line in text.splitlines()
        ),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()),
    ],
    ids=["semicolons", "tabs", "title", "quoted", "swapped"],
)
def test_a_csv_as_spreadsheets_save_it(change):
    assert only_curve(change(plain_text())).mean_gy == pytest.approx(20)


def test_a_wide_table_keeps_each_volume_with_its_own_doses_and_name():
    rows = [f"{100 * share},{dose},{100 * share},{dose / 4}" for dose, share in ramp(40)]
    titles = [",Lungs,,Heart", "Exported on Monday", ",".join(["Volume [%],Dose [Gy]"] * 2)]
    plan = plan_in(text_file("\n".join(titles + rows)))
    means = {name: plan.structure(name).curve.mean_gy for name in plan.names}
    assert means == pytest.approx({"Lungs": 20, "Heart": 5})


def test_one_dose_column_can_serve_several_structures():
    rows = [f"{dose},{100 * share},{max(0, 100 - 10 * dose)}" for dose, share in ramp(40)]
    plan = plan_in(text_file("\n".join(["Dose (Gy),Lungs (%),Heart (%)", *rows])))
    means = {name: plan.structure(name).curve.mean_gy for name in plan.names}
    assert means == pytest.approx({"Lungs": 20, "Heart": 5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dose,Volume\n0,100\n10,0", "DICOM-RT"),
        ("Dose [%],Volume [%]\n0,100\n100,0", "what 100% is"),
        ("Dose [Gy],Volume [%]\n0,1\n10,0.5\n20,0", "starts at 1%"),
        ("Dose [Gy],Volume [%]\n0,10\n10,60\n20,30", "rises with dose"),
        ("Dose [Gy],Volume [%]\n1,60\n3,30\n5,10", "cumulative"),
        ("Dose [Gy],Volume [%]\n0,100\n3000,50\n6000,0", "Check their unit"),
        ("Dose [Gy],Volume [cc]\n20,100\n30,50\n40,0", "does not start at 0"),
        ("Dose [Gy],Volume [%]\n0,100\n0,5,99,5\n1,0", "more cells"),
        ("Dose [Gy],Volume [%]\n0,100\n1,nan\n2,0", "impossible"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        only_curve(text)


def test_one_organ_files_with_the_same_name_make_one_plan():
    files = [text_file(plain_text(40), "P1_Lungs.csv"), text_file(plain_text(10), "P1 heart.csv")]
    plan = plan_in(*files)
    assert (plan.names, plan.shared_name) == (("Lungs", "heart"), "P1")
    assert plan.structure("heart").curve.mean_gy == pytest.approx(5)
