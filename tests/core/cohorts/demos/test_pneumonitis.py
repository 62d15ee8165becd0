import numpy as np

from core import archive
from core.cohorts.demos.pneumonitis import dose_demo
from core.training.development import develop
from core.training.network.study import Study
from core.training.settings import Settings


def test_it_has_the_papers_patients_events_and_variables():
    cohort = dose_demo().cohort
    development = develop(cohort, Settings("chen"))
    study = Study.of(development.task(development.outcomes[0]))
    is_dose = study.training_set(np.arange(235)).is_dose

    assert (len(cohort), study.label.sum(), cohort.simulated) == (235, 34, True)
    assert (is_dose.sum(), (~is_dose).sum()) == (66, 27)
    assert 0.1 < np.isnan(cohort.column("FEV1")).mean() < 0.3


def test_its_curves_are_whole_and_the_same_each_time():
    built = dose_demo()
    assert set(built.cohort.curves) == {"lung", "heart"}
    for curves in built.cohort.curves.values():
        assert (curves.volume[:, [0, -1]] == [1, 0]).all()
        assert (np.diff(curves.volume) <= 0).all()
    assert not built.report.problems
    assert archive.dump(built.cohort) == archive.dump(dose_demo().cohort)
