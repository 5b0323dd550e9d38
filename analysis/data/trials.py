"""One checked table of trials. Files and DataFrames go through the same parsers and checks."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...experiment.storage.columns import COLUMNS
from ...stimuli.errors import CitywError
from . import cells
from .checks import check_sessions, check_whole_sessions
from .convert import TEXT, convert, parse, require_columns
from .copies import merge_copies
from .files import FoundFiles
from .reading import EmptySession, read_files
from .refusals import ROW, SESSION, SOURCE, cells_of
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
    if frame.columns.has_duplicates:
        raise CitywError(f"{_FRAME}: two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    require_columns(_FRAME, frame.columns)
    raw = _with_places(frame)
    trials = convert(raw, {_FRAME: frame.columns}, rules)
    check_sessions(trials, rules)

    files = parse(raw, "file", str) if "file" in raw else pd.Series(index=raw.index, dtype=TEXT)
    trials = trials[list(COLUMNS)].assign(file=files).set_axis(frame.index)
    extras = frame.columns.difference(trials.columns, sort=False)
    if len(extras):
        trials = pd.concat([trials, frame[extras]], axis=1)
    trials.attrs = frame.attrs
    return trials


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
    ignored = parse(raw, "condition", cells.label).notna() & trials["condition"].isna()
    if not ignored.any():
        return []
    row = cells_of(trials, ignored.idxmax())
    return [f"{row['place']}: {row['task']} has no conditions, so all are pooled"]
