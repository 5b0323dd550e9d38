"""Which files in a folder may hold trials, and which study a file belongs to."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ...experiment.enrolment.roster import ROSTER_FILE
from ...experiment.files.spreadsheet import holds_json_rows
from ...experiment.settings import SETTINGS_FILE, settings_file
from ...experiment.storage.data_folder import withdrawn
from ...stimuli.errors import CitywError
from .cells import squeeze

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

EXPORT_FILE = "dataset_description.json"
OUTPUT_FILE = ".cityw-output.json"
_OUTPUT_FOLDERS = ("tables", "figures", "manuscript")
_TABLES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")
_UNREADABLE = (".sav", ".rds", ".rdata", ".dta", ".numbers", ".parquet", ".jsonl", ".ndjson", ".zip", ".gz")
_LITTER = (".", "~$", "__MACOSX", "__pycache__", "$RECYCLE.BIN", "System Volume Information")
_SESSION_NAME = re.compile(r"subject-(\w+)_task-([^_]+)_data|(.+)_([^_]+)")


@dataclass
class FoundFiles:
    """What a search turned up."""

    # Each table, and whether the user named it, in which case it has to hold trials.
    tables: dict[Path, bool] = field(default_factory=dict)
    sidecars: set[Path] = field(default_factory=set)
    folders: list[Path] = field(default_factory=list)
    exports: list[Path] = field(default_factory=list)
    withdrawn: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def as_paths(paths: Paths) -> list[Path]:
    """Return one path, or several, as a list."""
    if isinstance(paths, pd.DataFrame):
        raise CitywError("give a file or folder here; a DataFrame goes straight to analyze, fit or predict")
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed:
        raise CitywError("no data file or folder was given")
    return [Path(path).expanduser() for path in listed]


def find_files(paths: list[Path]) -> FoundFiles:
    """Search files and folders. An export inside a folder is only noted, as it repeats that folder's data."""
    found = FoundFiles()
    visited: set[Path] = set()
    for path in paths:
        if path.is_dir():
            _search(path, found, visited)
        elif not path.exists():
            raise CitywError(f"{path}: no such file or folder")
        elif len(paths) == 1:
            found.tables[path] = True
        # A shell's * also names the sidecars, the roster, the launchers and Excel's lock files.
        elif _is_stray(path) or (path.suffix.lower() == ".json" and not holds_json_rows(path)):
            continue
        elif path.suffix.lower() in ("", ".json", *_TABLES, *_UNREADABLE):
            found.tables[path] = True
        else:
            found.notes.append(f"{path}: not read, as it is not a table")
    return found


def _is_stray(path: Path) -> bool:
    return path.name.startswith(_LITTER) or path.stem.lower() == "roster" or SETTINGS_FILE in path.name


def _search(folder: Path, found: FoundFiles, visited: set[Path]) -> None:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    found.folders.append(folder)
    found.withdrawn |= dict.fromkeys(withdrawn(folder), folder)
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise CitywError(f"{folder}: cannot be searched ({error.strerror})") from None
    names = {path.name for path in entries}
    # Beside its data, an export has a codebook and a wide table.
    for path in [folder / "data"] if EXPORT_FILE in names and "data" in names else entries:
        suffix = path.suffix.lower()
        if _is_stray(path) or (OUTPUT_FILE in names and path.name in _OUTPUT_FOLDERS):
            continue
        if not path.is_dir():
            if suffix in _TABLES or (suffix == ".json" and holds_json_rows(path)):
                found.tables.setdefault(path, False)
            elif suffix == ".json":
                found.sidecars.add(path)
            elif suffix in _UNREADABLE:
                found.notes.append(f"{path}: not read; if it holds trials, unpack it or save it as CSV")
        elif (path / EXPORT_FILE).is_file():
            found.exports.append(path)
        elif not (path / "pyvenv.cfg").exists():
            _search(path, found, visited)


def named_session(path: Path, tasks: Iterable[str]) -> tuple[str, str] | None:
    """Return the participant and the task, if a file is named as a session log or an export names it."""
    if (match := _SESSION_NAME.fullmatch(path.stem)) is None:
        return None
    participant, name = filter(None, match.groups())
    return next(((participant, task) for task in tasks if name in (task, squeeze(task))), None)


def study_folder(folder: Path) -> Path | None:
    """Return the nearest folder with settings, a roster or an export's description, at or above this one."""
    folder = folder.resolve()
    marks = (ROSTER_FILE, "roster.xlsx", EXPORT_FILE)
    for depth, above in enumerate([folder, *folder.parents]):
        # Much further up, a settings.toml is more likely another program's.
        holds = depth <= 2 or folder.is_relative_to(above / "data")
        if holds and (settings_file(above) or any((above / mark).is_file() for mark in marks)):
            return above
    return None
