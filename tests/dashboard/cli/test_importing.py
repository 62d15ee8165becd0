import json

import pytest

from core.workflows.cohorts import list_cohorts
from tests.core.cohorts.files import DAYS, DIED, N, as_csv, by_outcome, spread, with_ids
from tests.people import OWNER


@pytest.fixture
def file(tmp_path):
    columns = {"age": ["=1+1", *spread(40, 90)[1:]], "status": by_outcome(2, 1), "days": DAYS}
    path = tmp_path / "patients.csv"
    path.write_text(as_csv(with_ids(columns)))
    return path


def test_an_unclear_outcome_is_stored_for_browsing_and_completed_from_the_saved_spec(radrisk, file):
    spec = file.with_name("spec.toml")
    first = radrisk("import", file, "--name", "lung", "--save-spec", spec)
    assert first.code == 0
    assert 'id = "id"' in first.out
    assert f"Imported lung@1: {N} patients, 1 predictor." in first.out
    assert "Before training: 'status' holds" in first.err

    spec.write_text(
        spec.read_text().replace('event = "status"', 'event = "status"\nevent_values = 2')
    )
    second = json.loads(radrisk("import", file, "--name", "lung", "--spec", spec, "--json").out)
    assert (second["cohort"], second["version"], second["patients"]) == ("lung", 2, N)
    assert second["predictors"] == ["age"]
    assert second["outcomes"]["event"]["events"] == (DIED & (DAYS <= 730)).sum()


def test_problems_are_written_by_cell_as_text(radrisk, file):
    listed = file.with_name("problems.csv")
    radrisk("import", file, "--name", "lung", "--problems", listed)
    row = listed.read_text("utf-8-sig").splitlines()[1]
    assert row == "patients.csv,2,age,'=1+1,Not a number,Treated as unknown"


@pytest.mark.parametrize(
    ("spec", "message"), [('id = "nhs"', "no column 'nhs'"), ("id == 1", "not valid TOML")]
)
def test_a_refusal_stores_nothing(radrisk, file, spec, message):
    path = file.with_name("spec.toml")
    path.write_text(spec)
    refused = radrisk("import", file, "--name", "lung", "--spec", path, "--json")
    assert (refused.code != 0, refused.out) == (True, "")
    assert message in refused.err
    assert list_cohorts(OWNER) == []
