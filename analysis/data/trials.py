"""One checked table of trials. Files and DataFrames go through the same parsers and checks."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...experiment.storage.columns import COLUMNS
from ...stimuli.errors import CitywError
from . import cells
from .checks import check_sessions, check_whole_sessions
from .convert import TEXT, convert, parse, require_columns
from .copies import check_ids, merge_copies
from .files import FoundFiles
from .mapping import our_name
from .reading import EmptySession, read_files
from .refusals import ROW, SESSION, SOURCE, cells_of
from .response_times import MILLISECONDS
from .rules import RulesByTask

_FRAME = "the trials"


class Loaded(NamedTuple):
    """The trials, the sessions that have none, and what else the search found."""

    trials: pd.DataFrame
    empty: list[EmptySession]
    found: FoundFiles


def from_files(paths: list[Path], columns: Mapping[str, str], rules: RulesByTask) -> Loaded:
    """Return the whole sessions under these paths, sorted by task, participant and trial."""
    raw, headers, empty, found = read_files(paths, columns, rules)
    trials = convert(raw, headers, rules)
    found.notes += _ignored_condition(raw, trials)
    trials = merge_copies(trials, found)
    check_sessions(trials, rules)
    check_whole_sessions(trials, rules)

    extras = raw[raw.columns.difference([*trials.columns, "file"], sort=False)].loc[trials.index]
    files = trials[SOURCE].astype(TEXT).rename("file")
    trials = pd.concat([trials[list(COLUMNS)], files, extras.mask(extras == "").astype(TEXT)], axis=1)
    # A sidecar is also left on its own when its rows are moved into another file.
    started = set(trials.loc[trials["trial"] == 1, SESSION].itertuples(index=False))
    empty = [
        session
        for session in empty
        if not (session.file.endswith(".json") and (session.participant, session.task) in started)
    ]
    return Loaded(trials.reset_index(drop=True), empty, found)


def from_frame(frame: pd.DataFrame, rules: RulesByTask) -> pd.DataFrame:
    """Return any subset of trials, checked and typed, with its index, order and other columns."""
    if not isinstance(frame, pd.DataFrame):
        raise CitywError(f"the trials must be a DataFrame, as `load` returns, not {type(frame).__name__}")
    if len(frame) == 0:
        raise CitywError("there are no trials")
    frame = _under_our_names(frame)
    if frame.columns.has_duplicates:
        raise CitywError(f"{_FRAME}: two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    require_columns(_FRAME, frame.columns)
    raw = _with_places(frame)
    trials = convert(raw, {_FRAME: frame.columns}, rules)
    notes = _ignored_condition(raw, trials)
    check_ids(trials, {})
    check_sessions(trials, rules)

    files = parse(raw, "file", str) if "file" in raw else pd.Series(index=raw.index, dtype=TEXT)
    trials = trials[list(COLUMNS)].assign(file=files).set_axis(frame.index)
    extras = frame.columns.difference(trials.columns, sort=False)
    if len(extras):
        trials = pd.concat([trials, frame[extras]], axis=1)
    trials.attrs = frame.attrs
    for note in notes:
        logging.getLogger("cityw").warning("%s", note)
        trials.attrs["notes"] = (*trials.attrs.get("notes", ()), note)
    return trials


def _under_our_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Read column names as a file's are read. An index such as `participant` becomes a column again."""
    for level in [name for name in frame.index.names if our_name(str(name)) in COLUMNS]:
        frame = frame.reset_index(level, drop=level in frame.columns)
    spellings = {name: our_name(str(name)) for name in frame.columns}
    renames = {
        old: new for old, new in spellings.items() if new in (*COLUMNS, MILLISECONDS) and new not in frame
    }
    frame = frame.rename(columns=renames)
    if "rt" not in frame and list(frame.columns).count(MILLISECONDS) == 1:
        frame = frame.rename(columns={MILLISECONDS: "rt"})
        frame["rt"] = parse(_with_places(frame), "rt", cells.number).to_numpy() / 1000
    return frame


def require_whole_sessions(trials: pd.DataFrame, rules: RulesByTask) -> None:
    """Refuse checked trials from which rows are missing. Each session's rows must be in order."""
    check_whole_sessions(_with_places(trials), rules)


def _with_places(frame: pd.DataFrame) -> pd.DataFrame:
    known = frame[[name for name in (*COLUMNS, "file") if name in frame]].reset_index(drop=True)
    # pandas would copy the notes at every step.
    known.attrs = {}
    known[SOURCE] = _FRAME
    known[ROW] = frame.index.to_numpy()
    return known


def _ignored_condition(raw: pd.DataFrame, trials: pd.DataFrame) -> list[str]:
    if "condition" not in raw:
        return []
    given = parse(raw, "condition", cells.label)
    ignored = given.notna() & trials["condition"].isna() & (given != trials["group"])
    if not ignored.any():
        return []
    row = cells_of(trials, ignored.idxmax())
    return [
        f"{row['place']}: {row['task']} has no conditions, and this one is not the session's group, so it is ignored"
    ]
