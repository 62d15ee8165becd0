"""Whose plan a file is: by the id in its header, or the id in its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.dose.organs import words_of

# Digits that are no patient's id: a DICOM UID, a date, a dose, a copy's number, an extension.
_NOT_AN_ID = re.compile(
    r"\d+(\.\d+){3,}|\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-_.]\d\d[-_.]\d{4}|\d+[-_ ]?(c?gy|fx)(?![a-z])"
    r"|\(\d\)|(?<![a-z])(plan|course|beam|phase|ph|v)[-_ ]\d(?!\d)|\.[a-z]{3}(?=$|/| \+ )",
    re.I,
)
_LONGEST_ID_WORDS = 6


@dataclass(frozen=True)
class Owner:
    """With a `doubt`, any patient named is only a suggestion."""

    patient: str | None
    doubt: str = ""


class PatientFinder:
    def __init__(self, ids: Iterable[str]) -> None:
        self._exact: dict[tuple[str, ...], list[str]] = {}
        self._unpadded: dict[tuple[str, ...], list[str]] = {}
        for identifier in dict.fromkeys(ids):
            if words := tuple(words_of(identifier)):
                self._exact.setdefault(words, []).append(identifier)
                self._unpadded.setdefault(_unpadded(words), []).append(identifier)

    def owner(self, file: str, header_id: str = "") -> Owner:
        header = tuple(words_of(header_id))
        in_header = self._exact.get(header, [])
        in_header = [header_id] if header_id in in_header else in_header
        # The id may be the whole name, and then looks like anything.
        stem = tuple(words_of(file.rpartition("/")[2].rsplit(".", 1)[0]))
        words = tuple(words_of(_NOT_AN_ID.sub(" ", file)))
        in_name = list(dict.fromkeys([*self._exact.get(stem, []), *_within(words, self._exact)]))
        if len(in_header) == 1:
            if in_name and in_header[0] not in in_name:
                doubt = f"The header says {in_header[0]}, but the file's name says {in_name[0]}."
                return Owner(in_header[0], doubt)
            return Owner(in_header[0])
        if len(found := in_header or in_name) > 1:
            return Owner(None, f"It could belong to {' or '.join(found[:4])}.")
        # Any small number turns up in file names, so it cannot overrule another id in the header.
        if found and header and found[0].isdecimal() and len(found[0]) < 3 and len(words) > 1:
            return Owner(found[0], f"The header's id is not {found[0]}, the number in the name.")
        if found:
            return Owner(found[0])
        near = self._unpadded.get(_unpadded(header)) or _within(_unpadded(words), self._unpadded)
        if len(near) == 1:
            return Owner(near[0], f"Its id differs from {near[0]} in its leading zeros.")
        return Owner(None)


def _within(words: tuple[str, ...], ids: dict[tuple[str, ...], list[str]]) -> list[str]:
    """The ids among the words. One that is only a part of a longer id does not count."""
    found: list[str] = []
    start = 0
    while start < len(words):
        lengths = range(min(_LONGEST_ID_WORDS, len(words) - start), 0, -1)
        length = next((n for n in lengths if words[start : start + n] in ids), 0)
        found += ids.get(words[start : start + length], [])
        start += length or 1
    return list(dict.fromkeys(found))


def _unpadded(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"(?<!\d)0+(?=\d)", "", word) for word in words)
