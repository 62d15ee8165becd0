import pytest

from core.cohorts.dose.variables import dose_variable
from core.cohorts.variable import Variable
from core.dose.metric import DoseMetric
from core.errors import InputError
from core.training.network.variables import searched, sign


def names_searched(organs, wanted):
    metrics = [DoseMetric(organ, kind, 20) for organ in organs for kind in ("v", "mean")]
    variables = (Variable("age", "Age", "number"), *map(dose_variable, metrics))
    return " ".join(
        v.name for v, on in zip(variables, searched(variables, wanted), strict=True) if on
    )


@pytest.mark.parametrize(
    ("organs", "wanted", "names"),
    [
        (["lung", "heart", "cord"], None, "age lung_V20 lung_mean_gy heart_mean_gy"),
        (["lung", "heart"], "Heart", "age heart_V20 heart_mean_gy"),
        (["sella", "thyroid"], "thyroid", "age thyroid_V20 thyroid_mean_gy"),
        (["sella", "thyroid"], None, "age sella_V20 sella_mean_gy thyroid_V20 thyroid_mean_gy"),
        ([], None, "age"),
    ],
)
def test_whose_dose_variables_are_searched(organs, wanted, names):
    assert names_searched(organs, wanted) == names


def test_an_unknown_organ_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r'"liver".*heart, lung'):
        names_searched(["lung", "heart"], "liver")


def test_signs_follow_the_paper():
    meanings = ["organ_dose", "dose", "bed", "age", "stage", "fev1", "dlco", "bmi", None]
    signs = [sign(Variable("x", "x", "number", meaning)) for meaning in meanings]
    assert signs == [1, 1, 1, 1, 1, -1, -1, 0, 0]
    assert sign(Variable("x", "x", "category", "stage")) == 0
