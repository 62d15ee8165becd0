import io

import pandas as pd

from core.workflows.cohorts import store_cohort
from tests.people import OWNER
from tests.samples import lung_cohort


def test_a_filter_survives_a_change_of_page_and_reaches_the_download(tab):
    store_cohort(OWNER, "explored", lung_cohort())
    tab.open("cohorts?cohort=explored@1")
    for label, option in [("Filter by", "Site"), ("Site", "South")]:
        tab.select(label, option)
        tab.page.keyboard.press("Escape")
    tab.menu("Home")
    tab.menu("Cohorts")
    tab.sees("37 of 150 patients")

    tab.open_tab("Table 1")

    assert pd.read_excel(io.BytesIO(tab.download("Download all"))).columns[1] == "All (n = 37)"
