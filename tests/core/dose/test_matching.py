import pytest

from core.dose.aliases import candidates, learn
from core.dose.matching import Decision, curves_by_organ, match_plans
from core.dose.patients import Owner, PatientFinder
from core.dose.plan import Region
from core.errors import InputError
from tests.dvh_files import eclipse, eclipse_plan, eclipse_structure, plan_in, text_file

FINDER = PatientFinder(["P1", "P10", "007", "NCK_002", "2", "14"])


def plan_with(*names, patient="P1"):
    return plan_in(eclipse(patient, dict.fromkeys(names, 4)))


@pytest.mark.parametrize(
    ("file", "header_id", "patient"),
    [
        ("export.txt", "p1", "P1"),
        ("dvh_P10_final.txt", "", "P10"),
        ("dvh_P10_final.txt", "9981234", "P10"),
        ("nck-002/RD.1.2.840.14.dcm", "", "NCK_002"),
        ("007 2018-02-14 plan 2.txt", "", "007"),
        ("14.txt", "9981234", "14"),
        ("P100.txt", "", None),
    ],
)
def test_the_patient_comes_from_the_header_or_the_name(file, header_id, patient):
    assert FINDER.owner(file, header_id) == Owner(patient)


@pytest.mark.parametrize(
    ("file", "header_id"),
    [("P10.txt", "P1"), ("P1_P10.txt", ""), ("export.txt", "7"), ("export_2.txt", "9981234")],
)
def test_a_patient_is_never_guessed(file, header_id):
    assert FINDER.owner(file, header_id).doubt


@pytest.mark.parametrize(
    ("names", "lung"),
    [
        (["lung", "Lung PRV"], ["lung"]),
        (["Lung B", "Lung L", "Lung R"], ["Lung B"]),
        (["LUNGS-ITV's"], ["LUNGS-ITV's"]),
        (["RLung", "Lt Lung"], ["Lt Lung + RLung"]),
        (["Lung_L", "Lung+GTV"], []),
        (["Lungs", "Lungs-GTV"], ["Lungs", "Lungs-GTV"]),
    ],
)
def test_the_usual_names_for_the_lungs(names, lung):
    assert list(map(str, candidates(plan_with(*names), "lung", ()))) == lung


def test_a_choice_settles_the_same_doubt_but_not_a_new_one():
    both = plan_with("Lungs", "Lungs-GTV")
    aliases = learn((), "lung", Region(("Lungs-GTV",)), both)
    assert candidates(plan_with("LUNGS", "lungs - gtv"), "lung", aliases) == [
        Region(("lungs - gtv",))
    ]
    assert candidates(plan_with("Lungs"), "lung", aliases) == [Region(("Lungs",))]
    assert len(candidates(plan_with("Lungs-GTV", "Lungs-PTV"), "lung", aliases)) == 2
    overruled = learn(aliases, "lung", Region(("Lungs",)), both)
    assert candidates(both, "lung", overruled) == [Region(("Lungs",))]


def test_left_and_right_are_joined_by_volume_and_nothing_is_subtracted():
    sides = eclipse_structure("Lung L", 40, cc=1000) + eclipse_structure("Lung R", 8, cc=3000)
    plan = plan_in(text_file(eclipse_plan() + sides, "P1.txt"))
    lungs = match_plans([plan], ["P1"], ["lung"])[0].organs["lung"].usable
    assert (lungs.curve.mean_gy, lungs.stated_mean_gy) == pytest.approx((8, 8))
    assert (lungs.curve.volume_cc, lungs.curve.percent_at(20)) == pytest.approx((4000, 12.5))
    with pytest.raises(InputError, match="overlap is unknown"):
        plan.structure(Region(("Lung L",), ("Lung R",)))


def test_two_plans_for_a_patient_wait_for_a_decision():
    plans = [plan_with("Lungs"), plan_with("Lungs"), plan_with("Cord", patient="P2")]
    matches = match_plans(plans, ["P1", "P2"], ["lung"])
    assert [match.state for match in matches] == ["doubtful", "doubtful", "unmatched"]
    assert [match.patient for match in matches] == [None, None, "P2"]
    decided = match_plans(plans, ["P1", "P2"], ["lung"], decisions={0: Decision()})
    assert [match.state for match in decided] == ["left out", "matched", "unmatched"]


def test_a_faulty_curve_is_used_only_on_request():
    plans = [plan_in(text_file(eclipse_structure("Lungs", 40, cover=90), "P1.txt"))]
    assert curves_by_organ(match_plans(plans, ["P1"], ["lung"])) == {}
    accepted = match_plans(plans, ["P1"], ["lung"], (), {0: Decision("P1", despite_faults=True)})
    assert curves_by_organ(accepted)["lung"].curve(0).mean_gy == pytest.approx(20)
