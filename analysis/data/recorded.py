"""What sessions ran with: their sidecars, their designs, and the study's settings."""

import json
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ...experiment.settings import SETTINGS_FILE, Settings, find_settings, settings_file
from ...experiment.storage.log import data_path
from ...experiment.storage.provenance import design_changes
from ...experiment.storage.sidecar import Sidecar
from ...experiment.tasks import TASKS
from ...stimuli.errors import CitywError
from .files import study_folder
from .refusals import SESSION
from .selection import select, sessions

Sidecars = dict[tuple[str, str], dict[str, Any]]


def check_one_design(table: pd.DataFrame) -> None:
    """Refuse rows of `sessions` that ran one task under different designs."""
    table = table.assign(name=table["file"].fillna("participant " + table["participant"]))
    for task, of_task in table.groupby("task"):
        if of_task["design"].nunique() < 2:
            continue
        designs = of_task["design"].map(_equivalent_digests(of_task, str(task)))
        groups = [names.unique().tolist() for _, names in of_task["name"].groupby(designs)]
        if len(groups) > 1:
            listed = " against ".join(
                ", ".join(files[:3]) + (f" and {len(files) - 3} more" if files[3:] else "")
                for files in sorted(groups, key=len)
            )
            raise CitywError(f"{task} was run under different designs, so analyse these apart: {listed}")


def _equivalent_digests(table: pd.DataFrame, task: str) -> dict[str, str]:
    """Map each design digest to the first that means the same: a newer cityw may digest more settings."""
    equivalent: dict[str, str] = {}
    distinct: dict[str, Settings] = {}
    for digest, same_digest in table.groupby("design"):
        equivalent[str(digest)] = str(digest)
        sidecar = next(filter(None, map(_find_sidecar, same_digest.to_dict("records"))), None)
        if sidecar is None:
            continue
        settings = Settings.model_validate_json(json.dumps(sidecar["settings"]))
        alike = [other for other, earlier in distinct.items() if not design_changes(earlier, settings, task)]
        if alike:
            equivalent[str(digest)] = alike[0]
        else:
            distinct[str(digest)] = settings
    return equivalent


def sidecars(trials: pd.DataFrame) -> Sidecars:
    """Return the JSON file beside each session's data file, by participant and task, where it has one."""
    found = {}
    for session in sessions(trials).to_dict("records"):
        if sidecar := _find_sidecar(session):
            found[session["participant"], session["task"]] = sidecar
    return found


def _find_sidecar(session: Mapping[Hashable, Any]) -> dict[str, Any]:
    if pd.isna(session["file"]):
        return {}
    file, ours = Path(session["file"]), pd.notna(session["format"])
    # A file may hold many sessions, or be a renamed copy.
    keys = ["session"] if ours and pd.notna(session["session"]) else SESSION
    for path in (file, data_path(file.parent, session["participant"], session["task"])):
        sidecar = read_sidecar(path, ours)
        if all(sidecar.get(key) == session[key] for key in keys):
            return sidecar
    return {}


def read_sidecar(data_file: Path, ours: bool) -> dict[str, Any]:
    """Return a data file's sidecar, or nothing. Beside another program's file, JSON may be anything."""
    path = data_file.with_suffix(".json")
    try:
        return Sidecar.read(path).model_dump(mode="json", exclude_unset=True) if path.is_file() else {}
    except CitywError:
        if ours:
            raise
        return {}


def study_settings(trials: pd.DataFrame) -> Settings | None:
    """Return the settings of the study folder that holds the files, else those in the sidecars, else None.

    The folder comes first, so that exclusion rules that were edited after the run apply. What the
    participants met is in `sidecars`.
    """
    folders = {
        study_folder(folder) for folder in {Path(file).parent for file in trials["file"].dropna().unique()}
    }
    studies = {
        f"{folder / SETTINGS_FILE}": find_settings(folder)
        for folder in sorted(filter(None, folders))
        if settings_file(folder)
    }
    if studies:
        return _agreed(studies, "make them alike")

    recorded = sidecars(select(trials).trials)
    # Most sessions have the same settings, so each version is parsed once.
    distinct = {(task, json.dumps(content["settings"])): who for (who, task), content in recorded.items()}
    parsed = {(task, who): Settings.model_validate_json(text) for (task, text), who in distinct.items()}
    if not parsed:
        return None
    named = {f"the {task} sidecar of {who}": settings for (task, who), settings in parsed.items()}
    designs = {TASKS[task].section: getattr(ran, TASKS[task].section) for (task, _), ran in parsed.items()}
    return _agreed(named, f"put the {SETTINGS_FILE} to use beside the data").model_copy(update=designs)


def _agreed(candidates: dict[str, Settings], remedy: str) -> Settings:
    (first, settings), *others = candidates.items()
    for name, other in others:
        for section in ("exclusions", "hold"):
            if getattr(other, section) != getattr(settings, section):
                raise CitywError(f"{first} and {name} differ in [{section}]: {remedy}")
    return settings
