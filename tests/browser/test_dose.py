from core.cohorts.build import build_cohort
from core.cohorts.tables.table import Table
from core.workflows.cohorts import store_cohort
from tests.dvh_files import eclipse, rtdose, rtstruct, write_all, zipped
from tests.people import OWNER


def test_dvhs_are_added_to_a_cohort_and_a_plan_is_checked(tab, tmp_path):
    rows = [[f"DVH{i}", str(50 + i % 5), str(i % 2)] for i in range(12)]
    table = Table.from_rows(["id", "age", "pneumonitis"], rows)
    store_cohort(OWNER, "with-dvhs", build_cohort([table]))
    plans = zipped(*(eclipse(f"DVH{i}", {"Lungs": 20 + i}) for i in range(12)))
    write_all(tmp_path, plans, rtdose(), rtstruct())

    tab.open("dose?cohort=with-dvhs")
    tab.upload(tmp_path / "plans.zip")
    tab.click("Add 12 DVHs")
    tab.sees("12 of 12 patients have a lung DVH")
    tab.sees("With pneumonitis (6)")

    tab.menu("Plan check")
    tab.upload(tmp_path / "RD.dcm", tmp_path / "RS.dcm")
    tab.sees("Mean lung dose 38.5 Gy")
    tab.sees("73 in 100")
