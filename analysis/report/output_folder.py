"""Writing results into a folder again, without touching a file that someone else made."""

import json
import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from ...stimuli.errors import CitywError
from ..data.files import OUTPUT_FILE
from ..overwriting import check_writable, checksum, unwritable

# The kind of result that has a report and a manuscript.
ANALYSIS = "analysis"
REPORT_FILE, WORD_FILE = "report.html", "manuscript/results.docx"
# For each kind of result, its files and their checksums: two of them while a file is being replaced.
Record = dict[str, dict[str, list[str]]]


def check_folder(folder: str | os.PathLike[str], kind: str) -> None:
    """Refuse, before a long computation, a folder that this kind of result could not be saved in."""
    folder = Path(folder).expanduser()
    certain = [REPORT_FILE, WORD_FILE] if kind == ANALYSIS else [f"tables/{kind}.csv"]
    _check(folder, _read_record(folder), kind, dict.fromkeys(certain, b""))


def replace_files(folder: Path, kind: str, files: Mapping[str, bytes]) -> list[Path]:
    """Put these files in the place of this kind's earlier ones. Return where any edited ones were kept."""
    record = _read_record(folder)
    _check(folder, record, kind, files)
    earlier, sums = record.get(kind, {}), {name: [checksum(content)] for name, content in files.items()}
    path = folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Recorded first, so that an interrupted run's files are still known as ours.
        both = {name: earlier.get(name, []) + sums.get(name, []) for name in earlier | sums}
        _write(folder / OUTPUT_FILE, json.dumps(record | {kind: both}).encode())
        kept = []
        for name in both:
            path = folder / name
            if path.is_file() and checksum(path.read_bytes()) not in both[name]:
                kept.append(_set_aside(path))
            if name in files:
                _write(path, files[name])
            elif path.is_file():
                path.unlink()
        _write(folder / OUTPUT_FILE, json.dumps(record | {kind: sums}, indent=1).encode())
    except OSError as error:
        raise unwritable(path, error) from None
    return kept


def _read_record(folder: Path) -> Record:
    try:
        stored = json.loads((folder / OUTPUT_FILE).read_bytes())
        return {
            kind: {name: list(sums) for name, sums in files.items() if _is_inside(name)}
            for kind, files in stored.items()
        }
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, TypeError, AttributeError):
        raise CitywError(f"{folder / OUTPUT_FILE} is damaged: choose another folder") from None


def _is_inside(name: str) -> bool:
    return not (PurePosixPath(name).is_absolute() or ".." in name.split("/") or set(name) & set(":\\"))


def _check(folder: Path, record: Record, kind: str, files: Mapping[str, bytes]) -> None:
    ours = record.get(kind, {})
    for parent in dict.fromkeys([folder, folder / "figures", *((folder / name).parent for name in files)]):
        nearest = next(each for each in (parent, *parent.parents) if os.path.lexists(each))
        if not nearest.is_dir():
            raise CitywError(f"{nearest} is a file, where a folder is needed: choose another folder")
        if not os.access(nearest, os.W_OK):
            raise CitywError(f"{nearest} cannot be written to: choose another folder")
    for name in dict.fromkeys([*files, *ours]):
        path = folder / name
        if not os.path.lexists(path):
            continue
        if name not in ours and not (path.is_file() and path.read_bytes() == files[name]):
            owner = next((f"the {other} in that folder" for other in record if name in record[other]), None)
            whose = f"belongs to {owner}" if owner else "is not on record as cityw's output"
            raise CitywError(f"{path} {whose}, and would be overwritten: move it, or choose another folder")
        check_writable(path)


def _set_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-edited" + (f"-{n}" if n > 1 else "")) for n in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
