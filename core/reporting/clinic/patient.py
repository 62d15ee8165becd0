"""One patient's outlook in plain words. The page, the printout and the letter share them."""

from math import isnan

from core.cohorts.outcome import Endpoint, OutcomeKind
from core.reporting.blocks import listed
from core.surveillance.outlook import Outlook, Risk, in_100
from core.surveillance.schedule import DAYS_A_MONTH

NOT_A_DEVICE = "RadRisk is research software, not a certified medical device."
SIMULATED = "SIMULATED: this comes from a demonstration model. It is not for a real patient."
ASSOCIATIONS = (
    "These are associations, beside a typical patient. They are not causes: treatment reflects "
    "stage, so changing a treatment would not change the risk by this much."
)
ROUNDING = "Risks are rounded, so one just under the threshold can show the same number."
FIRM_AGREEMENT = 0.9
_VERBS: dict[OutcomeKind, str] = {
    "recurrence": "have a recurrence",
    "rfs": "have a recurrence or die",
    "death": "die",
}


def is_about_survival(endpoint: Endpoint) -> bool:
    return endpoint.kind in ("rfs", "death")


def period(days: float) -> str:
    """Such as "2 years", "18 months" or "45 days"."""
    months = round(days / DAYS_A_MONTH)
    number, unit = (months // 12, "year") if months % 12 == 0 else (months, "month")
    if months < 2:
        number, unit = round(days), "day"
    return f"{number} {unit}{'' if number == 1 else 's'}"


def verb(endpoint: Endpoint) -> str:
    return _VERBS.get(endpoint.kind, f"have {endpoint.label}")


def happens(endpoint: Endpoint) -> str:
    """What follows "31 in 100 patients": "have a recurrence within 2 years"."""
    within = f" within {period(endpoint.horizon_days)}" if endpoint.horizon_days else ""
    return verb(endpoint) + within


def sentence(risk: Risk) -> str:
    start = " of starting treatment" if risk.endpoint.horizon_days else ""
    spread = "" if isnan(risk.low) else f" (likely range {in_100(risk.low)} to {in_100(risk.high)})"
    about = _about(risk.risk).capitalize()
    return f"{about} patients like this one {happens(risk.endpoint)}{start}{spread}."


def comparison(risk: Risk) -> str:
    figures = {"The average patient": risk.average, "Going by stage alone": risk.stage_alone}
    return " ".join(f"{name}: {_about(value)}." for name, value in figures.items() if value > 0)


def from_today(outlook: Outlook, risk: Risk) -> str:
    horizon = risk.endpoint.horizon_days
    if outlook.clear_days is None or horizon is None:
        return ""
    if outlook.clear_days >= horizon:
        return (
            f"The model no longer applies. It looks {period(horizon)} ahead, and this patient is "
            f"{_elapsed(outlook.clear_days)} from the start of treatment."
        )
    if isnan(risk.from_today):
        return ""
    return (
        f"From today: of those who are clear at {_elapsed(outlook.clear_days)}, "
        f"{_about(risk.from_today)} {verb(risk.endpoint)} by {period(horizon)}."
    )


def of_100(risk: Risk) -> str:
    horizon = risk.endpoint.horizon_days
    return "Of 100 patients like this one" + (f", by {period(horizon)}" if horizon else "")


def risk_rows(risks: list[Risk]) -> list[dict[str, str]]:
    """Several outcomes side by side. A figure that no outcome has is left out."""
    title, rows = of_100(risks[0]), []
    for risk in risks:
        row = {title: risk.endpoint.label.capitalize(), "How many": str(in_100(risk.risk))}
        if not isnan(risk.low):
            row["Likely range"] = f"{in_100(risk.low)} to {in_100(risk.high)}"
        figures = {"From today, if clear": risk.from_today, "The average patient": risk.average}
        rows.append(row | {name: str(in_100(v)) for name, v in figures.items() if not isnan(v)})
    return rows


def group_name(outlook: Outlook) -> str:
    return "High risk" if outlook.is_high else "Low risk"


def group_firmness(outlook: Outlook) -> list[str]:
    lines = [f"High risk starts at {in_100(outlook.threshold)} in 100."]
    if in_100(outlook.threshold) == in_100(outlook.main.risk):
        lines[0] += f" This patient is just {'above' if outlook.is_high else 'below'} it."
    if not isnan(outlook.agreement):
        if outlook.main.low < outlook.threshold <= outlook.main.high:
            verdict = "Borderline: the likely range reaches into both groups."
        elif outlook.agreement < FIRM_AGREEMENT or outlook.decisive:
            verdict = "The group is not firm."
        else:
            verdict = "The group is firm."
        lines.append(
            f"{verdict} Rebuilt on other samples of patients, the model gives this group "
            f"{int(10 * outlook.agreement)} times in 10."
        )
    if outlook.decisive:
        lines.append(f"Worth finding out, as it could change the group: {_list(outlook.decisive)}.")
    elif outlook.unknown:
        lines.append(
            f"Unknown: {_list(outlook.unknown)}. No usual value of "
            f"{'it' if len(outlook.unknown) == 1 else 'any one of these'} would change the group."
        )
    return lines


def drivers(outlook: Outlook) -> list[str]:
    return [
        f"{driver.finding} goes with a {'higher' if driver.change > 0 else 'lower'} "
        f"risk: about {in_100(abs(driver.change))} {'more' if driver.change > 0 else 'fewer'} "
        "in 100"
        for driver in outlook.drivers
    ]


def peers(outlook: Outlook) -> str:
    if outlook.peers is None:
        return ""
    return (
        f"The model learnt from {outlook.peers.patients} patients with a similar score. Among "
        f"them, {_about(outlook.peers.observed)} went on to {happens(outlook.main.endpoint)}."
    )


def warnings(outlook: Outlook, *, survival: bool) -> list[str]:
    found = list(dict.fromkeys(r.caution for r in shown(outlook, survival=survival) if r.caution))
    if outlook.unusual:
        found.append(
            "This patient is unlike those that the model learnt from, so the risk may be wrong: "
            f"{_list(outlook.unusual)}."
        )
    return found


def shown(outlook: Outlook, *, survival: bool) -> list[Risk]:
    others = [r for r in outlook.others if survival or not is_about_survival(r.endpoint)]
    return [outlook.main, *others]


def letter(outlook: Outlook, *, model: str, survival: bool, override: str = "") -> str:
    main, *others = shown(outlook, survival=survival)
    lines = [
        SIMULATED if outlook.simulated else "",
        sentence(main),
        f"For the average patient it is {_about(main.average)}." if main.average > 0 else "",
        f"The model puts this patient in the {'high' if outlook.is_high else 'low'}-risk group.",
        override,
        from_today(outlook, main),
        *map(sentence, others),
        *warnings(outlook, survival=survival),
        provenance(model),
    ]
    return " ".join(filter(None, lines))


def provenance(model: str) -> str:
    return (
        f"This estimate, from the model {model}, describes similar patients and cannot say what "
        f"will happen to one person. {NOT_A_DEVICE}"
    )


def _about(risk: float) -> str:
    number = in_100(risk)
    words = {0: "fewer than 1", 100: "more than 99"}.get(number, f"about {number}")
    return f"{words} in 100"


def _elapsed(days: float) -> str:
    """In whole months that have passed, so that day 720 is not yet called 2 years."""
    months = int((days + 0.5) // DAYS_A_MONTH)
    if months >= 48:
        return f"{months // 12} years"
    return f"{months} months" if months >= 2 else f"day {days:.0f}"


def _list(names: tuple[str, ...]) -> str:
    return listed(names, most=5)
