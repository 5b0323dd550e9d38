"""The sidecar beside one data file."""

from pathlib import Path
from typing import Any

from ...experiment.storage.sidecar import Sidecar
from ...stimuli.errors import CitywError


def read_sidecar(data_file: Path, ours: bool) -> dict[str, Any]:
    """Return a data file's sidecar, or nothing. Beside another program's file, JSON may be anything."""
    path = data_file.with_suffix(".json")
    try:
        return Sidecar.read(path).model_dump(mode="json", exclude_unset=True) if path.is_file() else {}
    except CitywError:
        if ours:
            raise
        return {}
