"""What sessions ran with: their sidecars, their order, and the study's settings."""

import json
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ...experiment.settings import SETTINGS_FILE, Settings, find_settings, settings_file, with_groups
from ...experiment.storage.log import data_path
from ...experiment.tasks import TASKS
from ...stimuli.errors import CitywError
from .files import study_folder
from .refusals import SESSION
from .selection import select, sessions
from .sidecar_file import read_sidecar

Sidecars = dict[tuple[str, str], dict[str, Any]]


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


def settings_of(sidecar: dict[str, Any]) -> Settings:
    """Return the settings that a session ran with."""
    return Settings.model_validate_json(json.dumps(sidecar["settings"]))


def in_run_order(recorded: Sidecars) -> list[tuple[str, str]]:
    """Return the sessions from the first that was started to the last."""

    def start(session: tuple[str, str]) -> tuple[int, str]:
        sittings = recorded[session].get("sittings") or [{}]
        return recorded[session].get("run_order") or 0, sittings[0].get("started", "")

    return sorted(recorded, key=start)


def settings_run(recorded: Sidecars) -> Settings | None:
    """Return the settings that were last run, with a table for each group that has sessions."""
    by_group: dict[str, Sidecars] = {}
    for session, sidecar in recorded.items():
        if group := sidecar.get("group"):
            by_group.setdefault(group, {})[session] = sidecar
    if by_group:
        return with_groups({group: _latest_settings(by_group[group]) for group in sorted(by_group)})
    return _latest_settings(recorded) if recorded else None


def _latest_settings(recorded: Sidecars) -> Settings:
    """Return the settings of the latest session, with each task's own from that task's latest."""
    ordered = in_run_order(recorded)
    latest = {TASKS[task].section: recorded[participant, task] for participant, task in ordered}
    ran = {section: settings_of(sidecar) for section, sidecar in latest.items()}
    last = settings_of(recorded[ordered[-1]])
    designs = {section: getattr(settings, section) for section, settings in ran.items()}
    wordings = {section: getattr(settings.wording, section) for section, settings in ran.items()}
    return last.model_copy(update=designs | {"wording": last.wording.model_copy(update=wordings)})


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
