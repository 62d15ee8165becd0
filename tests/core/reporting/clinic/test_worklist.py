from core.cohorts.variable import Variable
from core.reporting.clinic.worklist import score_remarks


def test_listed_inputs_get_their_labels_and_a_faulty_cell_keeps_its_column():
    labels = {"age": "Age", "age, rt": "Age at RT", "fev1 (l)": r"FEV\1"}
    inputs = [Variable(name, label, "number") for name, label in labels.items()]
    note = "age 'old': unread. Unknown: age, rt, fev1 (l). Outside the range: age and 2 more"
    assert score_remarks(note, inputs) == (
        r"age 'old': unread. Unknown: Age at RT, FEV\1. Outside the range: Age and 2 more"
    )
