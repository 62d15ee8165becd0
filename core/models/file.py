"""The model file: JSON and arrays in a zip, which another hospital can import and score with."""

from dataclasses import dataclass
from typing import Literal

from core import archive
from core.errors import InputError
from core.models.checks import check_model
from core.models.model import Model

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 200 * 2**20


@dataclass(frozen=True)
class _Header:
    format: Literal["radrisk-model"]
    version: int


@dataclass(frozen=True)
class ModelFile(_Header):
    name: str
    model: Model


def export_model(model: Model, name: str) -> bytes:
    if model.holds_patient_rows:
        raise InputError(f"{name} cannot work without patients' rows, so it cannot be exported.")
    return archive.dump(ModelFile("radrisk-model", FORMAT_VERSION, name, model))


def import_model(data: bytes) -> ModelFile:
    try:
        version = archive.load(_Header, data, max_bytes=MAX_UNPACKED_BYTES).version
        if version > FORMAT_VERSION:
            raise InputError(
                f"This model file has format {version}, and this RadRisk reads up to format "
                f"{FORMAT_VERSION}. Upgrade RadRisk, then import it again."
            )
        file = archive.load(ModelFile, data, max_bytes=MAX_UNPACKED_BYTES)
        check_model(file.model)
    except ValueError as error:
        raise InputError(
            f"This is not a usable RadRisk model file: {error}. Ask for it to be exported again."
        ) from error
    return file
