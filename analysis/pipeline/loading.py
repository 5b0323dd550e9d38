"""One checked table of trials, from files or from a DataFrame."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...stimuli.errors import CitywError
from ..data.cells import label
from ..data.checks import check_sessions, check_whole_sessions, name_piles
from ..data.convert import convert
from ..data.copies import merge_copies
from ..data.files import Found, Paths, as_paths
from ..data.frames import from_frame, to_frame
from ..data.reading import EmptySession, read_files
from ..data.sheet import Coded


class Loaded(NamedTuple):
    """The trials, the sessions that have none, and what else the search found."""

    trials: pd.DataFrame
    empty: list[EmptySession]
    found: Found


def load(paths: Paths, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Read data files into one table, with a row for each trial.

    Parameters
    ----------
    paths
        A file or a folder, or several. Folders are searched with their subfolders.
    columns
        For another program's files: their column names, each with the name that it has here.
        docs/data.md also shows how to supply a missing column, translate values and skip rows.

    Returns
    -------
    pandas.DataFrame
        Sorted by task, participant and trial. It has every column of the file format, then `file`, then
        any others as text. Whatever was passed over, such as a copy or a torn row, is logged as a warning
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
    return trials


def load_all(paths: list[Path], columns: Mapping[str, str] | None) -> Loaded:
    """Do the work of `load`, but accept a study with no trials yet, and log nothing."""
    text, empty, found = read_files(paths, columns or {})
    sheet = name_piles(convert(text))
    ignored = text.parse("condition", label).filled & ~sheet["condition"].filled
    if ignored.any():
        row = int(ignored.argmax())
        found.notes.append(f"{text.place(row)}: {sheet['task'][row]} has no conditions, so all are pooled")
    sheet = merge_copies(sheet, found)
    check_sessions(sheet)
    check_whole_sessions(sheet)
    files = Coded.of(sheet.source, [source.name for source in sheet.sources])
    trials = to_frame(replace(sheet, columns=sheet.columns | {"file": files}))
    # A sidecar is also left on its own when its rows are moved into another file.
    with_trials = set(trials.loc[trials["trial"] == 1, ["participant", "task"]].itertuples(index=False))
    empty = [one for one in empty if not (one.file.endswith(".json") and one[:2] in with_trials)]
    return Loaded(trials, empty, found)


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
    if not isinstance(trials, pd.DataFrame):
        raise CitywError(f"the trials must be a DataFrame, as `load` returns, not {type(trials).__name__}")
    if len(trials) == 0:
        raise CitywError("there are no trials")
    if trials.columns.has_duplicates:
        raise CitywError(
            f"the trials: two columns are named {trials.columns[trials.columns.duplicated()][0]!r}"
        )
    sheet = name_piles(convert(from_frame(trials)))
    check_sessions(sheet)
    tidied = to_frame(sheet)
    tidied.index = trials.index
    others = trials.columns.difference(tidied.columns, sort=False)
    if len(others):
        tidied = pd.concat([tidied, trials[others]], axis=1)
    tidied.attrs = trials.attrs
    return tidied
