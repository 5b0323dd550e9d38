"""One checked table of trials, from files or from a DataFrame."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ...stimuli.errors import CitywError
from ..data.files import Paths, as_paths
from ..data.remarks import RECORD_FOLDERS, with_records
from ..data.trials import Loaded, from_files, from_frame
from ..data.whole import REMEMBERED, remember_sessions
from ..tasks import ANALYSES
from .criteria import with_criteria

DATA_RULES = {name: analysis.rules for name, analysis in ANALYSES.items()}


def load(paths: Paths, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Read data files into one table, with a row for each trial.

    Parameters
    ----------
    paths
        A file or a folder, or several. Folders are searched with their subfolders.
    columns
        For another program's files: their column names, each with the name that it has here.
        docs/other-programs.md shows how to supply a missing column, translate values and skip rows.

    Returns
    -------
    pandas.DataFrame
        Sorted by task, participant and trial. It has every column of the file format, then `file`,
        `study_so_far`, `full_length` and `criterion_run`, then any others as text.
        Whatever was passed over, such as a copy or a torn row, is logged as a warning
        and kept in ``attrs["notes"]``.

    Raises
    ------
    CitywError
        If a file is damaged or ambiguous. The message names the file, the row and the cause.

    Examples
    --------
    >>> trials = load(["station-1", "station-2"])  # doctest: +SKIP
    >>> trials = load("builder", {"slider.response": "response", "task:": "city-w"})  # doctest: +SKIP
    """
    searched = as_paths(paths)
    trials, empty, found = load_all(searched, columns)
    notes = [f"{session.file}: the session has no trials" for session in empty] + found.notes
    if trials.empty:
        raise CitywError(no_data(searched, notes))
    for note in notes:
        logging.getLogger("cityw").warning("%s", note)
    trials.attrs = {"notes": tuple(notes), "empty": tuple(map(tuple, empty))}
    if folders := with_records(found.folders):
        trials.attrs[RECORD_FOLDERS] = folders
    return trials


def load_all(paths: list[Path], columns: Mapping[str, str] | None) -> Loaded:
    """Do the work of `load`, but accept a study with no trials yet, and log nothing."""
    loaded = from_files(paths, columns or {}, DATA_RULES)
    # A saved table may have been edited since, so its remembered columns are worked out afresh.
    trials = loaded.trials.drop(columns=list(REMEMBERED), errors="ignore")
    return loaded._replace(trials=with_criteria(remember_sessions(trials, DATA_RULES)))


def no_data(paths: list[Path], notes: list[str]) -> str:
    """Return the message for a search that found no trials."""
    return f"no trials found in {', '.join(map(str, paths))}" + (f" ({notes[0]})" if notes else "")


def tidy(trials: pd.DataFrame) -> pd.DataFrame:
    """Give a table that was built or filtered by hand the checks, columns and types of `load`.

    Parameters
    ----------
    trials
        A row for each trial, in any order. Trial numbers may have gaps.

    Returns
    -------
    pandas.DataFrame
        A new table with the same index and row order. Other columns are kept as they are.

    Examples
    --------
    >>> row = dict(participant=7, task="Sort", trial=1, phase="test", block=1, item="AAAB", response="b")
    >>> tidy(pd.DataFrame([row])).loc[0, ["participant", "task", "item", "response"]].tolist()
    ['7', 'sort', 'aaab', 'B']
    """
    return with_criteria(remember_sessions(from_frame(trials, DATA_RULES), DATA_RULES))
