import numpy as np
import pytest

from core.dose.plan import Region
from core.dose.reading import read_exports
from core.errors import InputError
from tests.dvh_files import box, embedded_dvh, plan_in, rtdose, rtplan, rtstruct, sloping_dose

STRUCTURES = rtstruct()
MEAN_GY = sloping_dose(20, 15, 5)

POSITIONS = {
    "head first supine": (1, 0, 0, 0, 1, 0),
    "head first prone": (-1, 0, 0, 0, -1, 0),
    "feet first supine": (-1, 0, 0, 0, 1, 0),
    "feet first prone": (1, 0, 0, 0, -1, 0),
    "on the left side": (0, -1, 0, 1, 0, 0),
    "feet first on the left side": (0, 1, 0, 1, 0, 0),
    "coronal planes": (1, 0, 0, 0, 0, -1),
}


def assert_measures(structure, volume_cc, mean_gy):
    assert structure.curve.volume_cc == pytest.approx(volume_cc, rel=0.01)
    assert structure.curve.mean_gy == pytest.approx(mean_gy, abs=0.04)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("position", POSITIONS)
def test_every_patient_position_gives_the_same_dvh(position, descending):
    dose = rtdose(orientation=POSITIONS[position], descending=descending)
    lungs = plan_in(dose, STRUCTURES).structure("Lungs")
    assert_measures(lungs, 24, MEAN_GY)
    assert lungs.curve.percent_at(MEAN_GY) == pytest.approx(50, abs=1)
    assert lungs.covered == 1


def test_a_file_without_a_preamble_and_with_absolute_planes():
    dose = rtdose(preamble=False, GridFrameOffsetVector=list(range(-48, 49, 8)))
    assert_measures(plan_in(dose, STRUCTURES).structure("Lungs"), 24, MEAN_GY)


def test_a_sphere_has_its_exact_volume_and_v20():
    turn = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    contours = [
        np.column_stack([r * np.cos(turn), r * np.sin(turn), 0 * turn + z])
        .round(3)
        .ravel()
        .tolist()
        for z in np.arange(-19.5, 20)
        if (r := np.sqrt(400 - z * z))
    ]
    plan = plan_in(rtdose(lambda x, y, z: 15 + x / 2), rtstruct({"Ball": contours}))
    assert_measures(plan.structure("Ball"), 4 / 3 * np.pi * 8, 15)
    assert plan.structure("Ball").curve.percent_at(20) == pytest.approx(100 * 5 / 32, abs=0.2)


def test_holes_pieces_unions_and_differences():
    left, right = box((10, 30), (0, 20), (0, 20)), box((-30, -10), (0, 20), (0, 20))
    rois = {
        "Hollow": left + box((15, 25), (5, 15), (0, 20)),
        "Pieces": box((10, 30), (0, 20), (-30, -20)) + box((10, 30), (0, 20), (20, 30)),
        "L": left,
        "R": right,
        "GTV": box((20, 40), (0, 20), (0, 20), slice_mm=4),
        "Marker": [[0, 0, 0]],
        "Empty": [],
    }
    plan = plan_in(rtdose(), rtstruct(rois))
    assert plan.names == ("Hollow", "Pieces", "L", "R", "GTV")
    assert_measures(plan.structure("Hollow"), 6, sloping_dose(20, 10, 10))
    assert_measures(plan.structure("Pieces"), 8, sloping_dose(20, 10, 0))
    assert_measures(plan.structure(Region(("L", "GTV"))), 12, sloping_dose(25, 10, 10))
    less_tumour = plan.structure(plan.region("L + R - GTV"))
    assert_measures(less_tumour, 12, sloping_dose((15 - 2 * 20) / 3, 10, 10))


def test_slices_of_two_thicknesses():
    contours = box((0, 20), (0, 20), (0, 20)) + box((0, 20), (0, 20), (21, 41), slice_mm=4)
    curve = plan_in(rtdose(), rtstruct({"Lungs": contours})).structure("Lungs").curve
    assert curve.volume_cc == pytest.approx(0.4 * 41, rel=0.01)


def test_a_small_dose_grid_does_not_shrink_the_organ():
    structures = rtstruct({"Lungs": box((0, 52), (0, 20), (0, 20))})
    lungs = plan_in(rtdose(lambda *_: 20, reach_mm=24), structures).structure("Lungs")
    assert lungs.covered == pytest.approx(0.5, abs=0.01)
    assert lungs.curve.volume_cc == pytest.approx(20.8, rel=0.01)
    assert lungs.curve.mean_gy == pytest.approx(10, abs=0.1)
    assert "count as 0 Gy" in lungs.fault


def beam(number, name=None):
    return rtdose(lambda *_: 10 * number, name=name or f"RD{number}.dcm", beam=number)


def test_beams_are_summed_unless_the_whole_dose_is_there_too():
    plan = plan_in(beam(1), beam(2), beam(2), STRUCTURES, rtplan(beams=(1, 2)))
    assert_measures(plan.structure("Lungs"), 24, 30)
    assert (plan.name, plan.fractions) == ("Chest", 30)
    assert_measures(plan_in(beam(1), beam(2), rtdose(), STRUCTURES).structure("Lungs"), 24, MEAN_GY)


def test_separate_plans_are_never_summed():
    other = rtdose(lambda *_: 15, name="RD9.dcm", plan="1.2.3.10", beam=2)
    plans = read_exports([beam(1), other, STRUCTURES]).plans
    means = [plan.structure("Lungs").curve.mean_gy for plan in plans]
    assert means == pytest.approx([10, 15], abs=0.01)


def test_a_dose_marked_fraction_is_not_multiplied():
    plan = plan_in(rtdose(DoseSummationType="FRACTION"), STRUCTURES, rtplan())
    assert_measures(plan.structure("Lungs"), 24, MEAN_GY)


def test_the_stated_mean_comes_from_the_embedded_curve():
    dvh = embedded_dvh(
        DVHType="CUMULATIVE", DVHDoseScaling=0.5, DVHData=[76, 24, 2, 24], DVHMeanDose=64
    )
    assert plan_in(rtdose(DVHSequence=[dvh]), STRUCTURES).structure("Lungs").stated_mean_gy == 38.5


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (lambda: [rtdose(DoseUnits="RELATIVE")], "physical dose in Gy"),
        (lambda: [rtdose(FrameOfReferenceUID="9.9")], "frame of reference"),
        (lambda: [rtdose(orientation=(0.8, 0.6, 0, -0.6, 0.8, 0))], "tilted"),
        (lambda: [rtdose(lambda *_: 2, DoseSummationType="FRACTION")], "one fraction"),
        (lambda: [rtdose(DoseSummationType="CONTROL_POINT")], "part of a plan"),
        (lambda: [rtdose(PixelData=b"1234")], "damaged"),
        (lambda: [beam(1), beam(1, "again.dcm")], "twice"),
        (lambda: [beam(1), rtplan(beams=(1, 2))], "beam 2 has no dose"),
    ],
)
def test_what_would_give_a_wrong_dvh_is_refused(files, cause):
    with pytest.raises(InputError, match=cause):
        plan_in(*files(), STRUCTURES).structure("Lungs")
