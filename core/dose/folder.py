"""Hundreds of files in a folder or a zip, each read only when it is wanted."""

import io
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import overload

from core.errors import InputError
from core.files import MAX_BYTES, File

MOST_FILES = 100_000

_MOST_PACKING = 100  # DVH exports and dose grids pack to between a half and a thirtieth
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet. Its name is its path within the folder or zip."""

    name: str
    read: Callable[[], File]


class Folder(Sequence[File]):
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> File: ...
    @overload
    def __getitem__(self, index: slice) -> "Folder": ...
    def __getitem__(self, index: int | slice) -> "File | Folder":
        if isinstance(index, slice):
            return Folder(self.entries[index])
        return self.entries[index].read()


def read_folder(*paths: Path) -> Folder:
    """The files under each path, which may be a folder, a zip or a single file."""
    entries: list[Entry] = []
    for root in paths:
        if not root.exists():
            raise InputError(f"There is no folder or file {root}. Check the path.")
        found = sorted(filter(Path.is_file, root.rglob("*"))) if root.is_dir() else [root]
        for path in found:
            name = path.relative_to(root).as_posix() if root.is_dir() else path.name
            if path.suffix.casefold() == ".zip":
                entries += _members(name, path, path.stat().st_size)
            elif path == root or not _is_clutter(name):
                entries.append(Entry(name, partial(_read_path, name, path)))
    if not entries:
        raise InputError(f"There are no files in {', '.join(map(str, paths))}. Check the path.")
    return Folder(entries)


def entries_of(files: Sequence[File]) -> list[Entry]:
    """The files, with each zip's members in its place."""
    if isinstance(files, Folder):
        return list(files.entries)
    entries = []
    for file in files:
        if file.name.casefold().endswith(".zip"):
            entries += _members(file.name, io.BytesIO(file.data), len(file.data))
        elif not _is_clutter(file.name):
            entries.append(Entry(file.name, partial(File, file.name, file.data)))
    return entries


def _is_clutter(name: str) -> bool:
    """What operating systems leave in folders."""
    clutter = ("__macosx", "thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in clutter for part in name.casefold().split("/"))


def _read_path(name: str, path: Path) -> File:
    return File(name, File.read(path).data)


def _members(name: str, source: Path | io.BytesIO, size: int) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS:
        return [_refused(name, "it is a damaged zip. Pack the files again.")]
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    unpacked = sum(member.file_size for member in members)
    if len(members) > MOST_FILES or unpacked > max(MAX_BYTES // 4, _MOST_PACKING * size):
        return [_refused(name, "it unpacks to too much. Unpack it, and give the folder.")]
    return [
        Entry(path := f"{name}/{member.filename}", partial(_read_member, path, archive, member))
        for member in members
        if not _is_clutter(member.filename.removeprefix("./"))
    ] or [_refused(name, "it is an empty zip. Pack the files again.")]


def _read_member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    if member.file_size > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES >> 20} MB. Export fewer structures.")
    try:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with archive.open(member) as stream:
            return File(name, stream.read(member.file_size))
    except _ZIP_ERRORS as error:
        raise InputError(
            "it is damaged, has a password or is packed in an unusual way. Unpack the zip, and "
            "give the folder."
        ) from error


def _refused(name: str, reason: str) -> Entry:
    def refuse() -> File:
        raise InputError(reason)

    return Entry(name, refuse)
