"""Names of cohorts and models. `name@2` is one version."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from core.errors import InputError

_LONGEST = 80
_LISTED = 8


def split_label(label: str) -> tuple[str, int | None]:
    label = label.replace("\u2060", "").strip()  # a label copied from a page has word joiners
    parts = re.fullmatch(r"(.+)@([0-9]{1,9})", label)
    return (parts[1], int(parts[2])) if parts else (label, None)


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= _LONGEST or "@" in name or name[0] == "-" or not name.isprintable():
        raise InputError(
            f'"{name[:_LONGEST]}" cannot be a name. Use 1 to {_LONGEST} characters on one line, '
            'with no "@" and no "-" at the start.'
        )
    return name


def name_from(*parts: str) -> str:
    """A name that a shell and a file system take as it is."""
    return re.sub(r"[^\w.]+", "-", "-".join(parts)).strip("-.")[: 2 * _LONGEST] or "model"


def unknown(kind: str, label: str, known: Iterable[str], advice: str) -> InputError:
    """`advice` is for when there are none at all."""
    labels = list(known)
    nearest = get_close_matches(label, labels, n=_LISTED, cutoff=0)
    more = f", or another from: radrisk {kind} list" if len(labels) > _LISTED else "."
    remedy = f"Choose one of: {', '.join(nearest)}{more}" if labels else advice
    return InputError(f'There is no {kind} "{label}". {remedy}')
