"""Find the id, the site and the dates that time a patient's course."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from core.cohorts.proposal import names
from core.cohorts.proposal.names import event_kind, says, words
from core.cohorts.proposal.profile import Profile
from core.cohorts.spec import Spec
from core.cohorts.tables.stacking import FILE_COLUMN

_MAX_SITES = 60


def find_roles(profiles: Mapping[str, Profile], given: Spec) -> Spec:
    """Fills each role that the spec leaves open, from the columns that it does not name."""
    named = {*given.roles.values(), *given.ignore}
    named |= {name for name, column in given.columns.items() if column.use}
    named |= {column for outcome in given.outcomes.values() for column in outcome.columns}
    free = [column for column in profiles.values() if column.name not in named and column.count]
    dates = sorted(
        (c for c in free if c.is_date), key=lambda column: -round(column.filled.mean(), 1)
    )
    baseline = [
        column
        for column in dates
        if not event_kind(column.name)
        and not any(says(p, column.name) for p in (names.BIRTH, names.FOLLOW_UP, names.AFTERWARDS))
    ]
    radiotherapy = [column for column in baseline if not says(names.OTHER_TREATMENT, column.name)]
    end = _named(radiotherapy, names.END)
    others = [c for c in baseline if c.name != end and c.filled.mean() > 0.9]
    found = {
        "id": _id(free),
        "site": _site(free),
        "start": _named([c for c in radiotherapy if not says(names.PLANNING, c.name)], names.START)
        or _named(others, names.OTHER_START)
        or next((column.name for column in others), end),
        "end": end,
        "planning": _named(baseline, names.PLANNING),
        "birth": _named(dates, names.BIRTH),
        "last_seen": _named(dates, names.FOLLOW_UP),
    }
    for role in ("end", "planning"):
        found[role] = "" if found[role] == found["start"] else found[role]
    return given.but(**{r: name for r, name in found.items() if name and getattr(given, r) is None})


def looks_like_id(column: Profile) -> bool:
    """From its values alone: a row count, or codes of one length that hardly ever repeat."""
    if column.count < 8 or column.distinct < 0.9 * column.count or column.is_date:
        return False
    consecutive = (
        column.is_whole and len(column.numbers) > 1 and np.median(np.diff(column.numbers)) == 1
    )
    if consecutive and np.mean(np.diff(column.values) > 0) > 0.9:
        return True
    texts = [column.cells.texts[i] for i in np.flatnonzero(column.known)[:200]]
    if column.is_numeric:
        digits = [text.replace(" ", "") for text in texts]
        return (
            all(d.isdecimal() for d in digits)
            and len(set(map(len, digits))) == 1
            and len(digits[0]) > 5
        )
    return all(re.fullmatch(r"[\w/.-]{1,40}", text) and re.search(r"\d", text) for text in texts)


def is_named_as_id(column: Profile) -> bool:
    """A measurement can have such a name too, as the texture feature "glcm_Id" does."""
    measured = column.is_numeric and not column.is_whole
    if measured and not names.ID.fullmatch(words(column.name)):
        return False
    return says(names.ID, column.name)


def is_form_status(column: Profile) -> bool:
    """REDCap ends each form with NAME_complete: 0 incomplete, 1 unverified, 2 complete."""
    if column.name.endswith("_complete"):
        return column.share(2) > 0 and set(column.labels) <= {"0", "1", "2"}
    return words(column.name).startswith("complete") and "Complete" in column.labels


def _named(columns: Sequence[Profile], pattern: re.Pattern[str]) -> str:
    return next((column.name for column in columns if says(pattern, column.name)), "")


def _id(columns: Sequence[Profile]) -> str:
    def has_digits(column: Profile) -> bool:
        return any(re.search(r"\d", text) for text in column.cells.texts[:20])

    named = [
        column
        for column in columns
        if is_named_as_id(column)
        and (has_digits(column) or not says(names.PERSON_NAME, column.name))
        and column.distinct > (0.5 if says(names.SITE, column.name) else 0.2) * column.count
        and not column.is_date
        and (words(column.name) not in ("no", "nr", "#") or column.distinct == column.count)
    ]
    # A study's own number is less revealing than a national one, and a row count is no id at all.
    last = re.compile(r"\b(nhs|bsn|ssn|chi|accession)|^(no|nr|#)$")
    named.sort(key=lambda c: (c.distinct < 0.8 * len(c.filled), bool(last.search(words(c.name)))))
    unnamed = [
        column
        for column in columns[:3]
        if looks_like_id(column)
        and not (says(names.PERSONAL, column.name) or names.meanings_of(column.name))
        and not (event_kind(column.name) or says(names.TIME, column.name))
    ]
    return next((column.name for column in named + unnamed), "")


def _site(columns: Sequence[Profile]) -> str:
    few = [
        c for c in columns if 1 <= len(c.labels) <= _MAX_SITES and c.distinct <= max(c.count / 2, 3)
    ]
    few = [c for c in few if not (says(names.ID, c.name) and c.distinct == c.count)]
    for column in few:
        anatomical = any(says(names.ANATOMY, label) for label in column.labels)
        about_stay = re.search(
            r"\b(days|stay|admi\w+|distance|volume|visits?|type)\b", words(column.name)
        )
        bare = words(column.name).startswith("site")
        amount = column.is_numeric and not column.is_whole
        if says(names.SITE, column.name) and not (about_stay or amount or (bare and anatomical)):
            return column.name
    splits = [column.name for column in few if is_split(column)]
    return next(iter([c.name for c in columns if c.name == FILE_COLUMN] + splits), "")


def is_split(column: Profile) -> bool:
    """Whether the column assigns patients to training and test sets."""
    matching = sum(
        bool(names.SPLIT_LABELS.fullmatch(re.sub(r" (set|cohort)$", "", words(label))))
        for label in column.labels
    )
    return not column.is_numeric and len(column.labels) <= 4 and matching >= 2
