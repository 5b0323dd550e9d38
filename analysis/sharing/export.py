"""A folder to share, laid out as Psych-DS, with a codebook and a wide table."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...experiment.enrolment.scaffold import settings_text
from ...experiment.files.spreadsheet import cell_text
from ...experiment.settings import SETTINGS_FILE, Screen, Settings
from ...experiment.storage.columns import COLUMNS, format_needed, protect
from ...experiment.storage.provenance import study_changes
from ...stimuli.errors import CitywError, choose
from ..data.cells import squeeze
from ..data.convert import REQUIRED
from ..data.files import EXPORT_FILE, Paths
from ..data.history import POOL, design_notes, history_notes, one_table
from ..data.manifest import EXPORT, Manifest
from ..data.mapping import our_name
from ..data.people import answer_table, details
from ..data.recorded import Sidecars, in_run_order, settings_run, sidecars, study_settings
from ..data.refusals import SESSION
from ..data.remarks import excluded_by_hand, withdrawn_from
from ..data.selection import select
from ..data.sidecar_file import read_sidecar
from ..data.trials import require_whole_sessions
from ..data.whole import REMEMBERED
from ..pipeline.loading import DATA_RULES, load, tidy
from . import codebook
from .person_files import person_files
from .wide import wide_table

# Only what is listed here is shared, so a detail that sidecars gain later stays private.
_SHARED_DETAILS = (
    "format", "task", "condition", "group", "session", "seed", "pilot", "plan", "consented", "comprehension_errors",
    "design_digest", "settings_digest", "simulation", "settings",
)  # fmt: skip
_KEY_COLUMNS = ["participant", "exported_as"]
_MANIFEST_FILE = ".cityw-export.json"
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Export:
    """Where an export is, each participant's ID in it, and what to know before sharing it."""

    folder: Path
    ids: pd.DataFrame
    notes: tuple[str, ...]


def export(
    trials: pd.DataFrame | Paths,
    out: str | Path,
    *,
    columns: Mapping[str, str] | None = None,
    name: str | None = None,
    description: str | None = None,
    key: str | Path | None = None,
    keep_ids: bool = False,
    keep_details: bool = False,
    keep_columns: Collection[str] = (),
    keep_answers: bool = False,
) -> Export:
    """Write a folder to share, which `analyze` turns into the same tables.

    Parameters
    ----------
    trials
        Whole sessions as from `load`, or the files and folders to load.
    out
        A new or empty folder, or an earlier export, which is replaced.
    columns
        Another program's column names, as for `load`.
    name, description
        The dataset's, for dataset_description.json.
    key
        A new CSV file, outside `out`, for each participant's old and new ID.
    keep_ids
        Keep the IDs. By default they become S001, S002 and so on, in the same order.
    keep_details
        Keep the dates and the machine details in the sidecars.
    keep_columns
        Questions, and your own columns of the data or the roster, to include. By default none is, as they
        may identify people.
    keep_answers
        Include the answers to all questions.

    Returns
    -------
    Export
        Its `ids` has the columns participant and exported_as.

    Examples
    --------
    >>> shared = export("study", "shared", keep_columns=["age"])  # doctest: +SKIP
    >>> shared.ids  # doctest: +SKIP
    """
    out = Path(out).expanduser()
    key = None if key is None else Path(key).expanduser()
    _replaceable(out)
    if key is not None and key.resolve().is_relative_to(out.resolve()):
        raise CitywError(f"{key} is inside the export, where it would undo the new IDs: put it elsewhere")
    trials = tidy(trials) if isinstance(trials, pd.DataFrame) else load(trials, columns)
    trials = trials.sort_values([*SESSION, "trial"])
    require_whole_sessions(trials, DATA_RULES)
    extras = [str(column) for column in trials.columns if column not in (*COLUMNS, "file", *REMEMBERED)]
    known = details(trials)
    personal = [str(column) for column in known.columns]
    keep_columns = [column for column in keep_columns if our_name(column) not in COLUMNS]
    if keep_columns and not (extras or personal):
        raise CitywError(f"there is no extra column to keep, such as {next(iter(keep_columns))!r}")
    kept = list(
        dict.fromkeys(choose("extra column", column, [*extras, *personal]) for column in keep_columns)
    )
    answers = list(answer_table(trials)) if keep_answers else []
    shared = known[[column for column in personal if column in (*kept, *answers)]]

    empty = {
        (participant, task): Path(file) for participant, task, file in trials.attrs.get("empty", ()) if task
    }
    people = sorted({*trials["participant"], *(participant for participant, _ in empty)})
    # The new IDs sort as the old ones do, so that seeded resampling draws the same people.
    digits = max(3, len(str(len(people))))
    ids = {old: old if keep_ids else f"S{number:0{digits}}" for number, old in enumerate(people, 1)}

    key_text = _csv(_KEY_COLUMNS, (map(protect, pair) for pair in ids.items()))
    if key is not None and key.exists() and key.read_bytes() != key_text.encode():
        raise CitywError(f"{key} exists and is never overwritten: choose another name for the key")

    selection, recorded = select(trials), sidecars(trials)
    analysed = set(zip(selection.trials["participant"], selection.trials["task"], strict=True))
    ran = settings_run({session: recorded[session] for session in recorded if session in analysed})
    current = study_settings(trials)
    settings = current
    if ran and current:
        settings = ran.model_copy(update={"exclusions": current.exclusions, "hold": current.hold})
    abandoned = {
        session: sidecar for session, file in empty.items() if (sidecar := read_sidecar(file, ours=False))
    }
    files, used = _session_files(trials, [column for column in kept if column in extras], ids, empty)
    by_hand = excluded_by_hand(trials)
    files |= person_files(ids, _subjects(ids), shared, by_hand, len(withdrawn_from(trials)))
    files |= _sidecar_files(abandoned | recorded, ids, keep_details)
    pooled, _ = one_table(selection.trials, recorded, POOL)
    wide, meanings = wide_table(
        replace(selection, trials=pooled), people, (settings or Settings()).exclusions, by_hand, shared
    )
    files[codebook.WIDE_FILE] = _table(wide.assign(participant=wide["participant"].map(ids)))
    files[codebook.CODEBOOK_FILE] = _table(codebook.codebook(used, meanings))
    about = codebook.describe(selection, used, name, description)
    files["README.md"] = codebook.readme(about)
    if settings is not None:
        screen = Screen.model_validate({"font": settings.screen.font})
        files[SETTINGS_FILE] = settings_text(settings.model_copy(update={"screen": screen}))
    # The description goes first, as it keeps even a half-written export from being read as more data.
    files = {EXPORT_FILE: _json(about)} | files
    _replaceable(out).replace({file: text.encode() for file, text in files.items()})
    if key is not None:
        key.parent.mkdir(parents=True, exist_ok=True)
        key.write_bytes(key_text.encode())

    notes = [
        f"Included, but left out of analyses: {count} marked {reason}."
        for reason, count in selection.left_out["reason"].value_counts().items()
    ]
    notes += [*design_notes(selection.trials, recorded), *history_notes(selection.trials, recorded)]
    if current and not ran:
        notes.append(f"No sidecar records what was run, so {SETTINGS_FILE} is the study's current one.")
    elif current and ran and (edited := study_changes(ran, current)):
        notes.append(
            f"{SETTINGS_FILE} has the settings that were last run, not the current {', '.join(edited)}."
        )
    if omitted := [column for column in extras if column not in kept]:
        notes.append(f"Extra columns not included (see --keep-column): {', '.join(omitted)}.")
    if omitted := [column for column in personal if column not in shared]:
        notes.append(f"Answers and roster columns not included (see --keep-column): {', '.join(omitted)}.")
    if len(shared.columns):
        notes.append(f"Before sharing, check that these identify nobody: {', '.join(shared.columns)}.")
    return Export(out, pd.DataFrame(ids.items(), columns=_KEY_COLUMNS), tuple(notes))


def _replaceable(folder: Path) -> Manifest:
    """Refuse a folder that is neither empty nor an earlier export, which must be replaced as one whole."""
    if folder.exists() and not folder.is_dir():
        raise CitywError(f"{folder} is a file: choose a folder for the export")
    in_use = any(path.name not in _SYSTEM_FILES for path in folder.glob("*"))
    if in_use and not (folder / _MANIFEST_FILE).is_file():
        raise CitywError(f"{folder} has other files in it: export to a new or empty folder")
    manifest = Manifest(folder / _MANIFEST_FILE, EXPORT)
    if edited := manifest.edited():
        raise CitywError(
            f"{edited[0]} was edited after it was exported: delete it, or export to a new folder"
        )
    return manifest


def _session_files(
    trials: pd.DataFrame, extras: list[str], ids: dict[str, str], empty: Collection[tuple[str, str]]
) -> tuple[dict[str, str], list[str]]:
    """Return each session's data file by name, and the columns that any of them has."""
    shared = trials[[*COLUMNS, *extras]].assign(
        participant=trials["participant"].map(ids),
        # In another program's files, a session column means something else.
        session=trials["session"].where(trials["format"].notna()),
        format=trials["format"].fillna(trials["task"].map(lambda task: format_needed(task, has_group=False))),
    )
    subjects = _subjects(ids)
    files = {_file_name(subjects, *session, "csv"): _csv(REQUIRED, []) for session in sorted(empty)}
    cells, names = _cells(shared), shared.columns.to_numpy()
    required = shared.columns.isin(REQUIRED)
    used = required.copy()
    for rows in trials.groupby(SESSION).indices.values():
        filled = required | (cells[rows] != "").any(axis=0)
        used |= filled
        participant, task = (trials[column].iloc[rows[0]] for column in SESSION)
        files[_file_name(subjects, participant, task, "csv")] = _csv(names[filled], cells[rows][:, filled])
    return files, names[used].tolist()


def _sidecar_files(recorded: Sidecars, ids: dict[str, str], details: bool) -> dict[str, str]:
    subjects, files = _subjects(ids), {}
    for number, (participant, task) in enumerate(in_run_order(recorded), 1):
        sidecar = recorded[participant, task]
        content = sidecar if details else _anonymous(sidecar) | {"run_order": number}
        files[_file_name(subjects, participant, task, "json")] = _json(
            content | {"participant": ids[participant]}
        )
    return files


def _file_name(subjects: dict[str, str], participant: str, task: str, suffix: str) -> str:
    return f"data/subject-{subjects[participant]}_task-{squeeze(task)}_data.{suffix}"


def _subjects(ids: dict[str, str]) -> dict[str, str]:
    """Psych-DS allows only letters and digits in a file name's values, and some disks ignore case."""
    taken: set[str] = set()
    subjects = {}
    for old, new in ids.items():
        subject = re.sub(r"[^A-Za-z0-9]", "", new)[:64] or "x"
        while subject.lower() in taken:
            subject += "x"
        taken.add(subject.lower())
        subjects[old] = subject
    return subjects


def _anonymous(sidecar: dict[str, Any]) -> dict[str, Any]:
    """Of the screen only the refresh rate stays, as timing faults are counted in frames."""

    def screen(part: dict[str, Any]) -> dict[str, Any]:
        return {"screen": _only(part.get("screen"), "refresh_rate") or None}

    shared = _only(sidecar, *_SHARED_DETAILS) | screen(sidecar)
    shared["settings"] = shared["settings"] | {"screen": _only(shared["settings"].get("screen"), "font")}
    shared["versions"] = _only(sidecar.get("versions"), "cityw", "psychopy")
    shared["sittings"] = [
        _only(sitting, "first_trial", "version", "gap", "paused_trials") | screen(sitting)
        for sitting in sidecar.get("sittings", [])
    ]
    return shared


def _only(content: dict[str, Any] | None, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in (content or {}).items() if key in keys}


def _cells(frame: pd.DataFrame) -> NDArray[np.object_]:
    """Spell every cell. Numbers keep all their digits, and text is safe to open in a spreadsheet."""
    spelled = []
    for _, series in frame.items():
        codes, values = series.factorize()
        texts = [protect(value) if isinstance(value, str) else cell_text(value) for value in values.tolist()]
        spelled.append(np.array([*texts, ""], dtype=object)[codes])
    return np.column_stack(spelled)


def _table(frame: pd.DataFrame) -> str:
    return _csv(frame.columns, _cells(frame))


def _csv(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([map(protect, header), *rows])
    return text.getvalue()


def _json(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"
