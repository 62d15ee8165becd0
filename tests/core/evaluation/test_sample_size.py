import pytest

from core.evaluation.sample_size import sample_size


def test_rileys_example():
    size = sample_size(24, 1000, 174, r_squared=0.288)
    assert (size.for_shrinkage, size.for_optimism, size.for_average_risk) == (623, 662, 221)
    assert (size.needed, size.enough) == (662, True)


def test_the_supported_parameters_are_the_most_that_the_patients_are_enough_for():
    most = sample_size(30, 2000, 600).supported_parameters
    assert sample_size(most, 2000, 600).enough
    assert not sample_size(most + 1, 2000, 600).enough


@pytest.mark.parametrize(("patients", "events"), [(100, 0), (100, 100), (0, 0)])
def test_a_cohort_of_one_class_is_never_enough(patients, events):
    assert not sample_size(10, patients, events).enough
