"""What a column's name suggests, in English, Dutch and German. Patterns match `words(name)`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from core.cohorts.outcome import OutcomeKind
from core.cohorts.variable import Meaning

_CODE = re.compile(r"\b(\d{1,2}) ?[=:] ?([^\W\d][^,;/=:()\[\]]*?)(?= *[,;/)\]]| +\d+ ?[=:]|$)")


@lru_cache(maxsize=20_000)
def words(name: str) -> str:
    """ "Clinical.T_Stage2" and "clinicalT stage 2" both give "clinical t stage 2"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", _CODE.sub(" ", name[:200])).casefold()
    plain = unicodedata.normalize("NFKD", spaced.replace("ä", "ae").replace("ü", "ue"))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|[%#]", re.sub("[\u0300-\u036f]", "", plain)))


def _any(*alternatives: str) -> re.Pattern[str]:
    """Matches whole words. A * stands for the rest of a word, unless it follows . or ]."""
    pattern = re.sub(r"(?<![.\]])\*", "[a-z]*", "|".join(alternatives))
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


def says(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.search(words(name)) is not None


_WHO = (
    "(patient*|pat|pt|study|case|subject|record|trial|hospital|hosp|person|fall|studie*|research)"
)
_NUMBER = "(id|identifier|no|nr|num|number|nummer|code|ref|#)"
_RT = "(rt|xrt|crt|sbrt|sabr|radiother*|radiation|treat*|tx|therap*|bestra*|behand*|strahlen*)"
_FRACTION = "(fractions?|fx|frac|fractie|fraktion|rt|treatment|bestra*|#)"

ID = _any(
    rf"^{_WHO} ?{_NUMBER}$|^(patient|subject|case)$|ids?|pid|uid|u?subjid|pseudo*|anon*",
    r"mrn|nhs( ?(no|number))?|chi (no|number)|bsn|ssn|accession*|medical record*|^(no|nr|#)$",
    rf"{_WHO} ?(number|nummer|nr)",
)
PERSON_NAME = _any(
    r"^(name|naam|patient)$|(patient*|pat|pt|first|last|full|given|family|middle|maiden) ?name",
    r"surname|forenames?|initials|(voor|achter|patient|geboorte)naam|voorletters|(vor|nach)name",
)
PERSONAL = _any(
    PERSON_NAME.pattern,
    r"*address*|*adres*|anschrift|street|straat|strasse|city|town|woonplaats|wohnort|post ?code",
    r"postal*|zip*|plz|postleitzahl|*phone*|tel|telef*|mobile (no|number)|e ?mail|next of kin|gp",
    r"consultant|physician|doctor|oncologist|surgeon|clinician|arts|arzt|huisarts|behandelaar",
    r"radiographer|physicist|planner|(entered|checked|completed|reviewed) by",
    r"insurance (no|number|id)",
)
FREE_TEXT = _any("comments?|notes?|remarks?|free text|opmerking*|bemerkung*|kommentar*|notiz*")
SITE = _any(
    r"hospital|cent(re|er)|inst|institut*|affiliation|trust|clinic|facility|ziekenhuis|centrum",
    r"instelling|klinik*|zentrum|krankenhaus|standort|data access group",
    r"^((study|treating|trial) )?site( name| id| code)?$",
)
SPLIT_LABELS = _any("train*|test*|valid*|development|derivation|internal|external|hold ?out")
ANATOMY = _any(
    r"lung|lobe|[lr][uml]l|upper|lower|left|right|central|peripheral|*pharyn*|laryn*|oral|tongue",
    r"breast|prostate|*esophag*|rect*|cervix|brain|liver|bone|head|thorax|pelvis|skin|tonsil",
)

DATE = _any("*date|dates|dt|*datum|dat|dob|dod")
BIRTH = _any("dob|d o b|yob|birth(day|date|year)?|born|geb|geboorte*|geboren|geburts*")
START = _any(
    rf"{_RT}.* (start*|begin*|commenc*)|(start*|begin*|commenc*).* {_RT}|{_RT}(start|begin)*",
    rf"(first|1 st|eerste|erste) {_FRACTION}",
    rf"^(date )?(start|begin)*( date)?$|^{_RT} dat*$|^date (of )?{_RT}$",
    "startrt",
)
END = _any(
    rf"{_RT}.* (end|eind*|ende|stop|finish*|complet*)|(end|eind*|ende|finish*|complet*).* {_RT}",
    rf"(last|final|laatste|letzte) {_FRACTION}|{_RT}(end|eind)*|^(date )?(end|eind)*( date)?$",
)
OTHER_START = _any(
    "surgery|operati*|op|resection|diagnos*|dx|*diagnose*|randomi*|enrol*|inclusi*|baseline|index"
)
OTHER_TREATMENT = _any(
    "chemo(?!rad|rt)*|immuno*|systemic|hormon*|durva*|salvage|steroid*|palliative"
)
PLANNING = _any("plan*|sim|simulat*")
FOLLOW_UP = _any(
    r"follow ?up*|(?<!5 )(?<!5)fu|fup|lfu|lastfu|fu(time|stat*)|f u|tte|obs(erv*)? ?time",
    r"last (seen|contact|known|alive|visit|review|news)",
    r"censor*|laatste? (contact|controle)|letzte[rs]? (kontakt|nachsorge)|nachsorge*|nachbeob*",
)

SITE_OF_FAILURE = _any(
    "local|regional|locoregional|distant|nodal|brain|lokaal|lokal*|fern*|lr|lrr|dm"
)
_EVENTS: dict[OutcomeKind, re.Pattern[str]] = {
    "rfs": _any(
        "(rfs|pfs|dfs|efs)*|(recurrence|relapse|progression|disease|event) free",
        "(recurrence|relapse|progression) or death|*vrije?|*freie?s?",
    ),
    "pneumonitis": _any("*pneumonitis|rp|rili"),
    "recurrence": _any(
        "recur*|rec(time|date)?|relaps*|progress*|*recidie*|*rezidiv*|ttp|ttr|lrr|dmfs|lrfs",
        r"(?<!heart )(?<!renal )(?<!kidney )(?<!liver )(?<!cardiac )(?<!respiratory )failure",
        "(local|regional|locoregional) control|distant (mets?|metast*)",
    ),
    "death": _any(
        "death*|dead(?! ?space)*|died|deceased|dod|rip|mortality|surv(?!e|ivin$)*",
        "os|os(time|stat|event|month|day)*|stime",
        "alive|vital(?! cap)*|overled*|overlev*|overlijd*|dood|sterf*",
        "*storben|tod|tode*|sterbe*|*ueberleb*|lebt",
    ),
}
CAUSE_SPECIFIC = _any("cause|specific|dss|css|related|*oorzaak|*ursache|cod")
EVENT = _any(
    "event|status|stat|fustat*|outcome|endpoint|cens*|flag|indicator|occurred|ereignis|uitkomst"
)
EVENT_DETAIL = _any("cause(?! specific)|site|location|type|pattern|place|*oorzaak|*ursache")
EVENT_FREE = _any("alive|living|lebt|levend|censored|control|controlled|free(?! surv)")
UNCLEAR_EVENT = _any(
    "cens*|vital*|^(overall )?surviv[a-z]+( at)?( \\d+ [a-z]+)?$|^\\d+ [a-z]+ (os|survival)$"
)
AT_FIXED_TIME = _any(r"\d+ (y|yrs?|years?|m|mo|months?|d|days?|jaar|jahre?)")
TOXICITY = _any(
    "tox*|ctcae|rtog|adverse|*esophagitis|xerostomia|mucositis|dermatitis|hypothyroidism",
)
AFTERWARDS = _any(
    r"salvage|response|recist|(2 nd|second) (ca|cancer|primary|malignancy|line)|subsequent|autopsy",
    rf"(post|after|na|nach) {_RT}|post(rt|treatment)|(at|after) \d+ (months?|years?)|hospice|cod",
    r"^(outcome|event|status|label|target|cens*)$|(current|last|disease|final|patient) status",
    rf"doodsoorzaak|time to event|lost to|^cause$|further ({_RT}|chemo*|sact)",
)
BEFOREHAND = _any(
    r"prior|previous|past|history|hx|baseline|pre|before|family|father|mother|presentation",
    r"at (diagnosis|entry|referral)|eerdere?|voorgeschiedenis|anamnese|predicted|expected|risk",
    r"recurrence score|induction|neoadjuvant",
)
TIME = _any(
    "*time|duration|length|interval|tijd|*duur|*zeit|*dauer|to|until|from|since|tot|bis|in|of|t"
)
GRADE = _any("grade|grading|graad|grad|ctcae|rtog")
COUNT = _any("count*|number|num|n|no|nr|nodes|stations|cycles|aantal|anzahl|score|index|days")
NEVER_ZERO = _any(
    r"height|lengte|ha?emoglobin*|hb|albumin*|creatinin*",
    r"ldh|sodium|platelets?|wbc|neutrophils?|fvc",
)
CODED = _any(
    r"loc|locat*|lokalis*|localis*|site|subsite|side|lateral*|type|group|groep|gruppe|arm|race",
    r"ethnic*|timing|code|method|technique|techniek",
    r"technik|category|marital|regimen|machine|scanner",
    r"insurance|region|modality|intent|subtype|schedule|protocol",
)


def _unless(excluded: str, *alternatives: str) -> re.Pattern[str]:
    return re.compile(f"^(?!.*{_any(excluded).pattern}).*{_any(*alternatives).pattern}")


def _tnm(letter: str, *alternatives: str) -> re.Pattern[str]:
    return _any(
        rf"^(tnm( \d)? )?y?[cp]? ?{letter}n?( \d)?$|(ajcc|uicc)( \d)? {letter}",
        rf"[cp]?{letter} ?(stage|stadium|cat*|class*|status)",
        rf"(clin*|path*|tnm( \d)?|stage) {letter}",
        *alternatives,
    )


_MEANINGS: dict[Meaning, re.Pattern[str]] = {
    "pack_years": _any("pack ?(years?|yrs?)|py|pakjaren|packungsjahre"),
    "karnofsky": _any("karno*|kps"),
    "performance_status": _any(
        "ecog*|who(?! (grade|type|class|hist))( ?ps)?|ps|zubrod|performance*|perf stat*"
    ),
    "t_stage": _tnm("t", "tumou?r t"),
    "n_stage": _tnm("n", "nodal stage"),
    "m_stage": _tnm("m"),
    "stage": _unless("ckd|gold|copd|kidney|renal", "*stage|staging|*stadium|ajcc|uicc|figo|tnm$"),
    "age": _unless("days|months|quit*|stop*|smok*|menarche|menopause", "age|leeftijd|alter"),
    "sex": _any("sex|gender|geslacht|geschlecht|^m f$"),
    "smoking": _any("*smok*|tobacco|roken|roker|rook*|rauch*|nikotin*"),
    "bmi": _any("bmi|body mass index"),
    "weight": _any("^(body |baseline |patient )?(weight|wt|gewicht)( in)?( kg| lbs?| pounds)?$"),
    "fev1": _unless("fvc|vc", "fev"),
    "dlco": _any("dlco*|tlco*"),
    "suv": _any("suv*"),
    "bed": _any("bed(?! (days|no|number))|biologically effective dose"),
    "organ_dose": _any(
        r"mld|mhd|d ?(mean|max|min)|[vd] \d+ (gy|%)|[a-z]+ v (\d\d+|[5-9])|^v \d+$",
        r"(mean|max|min|median) (c?gy|([a-z]+ )?dos(e|is))",
        r"(lungs?|heart|*esophagus|cord) (mean|max|dose)",
    ),
    "fractions": _unless(
        "per|size|dose|gy|days|eject*|first|last",
        "fractions?|fxs?|nfx|fracs?|fracties|fraktionen|fraktionszahl|^((no|number) (of )?)?#$",
    ),
    "dose": _unless(
        "per|fraction|fx|daily|mg|chemo*|*platin|boost|rate",
        "dose|dosis|(gesamt|totaal|total)dos*|eqd|prescription",
    ),
    "tumour_volume": _any(
        "[gcpi]tv*|(tumou?r|primary) ?(vol*|load|burden)|^vol(ume)?( cc| ml| cm 3)?$"
    ),
    "tumour_size": _unless(
        "lungs?|heart|thyroid|liver|fraction|field|node|nodal|body|zone|voxel|pixel",
        "size|diameter|(tumor)?(grosse|groesse|grootte|durchmesser)",
    ),
    "histology": _any("(hist|histo|histol*|path|pathology|morpholog*|cell type)(?! (grade|stage))"),
    "lobe": _any("lobe|kwab|*lappen|(tumou?r|t ct|primary) (loc|locat*|lokalis*)(?! choice)"),
    "lung_comorbidity": _any("copd|ild|emphysema|(lung|pulmonary) (comorbid*|disease)"),
    "chemotherapy": _any("chemo*|concurrent|systemic"),
    "treatment": _any("treatment|tx|modality|behandeling|therapie|therapy"),
}
_ACRONYMS = _any(
    "[gcpi]tv|suv|bed|bmi|fev|[dt]lco|eqd|pet|ct|rt",
    "hpv|egfr|alk|who|ps|ecog|copd|er|pgr|mld|ott|tnm",
)
_LABELS: dict[Meaning | None, str] = {
    "age": "Age",
    "sex": "Sex",
    "t_stage": "T stage",
    "n_stage": "N stage",
    "m_stage": "M stage",
    "stage": "Stage",
    "performance_status": "Performance status",
    "karnofsky": "Karnofsky score",
    "histology": "Histology",
    "fractions": "Fractions",
    "fev1": "FEV1",
    "pack_years": "Pack-years",
}


def meanings_of(name: str) -> list[Meaning]:
    """Likeliest first. The column's values decide among them."""
    return [meaning for meaning, pattern in _MEANINGS.items() if says(pattern, name)]


def serial_names(columns: Iterable[str]) -> set[str]:
    """Those of a series such as V1, V2, V3, where the letter says nothing of what is measured."""
    spelt = {name: words(name) for name in columns if re.fullmatch(r"[a-z] \d+", words(name))}
    present = set(spelt.values())
    return {name for name, text in spelt.items() if {f"{text[0]} {n}" for n in "123"} <= present}


def codes_in(name: str) -> dict[str, str]:
    """The key in a header such as "Sex (1=male, 2=female)"."""
    return dict(_CODE.findall(name[:200]))


def event_kind(name: str) -> OutcomeKind | None:
    """The outcome that the name speaks of, unless it speaks of the time before treatment."""
    if says(BEFOREHAND, name):
        return None
    return next((kind for kind, pattern in _EVENTS.items() if says(pattern, name)), None)


def label_of(name: str, meaning: Meaning | None, unit: str) -> str:
    """A header made fit to read, without the unit that is shown beside it."""
    if " " not in name and meaning in _LABELS and not re.search("group|band|cat$", name.lower()):
        return _LABELS[meaning]
    text = re.sub(r" ?[(\[]\d+ ?[=:].*", "", name)
    text = re.sub(r"_+|(?<=[a-zA-Z])\.(?=[a-zA-Z])", " ", text).strip()
    # The unit can be all that says what is measured, as in "treatment days".
    if unit and (meaning or text.endswith((")", "]"))):
        text = re.sub(rf"(?i)[ ,]+[(\[]?({re.escape(unit)}|cgy|lbs|pct|cm3)[)\]]?$", "", text)
    parts = [
        p.upper() if says(_ACRONYMS, p) and p.isalnum() and p.islower() else p for p in text.split()
    ]
    text = " ".join(parts) or name
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
