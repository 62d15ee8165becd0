"""One patient's outlook on one printed page."""

from collections.abc import Iterable
from datetime import date

from core.reporting.clinic import patient as words
from core.reporting.clinic.patient_figures import icon_array
from core.surveillance.differences import day_text
from core.surveillance.outlook import Outlook
from core.text import for_html

_STYLE = """
@page { size: A4; margin: 16mm }
body { font: 10.5pt/1.4 system-ui, sans-serif; color: #111; background: #fff; max-width: 46em;
  margin: 1em auto }
h1 { font-size: 16pt; margin: 0 } h2 { font-size: 11.5pt; margin: 1em 0 .3em } p { margin: .3em 0 }
.lead { font-size: 13pt; font-weight: 600; margin-top: .8em }
.warning { border: 1.5px solid #b45309; padding: .4em .6em } .small { font-size: 9pt; color: #444 }
"""


def printout(
    outlook: Outlook, *, patient: str, model: str, today: date, survival: bool, override: str = ""
) -> str:
    main, *others = words.shown(outlook, survival=survival)
    cautions = [words.SIMULATED] * outlook.simulated + words.warnings(outlook, survival=survival)
    body = [
        "<h1>Risk after radiotherapy</h1>",
        _lines([" · ".join(filter(None, [patient, day_text(today)]))]),
        _lines(cautions, "warning"),
        _lines([words.sentence(main)], "lead"),
        _lines([words.comparison(main), words.from_today(outlook, main), words.peers(outlook)]),
        _lines(map(words.sentence, others)),
        _part(words.of_100(main), icon_array(outlook, survival=survival)),
        _part(words.group_name(outlook), _lines([override, *words.group_firmness(outlook)])),
        _part("What goes with this risk", _lines(words.drivers(outlook))),
        "<hr>",
        _lines([words.ASSOCIATIONS if outlook.drivers else "", words.provenance(model)], "small"),
    ]
    return (
        '<!doctype html><html lang="en-GB"><meta charset="utf-8"><title>Risk after radiotherapy'
        f"</title><style>{_STYLE}</style><body>{''.join(body)}</body></html>"
    )


def _part(title: str, markup: str) -> str:
    return markup and f"<h2>{for_html(title)}</h2>{markup}"


def _lines(texts: Iterable[str], kind: str = "") -> str:
    return "".join(f'<p class="{kind}">{for_html(text)}</p>' for text in texts if text)
