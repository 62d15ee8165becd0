"""What the commands print and write. The result goes to stdout, and all else to stderr."""

import dataclasses
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from core.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str) -> None:
    """Print a result. Control characters from users' text do not reach the terminal."""
    typer.echo(_CONTROL.sub("", text))


def say(text: str) -> None:
    """Print a remark, a warning or an error."""
    typer.echo(_CONTROL.sub("", text), err=True)


def show_json(content: object) -> None:
    """Dataclasses, dates and NumPy's values are converted, and NaN becomes null."""
    typer.echo(json.dumps(_plain(content), indent=2, allow_nan=False))


def show_table(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    lines = [[_cell(value) for value in row] for row in ([header, *rows] if header else rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        show("  ".join(map(str.ljust, line, widths)).rstrip())


def confirm(question: str, *, yes: bool) -> None:
    try:
        agreed = yes or typer.confirm(question, err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise InputError("Nothing was changed. Answer y, or add --yes, to go ahead.")


def write_file(path: Path, data: bytes) -> None:
    """The file is private to this user, and an earlier one stays until the new one is whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe, or a device such as /dev/stdout
            return
        target = path.resolve()
        partial = target.with_name(f".radrisk-{os.getpid()}.partial")
        try:
            partial.touch(mode=0o600)
            partial.write_bytes(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error


def _cell(value: object) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, Mapping):
        return ", ".join(f"{_cell(key)} {_cell(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M}"
    return f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return None if isinstance(value, float) and not math.isfinite(value) else value
