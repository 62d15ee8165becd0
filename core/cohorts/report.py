"""What import did with every row and doubtful cell. It is stored, so it holds no id."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from core.arrays import Bools, Ints
from core.cohorts.outcome import COMPETING, Outcome

ProblemKind = Literal[
    "unreadable",
    "impossible",
    "zero for missing",
    "code for missing",
    "mixed units",
    "outcome",
    "duplicate",
    "shifted row",
    "no id",
    "site coding",
]

_ROWS_NAMED = 5


@dataclass(frozen=True)
class Problem:
    """The cells of one column that share a fault. A fault of the whole column has no cells."""

    kind: ProblemKind
    column: str
    what: str
    action: str
    file: Ints  # for each cell, an index into the report's `files`
    line: Ints  # its row in that file
    patient: Ints  # its row in the cohort, or -1 if the row was not stored
    values: tuple[str, ...]  # its text, where that cannot identify anyone


@dataclass(frozen=True)
class Flow:
    """`rows` less `set_aside` is `patients`, and that less `excluded` is `analysed`."""

    rows: int
    set_aside: dict[str, int]
    patients: int
    excluded: dict[str, int]
    analysed: int
    events: int  # by the horizon
    competing: int  # deaths without the event, by the horizon


@dataclass(frozen=True)
class ImportReport:
    files: tuple[str, ...]
    rows: int
    set_aside: dict[str, int] = field(default_factory=dict)  # how many rows, by reason
    problems: tuple[Problem, ...] = ()
    not_stored: dict[str, str] = field(default_factory=dict)  # why, by column
    assumptions: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # what to add before training

    @property
    def patients(self) -> int:
        return self.rows - sum(self.set_aside.values())

    def take(self, rows: Ints | Bools, *, reason: str = "erased on request") -> "ImportReport":
        """The report of these patients alone. The others are counted as set aside for `reason`."""
        kept = np.arange(self.patients)[rows]
        place = np.full(self.patients + 1, -1)
        place[kept] = np.arange(len(kept))
        problems = []
        for problem in self.problems:
            stays = (problem.patient < 0) | (place[problem.patient] >= 0)
            if stays.any() or not len(stays):
                problems.append(
                    replace(
                        problem,
                        file=problem.file[stays],
                        line=problem.line[stays],
                        patient=place[problem.patient[stays]],
                        values=tuple(problem.values[i] for i in np.flatnonzero(stays)),
                    )
                )
        set_aside = dict(self.set_aside)
        if gone := self.patients - len(kept):
            set_aside[reason] = set_aside.get(reason, 0) + gone
        return replace(self, set_aside=set_aside, problems=tuple(problems))

    def where(self, problem: Problem) -> str:
        """The first few of its rows, in words."""
        if not len(problem.line):
            return "whole column"
        first = problem.line[problem.file == problem.file[0]][:_ROWS_NAMED]
        file = f" of {self.files[problem.file[0]]}" if len(self.files) > 1 else ""
        more = len(problem.line) - len(first)
        return f"row {', '.join(map(str, first))}{file}" + (f" and {more:,} more" if more else "")

    def flow(self, outcome: Outcome) -> Flow:
        """The patient flow under the 60-day rule."""
        follow_up = outcome.follow_up
        analysed = ~np.isnan(follow_up.label)
        counts = np.bincount(outcome.reason[outcome.reason >= 0], minlength=len(outcome.reasons))
        competing = follow_up.status == COMPETING
        if follow_up.days is not None and follow_up.horizon_days is not None:
            competing &= follow_up.days <= follow_up.horizon_days
        return Flow(
            rows=self.rows,
            set_aside=self.set_aside,
            patients=len(follow_up),
            excluded={why: int(n) for why, n in zip(outcome.reasons, counts, strict=True) if n},
            analysed=int(analysed.sum()),
            events=int(np.nansum(follow_up.label)),
            competing=int(competing.sum()),
        )
