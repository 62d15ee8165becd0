"""What one cell's text says: missing, yes or no, or a number."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cohorts.sources import Decimal

_MISSING = re.compile(
    r"[-–—_.?*/ ]*|n ?[./]? ?[adk]\.?|<na>|nan|nat|null|\\n|\(blank\)|#[a-z/0]+[!?]?|unk|tb[cd]"
    r"|blank\(s\)|unknown|missing|pending|unavailable|no data|no information"
    r"|not (known|available|applicable|assessed|collected|done|evalua\w+|measured|performed"
    r"|recorded|reported|stated|documented)\b.*"
    r"|onbekend|niet (bekend|gedaan|bepaald)|n\.?v\.?t\.?|unbekannt|k\. ?a\.?|keine angabe|fehlt"
    r"|nicht (bekannt|erhoben|bestimmt)|inconnue?"
)
_YES = {"1", "y", "yes", "t", "true", "checked", "present", "ja", "j", "wahr", "waar", "oui", "✓"}
_NO = {"0", "n", "no", "f", "false", "unchecked", "absent", "none", "nil", "nee", "nein", "non"}
_NO |= {"falsch", "onwaar", "geen", "keine"}

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_WRITTEN = re.compile(
    r"(?:[<>≤≥~=]{1,2} ?|ca\.? ?)?([-+]?[.,]?\d[\d.,' ]{0,40}?(?:e[-+]?\d+)?)\+?"
    r" ?(%|[^\W\d_]{1,9}(?:/[^\W\d_]{1,4})?[23]?)?"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
# These search a whole column at once, one text to a line.
EITHER_WAY = re.compile(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$", re.MULTILINE)
_FRACTIONS = {
    mark: re.compile(
        rf"^-?(?:\d*[{mark}](?:\d\d?|\d{{4,}})|0?[{mark}]\d+|[\d{other}]{{4,}}[{mark}]\d+)$",
        re.MULTILINE,
    )
    for mark, other in [(".", ","), (",", ".")]
}
_SAMPLE = 2000


@dataclass(frozen=True)
class Number:
    value: float
    unit: str  # as typed after the number, in lower case


def fold(text: str) -> str:
    """The same for spellings that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_missing(text: str) -> bool:
    """The text "None" is not missing: it is an answer to which chemotherapy was given."""
    return _MISSING.fullmatch(fold(text).strip("[']")) is not None


def label_key(text: str) -> str:
    """The same for spellings of one label: "Ex-smoker" and "ex smoker", or "2" and "2.0"."""
    folded = fold(text)
    if _PLAIN.fullmatch(plain := folded.replace(",", ".")):
        return f"{float(plain):.12g}"
    return re.sub(r"(?<=[^\W\d])[-_ ](?=\w)|(?<=\W) | (?=\D)|(?<=\w)\.$", "", folded)


def parse_yes_no(text: str) -> bool | None:
    key = label_key(text)
    return True if key in _YES else False if key in _NO else None


def parse_number(text: str, decimal: Decimal = "") -> Number | None:
    """A bound such as "<5" is read as 5. `decimal` settles only texts like 1,234 and 1.234."""
    written = _WRITTEN.fullmatch(fold(text).replace("−", "-").replace("’", "'"))
    if not written:
        return None
    digits = written[1].strip()
    if EITHER_WAY.fullmatch(digits):
        if not decimal and "," in digits:
            return None
        if digits[-4] != (decimal or "."):
            digits = digits[:-4] + digits[-3:]
    elif grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits) or abs(float(digits)) > 1e30:
        return None
    return Number(float(digits), written[2] or "")


def plain_numbers(texts: Sequence[str], decimal: Decimal) -> Floats:
    """The quick way through a column: NaN for each text that needs `parse_number`."""
    if decimal == ",":
        texts = ["" if "." in text else text.replace(",", ".") for text in texts]
    values = np.fromiter(map(_float, texts), float, len(texts))
    values[~(np.abs(values) <= 1e30)] = np.nan
    return values


def decimal_votes(texts: Sequence[str]) -> int:
    """How many more texts can only have a decimal point than can only have a decimal comma."""
    lines = "\n".join(text for text in texts[:_SAMPLE] if len(text) < 40)
    return len(_FRACTIONS["."].findall(lines)) - len(_FRACTIONS[","].findall(lines))


def decimal_of(texts: Sequence[str], otherwise: Decimal) -> Decimal:
    """A column's decimal mark, from its own texts where they show it."""
    sample = texts[:_SAMPLE]
    doubtful = EITHER_WAY.findall("\n".join(sample))
    marks = {text[-4] for text in doubtful}
    if len(marks) == 1:
        mark: Decimal = "," if "," in marks else "."
        if any(len(text) < 40 and _FRACTIONS[mark].fullmatch(text) for text in sample):
            return mark
        whole = [int(text) for text in sample if text.isdecimal() and len(text) < 10]
        leading = np.median([abs(int(text[:-4])) for text in doubtful])
        if whole and leading / 4 < np.median(whole) < leading * 4 and max(whole) < 200:
            return mark  # as thousands, they would dwarf the other values
        # Whole numbers in the hundreds, and none beyond: the mark groups the thousands.
        hundreds = len(whole) >= 3 and np.median(whole) >= 100 and max(whole) < 1000
        if hundreds and leading < 20:
            return "." if mark == "," else ","
    votes = decimal_votes(sample)
    if marks == {otherwise} and abs(votes) <= 2 and len(doubtful) > 5 * abs(votes):
        return otherwise  # the few with the other mark are slips
    return "." if votes > 0 else "," if votes < 0 else otherwise


def _float(text: str) -> float:
    try:
        return math.nan if "_" in text else float(text)
    except ValueError:
        return math.nan
