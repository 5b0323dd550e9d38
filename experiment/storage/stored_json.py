"""Reading the JSON files that lie beside the trials."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ...stimuli.errors import CitywError
from ..files.spreadsheet import read_text
from .columns import FORMAT_VERSION


class StoredJson(BaseModel):
    """A file that names the version of its format."""

    model_config = ConfigDict(defer_build=True)

    format: int = 1

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a file, or say why it cannot be used."""
        try:
            stored = cls.model_validate_json(read_text(path))
        except ValidationError as error:
            problem = error.errors()[0]
            cause = f"{'.'.join(map(str, problem['loc']))} {problem['msg']}".strip()
            raise CitywError(f"{path} is damaged, or from a newer cityw: {cause}") from None
        if stored.format > FORMAT_VERSION:
            raise CitywError(f"{path} has format {stored.format}: update cityw to read it")
        return stored
