from core.workflows.audit import record_alone
from tests.people import CLINICIAN, MODELLER


def test_the_log_is_listed_newest_first_and_can_be_filtered(open_page):
    record_alone(MODELLER, "exported model", "lung@1")
    record_alone(CLINICIAN, "exported worklist", "weekly")
    app = open_page("audit")
    assert app.dataframe[0].value["Subject"].tolist() == ["weekly", "lung@1"]
    app.selectbox(key="audit-who").select("modeller").run()
    assert app.dataframe[0].value["Subject"].tolist() == ["lung@1"]
