"""The spec: what a file's columns mean. Whatever it leaves unsaid is proposed."""

import tomllib
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_serializer,
    model_validator,
)

from core.cohorts.outcome import OutcomeKind
from core.cohorts.quantities import TimeUnit
from core.cohorts.sources import DateOrder, Decimal
from core.cohorts.variable import Kind, Meaning
from core.errors import InputError

Use = Literal["predictor", "browse", "ignore"]

DEFAULT_HORIZON_DAYS = 730.0
DATE_ROLES = ("start", "end", "planning", "birth", "last_seen")
MAX_SPEC_CHARACTERS = 2**21


def _as_texts(value: object) -> object:
    items = value if isinstance(value, list | tuple) else [value]
    return [str(item) if isinstance(item, int | float) else item for item in items]


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_texts)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class OutcomeSpec(_Section):
    kind: OutcomeKind | None = None
    label: str = ""
    event: Texts = ()
    event_values: Texts = ()
    competing_values: Texts = ()
    min_grade: float | None = None
    dates: Texts = ()
    time: str = ""
    censored_time: str = ""
    unit: TimeUnit | None = None
    horizon_days: float | None = Field(default=None, gt=0, le=36525)
    competing: str | None = None

    @field_serializer("event")
    def _write_event(self, event: tuple[str, ...]) -> str | list[str]:
        return event[0] if len(event) == 1 else list(event)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.event, self.time, self.censored_time, *self.dates)))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.event or self.dates):
            raise ValueError("name an event column, or the columns that hold the event's dates")
        if self.time and self.dates:
            raise ValueError("give a time or dates, not both")
        if self.event_values and self.min_grade is not None:
            raise ValueError("give event_values or min_grade, not both")
        return self


class ColumnSpec(_Section):
    use: Use | None = None
    why: str = ""
    kind: Kind | None = None
    meaning: Meaning | Literal["none"] | None = None
    label: str = ""
    unit: str = ""
    levels: Texts = ()
    labels: dict[str, str] = {}
    missing: Texts = ()
    blank: str | None = None
    zero_is_missing: bool | None = None
    offset: int | None = Field(default=None, ge=-9, le=9)
    decimal: Decimal = ""
    date_order: DateOrder = ""


class Spec(_Section):
    """A role that is None is proposed. One that is "" is not in the file."""

    id: str | None = None
    site: str | None = None
    start: str | None = None
    end: str | None = None
    planning: str | None = None
    birth: str | None = None
    last_seen: str | None = None
    sheet: str = ""
    decimal: Decimal = ""
    date_order: DateOrder = ""
    ignore: Texts = ()
    outcomes: dict[str, OutcomeSpec] = {}
    columns: dict[str, ColumnSpec] = {}

    @property
    def roles(self) -> dict[str, str]:
        """The column of each role that has one."""
        named = {role: getattr(self, role) for role in ("id", "site", *DATE_ROLES)}
        return {role: column for role, column in named.items() if column}

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.model_dump(mode="json", exclude_defaults=True))


def parse_spec(text: str) -> Spec:
    if len(text) > MAX_SPEC_CHARACTERS:
        raise InputError("The spec is larger than 2 MB. Check that it is the right file.")
    try:
        content = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The spec is not valid TOML: {error}. Correct that line.") from error
    return spec_from(content)


def spec_from(content: dict[str, Any]) -> Spec:
    try:
        return Spec.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            sections: dict[object, type[BaseModel]] = {
                "outcomes": OutcomeSpec,
                "columns": ColumnSpec,
            }
            keys = ", ".join(sections.get(first["loc"][0], Spec).model_fields)
            raise InputError(
                f"The spec has an unknown key, {where}. Use one of: {keys}."
            ) from error
        advice = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise InputError(f"Correct {where} in the spec: {advice}.") from error
