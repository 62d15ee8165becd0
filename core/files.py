"""A file that a user handed over, from a path or an upload."""

from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError

MAX_BYTES = 200 * 2**20


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "File":
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(
                    f"{path.name} is larger than {MAX_BYTES >> 20} MB. Split it into smaller files."
                )
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from error

    def text(self) -> str:
        from charset_normalizer import from_bytes

        best = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if best is None:
            raise InputError(f"{self.name} is not readable text. Save it again as UTF-8.")
        return str(best)
