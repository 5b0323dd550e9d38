"""Replacing an earlier export. It must stay one whole, so unlike results it stops at a file that was edited."""

import json
from pathlib import Path

from ...stimuli.errors import CitywError
from ..overwriting import check_writable, checksum

# Lists what was written, with a checksum of each file.
_MANIFEST = ".cityw-export.json"
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


def replaceable_files(folder: Path) -> list[Path]:
    """Return an earlier export's files, or refuse a folder that is neither that nor empty."""
    if folder.exists() and not folder.is_dir():
        raise CitywError(f"{folder} is a file: choose a folder for the export")
    if not (folder / _MANIFEST).is_file():
        if any(path.name not in _SYSTEM_FILES for path in folder.glob("*")):
            raise CitywError(f"{folder} has other files in it: export to a new or empty folder")
        return []
    try:
        written = dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (ValueError, TypeError):
        raise CitywError(f"{folder / _MANIFEST} is damaged: export to a new folder") from None
    ours = [path for path in sorted(folder.rglob("*")) if path.relative_to(folder).as_posix() in written]
    for path in ours:
        if checksum(path.read_bytes()) != written[path.relative_to(folder).as_posix()]:
            raise CitywError(f"{path} was edited after it was exported: delete it, or export to a new folder")
    return ours


def replace_folder(folder: Path, files: dict[str, str]) -> None:
    """Put these texts in the place of an earlier export's files, in order."""
    earlier = set(replaceable_files(folder))
    for name in files:
        if (folder / name).exists() and folder / name not in earlier:
            raise CitywError(f"{folder / name} is not from an export: move it, or export to a new folder")
    # All are checked before any is deleted, so that one open file does not leave half an export.
    for path in earlier:
        check_writable(path)
    for path in earlier:
        path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    checksums = {name: checksum(text.encode()) for name, text in files.items()}
    (folder / _MANIFEST).write_bytes(json.dumps(checksums, indent=1).encode())
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
