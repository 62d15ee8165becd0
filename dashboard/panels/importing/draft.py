"""An import that is being edited. A change that cannot be built is refused and loses nothing."""

from dataclasses import dataclass
from typing import Any

from core.cohorts.build import Built
from core.cohorts.spec import ColumnSpec, OutcomeSpec, Spec
from core.cohorts.tables.table import Table
from core.errors import InputError
from core.workflows.access import Person
from core.workflows.importing import preview


@dataclass
class Draft:
    person: Person
    table: Table
    choices: Spec  # what the person has said; the rest of `built.spec` is proposed
    built: Built
    dose_notes: list[str]
    unanswered: dict[str, OutcomeSpec]
    asked: bool  # whether it began with a question
    remembered: bool = False
    refusal: str = ""
    revision: int = 0  # in widgets' keys, so that they show the spec again after a change
    resets: int = 0  # the same for the table of columns, which otherwise keeps its place
    stored_as: str = ""

    @classmethod
    def start(cls, person: Person, table: Table, choices: Spec) -> "Draft":
        shown = preview(person, table, choices)
        built = shown.built
        asked = bool(built.report.questions)
        return cls(person, table, choices, built, shown.notes, dict(built.drafts), asked)

    def apply(self, choices: Spec, *, in_table: bool = False) -> None:
        shown = preview(self.person, self.table, choices)
        self.choices, self.built, self.dose_notes = choices, shown.built, shown.notes
        self.refusal = self.stored_as = ""
        self.revision += 1
        self.resets += not in_table
        if not choices.outcomes:
            self.unanswered = dict(shown.built.drafts)

    def change(self, choices: Spec, *, in_table: bool = False) -> None:
        """For a widget's callback, which cannot show an error: the widget is put back."""
        try:
            self.apply(choices, in_table=in_table)
        except InputError as error:
            self.refusal = f"That change was not made. {error}"
            self.revision += 1
            self.resets += 1

    def set_role(self, role: str, column: str) -> None:
        freed = {other: "" for other, name in self.built.spec.roles.items() if name == column}
        columns = {name: spec for name, spec in self.choices.columns.items() if name != column}
        self.change(self.choices.but(**(freed | {role: column}), columns=columns))

    def set_columns(self, changes: dict[str, dict[str, Any]]) -> None:
        columns = dict(self.choices.columns)
        for name, keys in changes.items():
            columns[name] = columns.get(name, ColumnSpec()).but(**keys)
        self.change(self.choices.but(columns=columns), in_table=True)

    def set_outcome(self, name: str, outcome: OutcomeSpec | None) -> None:
        """None removes it."""
        outcomes = dict(self.built.spec.outcomes)
        if outcome:
            outcomes[name] = outcome
        elif outcomes.pop(name, None) is None:
            self.unanswered.pop(name, None)
            return
        elif not outcomes:
            raise InputError("This is the only outcome. Change it, or add another first.")
        outcomes = {
            key: o if o.competing in outcomes or not o.competing else o.but(competing=None)
            for key, o in outcomes.items()
        }
        used = outcome.columns if outcome else ()
        columns = {key: spec for key, spec in self.choices.columns.items() if key not in used}
        self.apply(self.choices.but(outcomes=outcomes, columns=columns))
        self.unanswered.pop(name, None)
