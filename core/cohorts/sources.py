"""Where a variable's values come from, so that a new file is read as the cohort's was."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    columns: tuple[str, ...] = ()
