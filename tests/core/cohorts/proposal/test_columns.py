import numpy as np
import pytest

from core.errors import InputError
from tests.core.cohorts.files import (
    N,
    build,
    drawn,
    problems,
    shown,
    spread,
    variable,
    with_outcome,
)


@pytest.mark.parametrize(
    ("names", "values", "kind", "meaning"),
    [
        (
            ["Age at RT", "AGE_DX", "Leeftijd", "Alter", "ageAtDiagnosis"],
            spread(40, 90),
            "number",
            "age",
        ),
        (["Gender", "Geslacht", "Geschlecht", "Sex (1=M, 2=F)"], drawn(1, 2), "category", "sex"),
        (
            ["cT", "T", "T-Stadium", "clin_T", "TStage", "TNM8 T", "T_cat"],
            drawn("T1a", "cT2", "3"),
            "ordinal",
            "t_stage",
        ),
        (["cN", "N", "N stage", "Nodal stage", "pN"], drawn(0, 1, 2, 3), "ordinal", "n_stage"),
        (["cM", "M-stadium"], drawn("M0", "M1a", "MX"), "ordinal", "m_stage"),
        (
            ["AJCC", "Stadium", "Stage group", "UICC-Stadium", "cStage", "TNM"],
            drawn("Stage IIIa", "IB", "2b"),
            "ordinal",
            "stage",
        ),
        (
            ["WHO", "PS", "ECOG", "WHO-PS", "Zubrod", "PerformanceStatus", "whops"],
            drawn(0, 1, "ECOG 2"),
            "ordinal",
            "performance_status",
        ),
        (
            ["KPS", "Karnofsky-Index", "Performance status"],
            drawn(70, 80, 90, 100),
            "number",
            "karnofsky",
        ),
        (
            ["Smoker", "Roken", "Raucherstatus", "Smoking history"],
            drawn("never", "ex", "current"),
            "category",
            "smoking",
        ),
        (["Pack-years", "packyrs", "Smoking (PY)"], spread(0, 80, 0), "number", "pack_years"),
        (
            ["Total dose (Gy)", "Gesamtdosis", "Dosis", "RT_dose", "PTV dose", "Prescribed Dose"],
            drawn(55, 60, 66),
            "number",
            "dose",
        ),
        (
            ["Fx", "No. of fractions", "Aantal fracties", "Fraktionen", "#", "n_fx"],
            drawn(3, 5, 20, 33),
            "number",
            "fractions",
        ),
        (["FEV1 %pred", "fev1_pct", "FEV1"], spread(30, 120), "number", "fev1"),
        (["TLCO", "DLCO (%)"], spread(30, 110), "number", "dlco"),
        (["GTV (cm3)", "PTV_vol", "Tumorvolumen"], spread(2, 400), "number", "tumour_volume"),
        (["Tumour size (mm)", "Diameter", "Tumorgröße"], spread(8, 90), "number", "tumour_size"),
        (["SUVmax", "SUV primary"], spread(1, 25), "number", "suv"),
        (
            ["MLD", "Mean lung dose", "Heart Dmean", "Lung V20", "mean_heart_dose_gy"],
            spread(2, 25),
            "number",
            "organ_dose",
        ),
        (["Histologie", "hist4g", "Pathology"], drawn(1, 2, 3, 4), "category", "histology"),
        (["Morphology code"], drawn(8140, 8070, 8046), "category", "histology"),
        (["Lobe", "Tumor location"], drawn(1, 2, 3, 4, 5), "category", "lobe"),
        (["Ethnicity", "Technique", "Laterality"], drawn(1, 2, 3), "category", None),
        (
            ["Dose per fraction", "Fraction size", "Einzeldosis", "Dose/fx"],
            drawn(2, 2.75, 11, 18),
            "number",
            None,
        ),
        (
            ["FEV1/FVC", "Ejection fraction", "Weight loss", "Dosage"],
            spread(30, 80),
            "number",
            None,
        ),
        (["V1", "Age z", "log GTV"], spread(-1, 3), "number", None),
        (["Cisplatin dose", "Lung size"], spread(50, 200), "number", None),
        (["Positive nodes", "Charlson", "Chemo cycles"], drawn(0, 1, 2, 3, 4), "number", None),
        (["CKD stage", "Age group"], drawn(1, 2, 3, 4), None, None),
        (["Grade", "WHO grade"], drawn(1, 2, 3), "ordinal", None),
    ],
)
def test_type_and_meaning_follow_from_name_and_values(names, values, kind, meaning):
    built = build(with_outcome(dict.fromkeys(names, values)))
    found = {v.name: (kind and v.kind, v.meaning) for v in built.cohort.predictors}
    assert {name: found.get(name) for name in names} == dict.fromkeys(names, (kind, meaning))


@pytest.mark.parametrize(
    ("name", "read_as"),
    [
        (
            "T",
            {"T2a": "T2", "cT2": "T2", "pT1b (2)": "T1", "Tis": "T0", "4.0": "T4", "TX": "Unknown"},
        ),
        (
            "Stage",
            {"Stage IIIa": "Stage IIIA", "3B": "Stage IIIB", "IA2": "Stage IA", "ii": "Stage II"},
        ),
        ("PS", {"ECOG 1": "PS 1", "0-1": "PS 1", "WHO-2": "PS 2", "0 - fully active": "PS 0"}),
        (
            "Sex",
            {"M": "Male", "männlich": "Male", "V": "Female", "w": "Female", "FEMALE": "Female"},
        ),
        ("Smoking", {"Ex-smoker": "Former", "Non smoker": "Never", "current": "Current"}),
        ("Chemo", {"None": "None", "Concurrent": "Concurrent", "n/a": "Unknown"}),
        ("Chemo", {"None": "No", "Y": "Yes", "ja": "Yes", "0": "No", "": "Unknown"}),
        ("Diabetes", {"x": "Yes", "": "No"}),
        ("ER", {"+": "Positive", "-": "Negative", "": "Unknown"}),
        ("Pack years", {"<5": "5", ">50": "50", "20": "20", "12,5": "12.5", "?": "Unknown"}),
        ("Dose", {"60": "60", "5500": "55", "66 Gy": "66", "5400cGy": "54"}),
        ("Size (mm)", {"32": "32", "4.1 cm": "41", "18mm": "18"}),
        ("Albumin", {"35": "35", "41": "41", "44": "44", "999": "Unknown"}),
        ("N stage", {"1": "N0", "2": "N1", "3": "N2", "4": "N3"}),
        ("T stage", {"1": "1", "2": "2", "4": "4", "6": "6"}),
        ("Sex (1=male, 2=female)", {"1": "Male", "2": "Female"}),
        ("Stage [1=IIIA, 2=IIIB]", {"1": "Stage IIIA", "2": "Stage IIIB"}),
        ("Planning", {"3DCRT": "3DCRT", "4DCT": "4DCT", "2D": "2D"}),
        ("Hb", {f"1{n}.5 g/dL": f"1{n}.5" for n in range(7)}),
        ("who3g", {"1": "1", "2": "2", "3": "3"}),
    ],
)
def test_spellings_are_read(name, read_as):
    texts = drawn(*read_as)
    assert shown(build(with_outcome({name: texts})), name) == [read_as[text] for text in texts]


def test_bands_are_put_in_order():
    size = variable(build(with_outcome({"size": drawn(">50", "<=20", "20-50")})), "size")
    assert (size.kind, [level.label for level in size.levels]) == (
        "ordinal",
        ["<=20", "20-50", ">50"],
    )


def test_a_rare_impossible_stage_does_not_shift_the_scale():
    built = build(
        with_outcome({"N": [4, *drawn(0, 1, 2, 3)[1:]], "Age": [230, *spread(40, 90)[1:]]})
    )
    assert shown(built, "N") == ["Unknown", *(f"N{n}" for n in drawn(0, 1, 2, 3)[1:])]
    assert problems(built) == {("N", "impossible"): [2], ("Age", "impossible"): [2]}


def test_zeros_for_missing_are_found_and_true_zeros_kept():
    def holed(values):
        return [0, 0, *values[2:]]

    columns = {
        "BMI": holed(spread(18, 35)),
        "FEV1": holed(spread(40, 110)),
        "GTV": holed(spread(5, 200)),
        "Histology": holed(drawn(1, 2, 3)),
        "N": drawn(0, 1, 2),
        "Pack years": drawn(0, 20, 40),
    }
    built = build(with_outcome(columns))
    unknown = {name: int(np.isnan(built.cohort.column(name)).sum()) for name in columns}
    assert unknown == {"BMI": 2, "FEV1": 2, "GTV": 2, "Histology": 0, "N": 0, "Pack years": 0}
    assert problems(built) == {(name, "zero for missing"): [2, 3] for name in list(columns)[:4]}


def test_nothing_that_identifies_a_patient_is_stored():
    private = {
        "Surname": drawn("Smithson", "Jonesby"),
        "Patient Name": [f"Ann Smithson{chr(97 + i % 26)}" for i in range(N)],
        "NHS number": [f"943 476 {5000 + 7 * i}" for i in range(N)],
        "Postcode": drawn("SW3 6JJ", "SM2 5PT"),
        "Telefon": drawn("0301234567", "0307654321"),
        "Consultant": drawn("Dr Smithson", "Dr Jonesby"),
        "Opmerkingen": drawn("", "ask Mrs Smithson"),
        "Var7": [f"Lives with Smithson, visit {i}" for i in range(N)],
        "Var8": [str(48151623 + i * i * 977) for i in range(N)],
        "Geburtsdatum": drawn("13.02.1948", "25.11.1951"),
    }
    built = build(with_outcome({**private, "BMI": ["ask Mrs Smithson", *spread(18, 35)[1:]]}))
    assert [v.name for v in built.cohort.variables] == ["BMI"]
    assert built.spec.id == "id"
    assert "Smithson" not in repr((built.cohort, built.report, built.spec))


def test_the_spec_overrules_the_proposal():
    spec = """
    ignore = ["BMI"]
    [columns]
    stage.labels = { 1 = "IIIA", 2 = "IIIB" }
    who.offset = 1
    response.use = "predictor"
    frailty.levels = ["fit", "slow", "frail"]
    """
    columns = {
        "BMI": spread(18, 35),
        "Stage": drawn(1, 2),
        "WHO": drawn(1, 2, 3),
        "Response": drawn("a", "b"),
        "Frailty": drawn("Frail", "fit", "slow"),
    }
    built = build(with_outcome(columns), spec)
    assert [v.name for v in built.cohort.predictors] == list(columns)[1:]
    assert set(shown(built, "Stage")) == {"Stage IIIA", "Stage IIIB"}
    assert shown(built, "WHO") == [f"PS {code - 1}" for code in columns["WHO"]]
    assert built.cohort.column("Frailty").tolist() == drawn(2, 0, 1)


def test_an_unknown_column_is_named_with_the_nearest():
    with pytest.raises(InputError, match=r"no column 'survival_day'.*'survival_days'"):
        build(with_outcome({}), '[outcomes.x]\nevent = "dead"\ntime = "survival_day"')


def test_names_that_only_look_clinical_leave_the_values_alone():
    values = ["-0.4", *spread(0, 480)[1:]]
    names = ["V1", "V2", "V3", "V20", "weight_v1", "glszm_SizeZoneNonUniformity", "glcm_Id"]
    counts = dict.fromkeys(["n1", "n2", "n3"], drawn(0, 1, 2, 3, 4))
    built = build(with_outcome(dict.fromkeys(names, values) | counts | {"Stage_II": drawn(0, 1)}))
    assert [v.meaning for v in built.cohort.predictors] == [None] * 11
    for name in names:
        assert built.cohort.column(name).tolist() == list(map(float, values))


def test_a_cancer_registrys_spellings_are_put_on_their_scales():
    stages = ["IA", "IIIB", "UNK Stage", "Blank(s)"] * (N // 4)
    columns = {"Derived AJCC Stage": stages, "Derived AJCC T, 7th ed": ["T1NOS", "T3"] * (N // 2)}
    built = build(with_outcome(columns))
    assert shown(built, "Derived AJCC Stage")[:4] == ["Stage IA", "Stage IIIB", *["Unknown"] * 2]
    assert shown(built, "Derived AJCC T, 7th ed")[:2] == ["T1", "T3"]
