import csv
import io
import stat

import numpy as np
import pandas as pd
import pytest

from core.models.cohort_values import model_inputs
from core.models.scoring import predict
from tests import samples


@pytest.fixture
def score(radrisk, tmp_path):
    def call(model, table, *options):
        table.to_csv(tmp_path / "new.csv", index=False)
        return radrisk("score", model, tmp_path / "new.csv", *options)

    return call


def rows(done):
    assert done.code == 0, done.err
    return list(csv.DictReader(io.StringIO(done.out)))


def fitted_risks(result):
    values = model_inputs(result.model, samples.lung_cohort().cohort, []).values
    return predict(result.model, values)


def test_each_row_gets_the_fitted_models_risk_in_order(score, run):
    table = samples.lung_table()[["bmi", "gtv", "t_stage", "sex", "age", "id"]]
    scored = rows(score(run.model, table))
    risks = fitted_risks(samples.trained())["recurrence"]
    threshold = samples.trained().model.lead.threshold
    assert list(scored[0]) == ["id", "risk", "group", "note", "model"]
    assert [row["id"] for row in scored] == list(table["id"])
    np.testing.assert_allclose([float(row["risk"]) for row in scored], risks, atol=1e-9)
    assert [row["group"] for row in scored] == ["high" if r >= threshold else "low" for r in risks]
    assert rows(score(run.model, table[7:8])) == scored[7:8]


def test_nobody_is_lost_and_text_stays_text(score, run):
    table = samples.lung_table(4).assign(id=["007", "=1+1", "007", ""])
    table.loc[2, ["age", "gtv", "bmi"]] = np.nan
    done = score(run.model, table)
    scored = rows(done)
    assert [row["id"] for row in scored] == ["007", "'=1+1", "007", ""]
    assert (scored[2]["risk"], scored[2]["group"]) == ("", "")
    assert "Not scored" in scored[2]["note"]
    assert "4 in" in done.err and "1 not scored" in done.err


def test_a_row_that_is_passed_over_is_named(score, run):
    table = samples.lung_table(3).astype(str)
    table.loc[3] = ["Total" if name == "id" else "" for name in table]
    done = score(run.model, table)
    assert len(rows(done)) == 3
    assert "row 5 of new.csv" in done.err


def test_the_other_outcomes_have_columns_and_any_can_lead(score):
    result = samples.trained(family=True)
    model, risks = samples.store_run(result).model, fitted_risks(result)
    first = rows(score(model, samples.lung_table()))[0]
    assert float(first["risk"]) == pytest.approx(risks["recurrence"][0])
    assert float(first["risk_death"]) == pytest.approx(risks["death"][0])
    by_death = rows(score(model, samples.lung_table(), "--outcome", "death"))[0]
    assert (by_death["risk"], by_death["group"]) == (first["risk_death"], first["group_death"])
    assert by_death["risk_recurrence"] == first["risk"]
    assert "Choose one of: recurrence" in score(model, samples.lung_table(), "--outcome", "x").err


def test_a_retired_model_is_used_only_on_request_and_says_so(score, radrisk, run):
    radrisk("model", "retire", run.model)
    refused = score(run.model, samples.lung_table(5))
    assert (refused.code, refused.out) == (1, "")
    assert "--retired" in refused.err
    scored = rows(score(run.model, samples.lung_table(5), "--retired"))
    assert [row["note"][:13] for row in scored] == ["Retired model"] * 5


def test_a_simulated_model_says_so_on_every_row(score):
    model = samples.store_run(samples.trained(), simulated=True).model
    assert all("Simulated" in row["note"] for row in rows(score(model, samples.lung_table(20))))


def test_out_writes_a_private_file_and_never_over_the_input(score, run, tmp_path):
    table = samples.lung_table(3).assign(id=["001", "002", "003"])
    printed = score(run.model, table).out
    assert score(run.model, table, "--out", tmp_path / "out.csv").out == ""
    assert (tmp_path / "out.csv").read_text() == printed
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600
    score(run.model, table, "--out", tmp_path / "out.xlsx")
    assert list(pd.read_excel(tmp_path / "out.xlsx", dtype=object)["id"]) == ["001", "002", "003"]
    assert "would overwrite" in score(run.model, table, "--out", tmp_path / "new.csv").err


def test_a_stored_cohort_scores_as_its_file_does(score, radrisk, run):
    stored = rows(radrisk("score", run.model, "--cohort", "lung"))
    assert stored == rows(score(run.model, samples.lung_table()))
