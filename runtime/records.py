"""Read a stored record, or say which file is wrong and how."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from .errors import StoreError, first_problem
from .files import path_text

Record = TypeVar("Record", bound=BaseModel)


def read_record(kind: type[Record], file: Path, remedy: str = "") -> Record:
    try:
        return kind.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise StoreError(
            f"{path_text(file)} is not valid: {first_problem(error)}", remedy
        ) from None
