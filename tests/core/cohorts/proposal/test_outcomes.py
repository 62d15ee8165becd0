from datetime import timedelta

import numpy as np
import pytest

from core.cohorts.outcome import EVENT
from core.errors import InputError
from tests.core.cohorts.files import (
    DAYS,
    DIED,
    START,
    N,
    build,
    by_outcome,
    drawn,
    spread,
    with_ids,
)

RECURRED = DIED & (np.arange(N) % 3 > 0)


def dates(form, days, only=True):
    pairs = zip(START, np.broadcast_to(days, N), np.broadcast_to(only, N), strict=True)
    return [
        (start + timedelta(int(gap))).strftime(form) if kept else "" for start, gap, kept in pairs
    ]


@pytest.mark.parametrize(
    ("form", "names"),
    [
        (
            "%d/%m/%Y",
            "Hospital No|Trust|DOB|Planning CT|RT Start Date|"
            "RT End Date|Date of relapse|Date of death|Last seen",
        ),
        (
            "%m/%d/%y",
            "MRN|Facility|BirthDate|Sim date|XRT_START_DT|"
            "XRT_END_DT|Progression date|DOD|Last contact date",
        ),
        (
            "%d-%m-%Y",
            "Patiëntnummer|Ziekenhuis|Geboortedatum|Datum planningsCT|Startdatum RT|"
            "Einddatum RT|Datum recidief|Overlijdensdatum|Laatste contact",
        ),
        (
            "%d.%m.%Y",
            "Pat-Nr.|Klinik|Geb.-Datum|Planungs-CT|Bestrahlungsbeginn|"
            "Bestrahlungsende|Rezidivdatum|Sterbedatum|Letzte Nachsorge",
        ),
        (
            "%d-%b-%y",
            "record_id|centre|date_of_birth|ct_sim|first_fraction|"
            "last_fraction|local_failure_dt|death_dt|lastfu",
        ),
    ],
)
def test_a_centres_dates_become_three_outcomes(form, names):
    values = [
        [f"{i:05d}" for i in range(N)],
        drawn("North", "South"),
        dates(form, -25_600),
        dates(form, -14),
        dates(form, 0),
        dates(form, 28),
        dates(form, DAYS // 2, RECURRED),
        dates(form, DAYS, DIED),
        dates(form, DAYS),
    ]
    built = build(dict(zip(names.split("|"), values, strict=True)))
    cohort = built.cohort
    assert (built.ids[1], cohort.site_names) == ("00001", ("North", "South"))
    assert [v.name for v in cohort.variables] == ["age", "planning_days", "treatment_days"]
    assert np.unique(cohort.values, axis=0).tolist() == [[70, 14, 28]]
    assert list(cohort.outcomes) == ["recurrence", "rfs", "death"]
    for name, happened in [("recurrence", RECURRED), ("rfs", DIED), ("death", DIED)]:
        follow_up = cohort.outcomes[name].follow_up
        assert np.array_equal(follow_up.status == EVENT, happened)
        assert np.array_equal(
            follow_up.days, DAYS if name == "death" else np.where(RECURRED, DAYS // 2, DAYS)
        )


@pytest.mark.parametrize(
    ("event", "labels", "time", "days_in_unit", "kind"),
    [
        ("OS_STATUS", ("1:DECEASED", "0:LIVING"), "OS_MONTHS", 30.4375, "death"),
        ("Status", ("Dead of disease", "Alive with disease"), "Follow-up (years)", 365.25, "death"),
        ("Vital status", ("Deceased", "Alive"), "Survival (d)", 1, "death"),
        ("Alive", ("N", "Y"), "FU weeks", 7, "death"),
        ("alive", (0, 1), "time", 1, "death"),
        ("Overleden", ("ja", "nee"), "Overleving (maanden)", 30.4375, "death"),
        ("verstorben", ("ja", "nein"), "Überlebenszeit Tage", 1, "death"),
        ("death", ("TRUE", "FALSE"), "dtime", 365.25, "death"),
        ("death", ("x", ""), "OS", 30.4375, "death"),
        ("Relapse", ("Yes", "No"), "Time to relapse (months)", 30.4375, "recurrence"),
        ("Local control", ("No", "Yes"), "LC time (days)", 1, "recurrence"),
        ("pfs_event", (1, 0), "pfs_days", 1, "rfs"),
        ("Disease free", ("no", "yes"), "DFS days", 1, "rfs"),
        ("Status (1=alive, 2=dead)", (2, 1), "days", 1, "death"),
        ("OS status (0: dead; 1: alive)", (0, 1), "OS days", 1, "death"),
        ("Censored", ("no", "yes"), "days", 1, "other"),
        ("event", ("1.0", "0.0"), "time_to_event_days", 1, "other"),
    ],
)
def test_a_time_and_a_flag_are_paired(event, labels, time, days_in_unit, kind):
    columns = {
        event: by_outcome(*labels),
        time: DAYS / days_in_unit,
        "treatment_days": spread(5, 50, 0),
    }
    cohort = build(with_ids(columns)).cohort
    (outcome,) = cohort.outcomes.values()
    assert outcome.endpoint.kind == kind
    assert np.array_equal(outcome.follow_up.status == EVENT, DIED)
    assert outcome.follow_up.days == pytest.approx(DAYS)
    assert [v.name for v in cohort.predictors] == ["treatment_days"]


@pytest.mark.parametrize(
    ("columns", "asked"),
    [
        ({"status": by_outcome(2, 1), "days": DAYS}, "event_values"),
        ({"status": drawn(0, 1, 2), "days": DAYS}, "event_values"),
        ({"status": by_outcome("A1", "B2"), "days": DAYS}, "event_values"),
        ({"cens": by_outcome(1, 0), "days": DAYS}, "event_values"),
        ({"Vital status": by_outcome(0, 1), "days": DAYS}, "event_values"),
        ({"2-year survival": by_outcome(0, 1)}, "event_values"),
        ({"dead": by_outcome(1, 0), "time": np.round(DAYS / 30.4, 1)}, "unit"),
        ({"dead": by_outcome(1, 0), "OS": np.round(DAYS / 365, 2)}, "unit"),
        ({"marker": by_outcome(1, 0)}, "No outcome"),
    ],
)
def test_what_cannot_be_told_is_asked(columns, asked):
    built = build(with_ids({**columns, "age": spread(40, 90)}))
    assert not built.cohort.outcomes
    assert asked in " ".join(built.report.questions)
    assert len(built.cohort) == N


def test_a_spec_must_say_which_code_is_the_event():
    columns = with_ids({"status": by_outcome(2, 1), "days": DAYS})
    spec = '[outcomes.death]\nevent = "status"\ntime = "days"\n'
    with pytest.raises(InputError, match="event_values"):
        build(columns, spec)
    status = build(columns, spec + "event_values = 2").cohort.outcomes["death"].follow_up.status
    assert np.array_equal(status == EVENT, DIED)


@pytest.mark.parametrize("name", ["Pneumonitis", "RP grade", "pneumonitis_ctcae"])
def test_a_grade_is_cut_at_two(name):
    built = build(with_ids({name: drawn("None", "1", "G2", "Grade 3"), "FU months": DAYS / 30}))
    outcome = built.cohort.outcomes["pneumonitis"]
    assert outcome.follow_up.label.tolist() == drawn(0, 0, 1, 1)
    assert outcome.endpoint.horizon_days is None


def test_an_outcome_at_a_fixed_time_is_a_plain_yes_or_no():
    outcome = build(with_ids({"Dead at 2 years": by_outcome("yes", "no")})).cohort.outcomes["death"]
    assert np.array_equal(outcome.follow_up.label, DIED)


def test_a_time_kept_only_for_events_is_completed_from_follow_up():
    columns = {
        "Recurrence": RECURRED.astype(int),
        "Days to recurrence": np.where(RECURRED, (DAYS // 2).astype(str), "N/A"),
        "Death": DIED.astype(int),
        "Follow-up days": DAYS,
    }
    follow_up = build(with_ids(columns)).cohort.outcomes["recurrence"].follow_up
    assert np.array_equal(follow_up.days, np.where(RECURRED, DAYS // 2, DAYS))


def test_recurrence_does_not_borrow_the_time_of_death():
    built = build(
        with_ids({"Recurrence": RECURRED.astype(int), "Death": DIED.astype(int), "FU days": DAYS})
    )
    assert (list(built.cohort.outcomes), list(built.drafts)) == (["death"], ["recurrence"])
    assert not built.cohort.predictors


def test_a_tumour_site_is_not_a_hospital():
    built = build(with_ids({"Site": drawn("Larynx", "Oropharynx"), "set": drawn("train", "test")}))
    assert built.spec.site == "set"
    assert [v.name for v in built.cohort.predictors] == ["Site"]


def test_a_cancer_registrys_two_kinds_of_death():
    columns = {
        "Survival months": DAYS // 30,
        "Survival months flag": drawn("Complete dates", "Incomplete dates"),
        "Vital status recode": by_outcome("Dead", "Alive"),
        "Cause-specific death": np.where(RECURRED, "Dead (cancer)", "Alive or dead of other cause"),
    }
    outcomes = build(with_ids(columns)).cohort.outcomes.values()
    events = [(outcome.follow_up.status == EVENT).tolist() for outcome in outcomes]
    assert events == [DIED.tolist(), RECURRED.tolist()]


def test_dates_show_which_code_is_death_so_an_undated_death_is_not_taken_as_alive():
    undated = DIED.argmax()
    columns = {
        "rt_start": dates("%Y-%m-%d", 0),
        "vital_status": by_outcome(1, 2),
        "death_dt": dates("%Y-%m-%d", DAYS, DIED & (np.arange(N) != undated)),
        "last_fu": dates("%Y-%m-%d", DAYS),
    }
    built = build(with_ids(columns))
    death = built.cohort.outcomes["death"]
    assert built.report.flow(death).excluded["Event with no date"] == 1
    assert (death.follow_up.status == EVENT).sum() == DIED.sum() - 1


@pytest.mark.parametrize("died", [DIED, np.arange(N) % 8 > 0])
def test_the_living_keep_their_follow_up_from_its_own_column(died):
    columns = {
        "vital_status": np.where(died, "Dead", "Alive"),
        "days_to_death": np.where(died, DAYS.astype(str), "'--"),
        "days_to_last_follow_up": np.where(died, "[Not Available]", DAYS.astype(str)),
    }
    assert build(with_ids(columns)).cohort.outcomes["death"].follow_up.days.tolist() == list(DAYS)
