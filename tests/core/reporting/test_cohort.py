import numpy as np

from core.reporting.cohort import flow_table, table_one_section
from tests.samples import lung_cohort, lung_table


def rows_of(table):
    return {row[0].strip(): list(row[1:]) for row in table.frame.itertuples(index=False)}


def test_table_one_is_by_site_with_medians_counts_and_unknowns():
    table = table_one_section(lung_cohort().cohort).blocks[0]
    patients = lung_table()
    south = patients[patients.site == "South"]
    lower, median, upper = south.age.quantile([0.25, 0.5, 0.75])
    men = (south.sex == "male").sum()

    rows = rows_of(table)

    assert list(table.frame)[1:] == ["All (n = 150)", "North (n = 113)", "South (n = 37)", "p"]
    assert rows["Age (years)"][2] == f"{median:.1f} ({lower:.1f} to {upper:.1f})"
    assert rows["Male"][2] == f"{men} ({men / 37:.1%})"
    assert rows["Unknown"][0] == str(patients.bmi.isna().sum())
    assert "Wilcoxon" in table.caption


def test_a_group_of_one_does_not_show_that_patients_values():
    alone = np.arange(150) == 0
    table = table_one_section(lung_cohort().cohort, {"Rest": ~alone, "One": alone}).blocks[0]
    assert set(table.frame["One (n = 1)"]) == {""}
    assert "fewer than 5" in table.caption


def test_the_flow_adds_up_for_each_outcome():
    built = lung_cohort()
    steps = rows_of(flow_table(built.report, list(built.cohort.outcomes.values())))
    counts = {step: np.array(cells, int) for step, cells in steps.items()}
    excluded = sum(n for step, n in counts.items() if step.startswith("Excluded"))
    assert (counts["Analysed"] + excluded).tolist() == [150] * 3
    assert rows_of(flow_table(built.report, [])) == {
        "Rows in the file": ["150"],
        "Patients": ["150"],
    }
