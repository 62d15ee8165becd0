from functools import cache

import numpy as np
import pytest

from core.cohorts.demos.starters import demo_cohorts
from core.cohorts.outcome import EVENT

demos = cache(demo_cohorts)


def test_the_simulated_cohort_is_shaped_like_the_papers_table_one():
    built = demos()["demo-nsclc"]
    cohort = built.cohort
    assert (len(cohort), len(cohort.site_names), cohort.simulated) == (722, 3, True)
    assert len(cohort.predictors) == len(cohort.variables)
    assert not built.report.problems
    medians = {
        "age": 74,
        "bmi": 25.1,
        "fev1_pct": 76,
        "tumour_size_mm": 33,
        "bed": 76.8,
        "planning_days": 18,
    }
    assert {name: np.nanmedian(cohort.column(name)) for name in medians} == pytest.approx(
        medians, rel=0.07
    )
    rates = {name: np.nanmean(outcome.follow_up.label) for name, outcome in cohort.outcomes.items()}
    assert rates == pytest.approx({"recurrence": 0.41, "rfs": 0.52, "death": 0.36}, abs=0.04)
    flow = built.report.flow(cohort.outcomes["recurrence"])
    assert flow.competing > 60
    assert flow.excluded["Follow-up too short"] > 20
    assert np.corrcoef(cohort.column("t_stage"), cohort.column("ptv_cc"))[0, 1] > 0.5


def test_the_ncctg_cohort_has_its_published_counts():
    cohort = demos()["ncctg-lung"].cohort
    deaths = (cohort.outcomes["death"].follow_up.status == EVENT).sum()
    women = list(map(cohort.find("sex").show, cohort.column("sex"))).count("Female")
    assert (len(cohort), deaths, women, cohort.simulated) == (228, 165, 90, False)
