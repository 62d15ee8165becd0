"""Dataclasses to bytes and back, as a zip of JSON and raw arrays. Reading never runs code."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")

_CONTENT, _ARRAYS = "content.json", "arrays.bin"
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class ArchiveError(ValueError):
    """The bytes are damaged, too large, or hold something else."""


def dump(value: T, kind: type[T] | None = None) -> bytes:
    """Equal values give equal bytes. Name the `kind` for a value that is not a dataclass."""
    arrays = bytearray()
    content = _adapter(kind or type(value)).dump_python(value, context=arrays)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_CONTENT), json.dumps(content), zipfile.ZIP_DEFLATED, 1)
        archive.writestr(zipfile.ZipInfo(_ARRAYS), arrays, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


def load(kind: type[T], data: bytes, *, max_bytes: int = 2**33) -> T:
    """`max_bytes` caps the unpacked size, for bytes that come from outside."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise ArchiveError(f"it unpacks to more than {max_bytes >> 20} MB")
            content, arrays = json.loads(_read(archive, _CONTENT)), _read(archive, _ARRAYS)
        value: T = _adapter(kind).validate_python(content, context=bytearray(arrays))
    except ValidationError as error:
        first = error.errors()[0]
        raise ArchiveError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except ArchiveError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError) as error:
        raise ArchiveError("it is damaged or of another format") from error
    return value


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError("it is damaged or of another format")
    with archive.open(member) as stream:
        return stream.read(member.file_size)
