"""From files to one DataFrame of text: what is a data file, what is a stray, and what a power cut left."""

import itertools
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...experiment.files.spreadsheet import TextTable, check_no_overflow, parse_table, read_bytes
from ...experiment.storage.columns import COLUMNS, FORMAT_VERSION, unprotect
from ...experiment.storage.torn import without_torn_row
from ...stimuli.errors import CitywError
from ...stimuli.problems import Item
from ...stimuli.trial import PHASES
from . import cells
from .convert import Headers, require_columns
from .files import FoundFiles, find_files, named_session
from .mapping import ColumnMap, our_name
from .refusals import ROW, SOURCE
from .response_times import MILLISECONDS, rt_in_seconds
from .rules import RulesByTask

MAX_ROWS = 5_000_000
# A roster or a table of ages has none of these.
_ITEMS_FILE = {"item", "category"}
_ONLY_IN_TRIALS = {"trial", "phase", "response", "feature_1", "item", "correct_response"}
_OTHER_PROGRAMS = re.compile(r"trial_index|.*\.thisn|psychopyversion")
_TRIAL_HEADING = re.compile(rb'(?i)[,;\t"]trial[,;\t"]')
_JSPSYCH = {"trial_type", "time_elapsed"}


class EmptySession(NamedTuple):
    """A session that was started, but has no trials."""

    participant: str
    task: str
    file: str


class FileContents(NamedTuple):
    """The cells of every data file, each file's columns, and what else the search found."""

    cells: pd.DataFrame
    headers: Headers
    empty: list[EmptySession]
    found: FoundFiles


def read_files(paths: list[Path], columns: Mapping[str, str], tasks: RulesByTask) -> FileContents:
    """Read every data file under these paths."""
    found = find_files(paths)
    rules = ColumnMap(columns, tasks)
    frames: dict[str, pd.DataFrame] = {}
    empty, rows_read = [], 0
    # Through the cache, equal cells share one string, which keeps large studies small.
    cell_content = cache(unprotect)
    # Of two copies the first is kept, so those with a sidecar go first.
    for path in sorted(found.tables, key=lambda path: path.with_suffix(".json") not in found.sidecars):
        table = _read_trials(path, found, rules, tasks)
        if table is not None and table.rows:
            rows_read += len(table.rows)
            if rows_read > MAX_ROWS:
                raise CitywError(f"{path}: takes the data past the limit of {MAX_ROWS:,} trials")
            frames[str(path)] = _as_frame(table, cell_content)
        elif table is not None:
            empty.append(_empty_session(path, tasks))
    lone_sidecars = found.sidecars - {path.with_suffix(".json") for path in found.tables}
    empty += [_empty_session(path, tasks) for path in sorted(lone_sidecars) if named_session(path, tasks)]

    searched = {folder.resolve() for folder in found.folders}
    exports = [folder for folder in found.exports if folder.resolve() not in searched]
    if exports and not frames:
        return read_files([*exports, *paths], columns, tasks)
    found.notes += [f"{folder}: not read, as an export repeats other data" for folder in exports]
    if not frames:
        return FileContents(pd.DataFrame(columns=[SOURCE, ROW]), {}, empty, found)
    rules.check_all_met()
    stacked = pd.concat(frames.values()).reset_index(names=ROW)
    lengths = [len(frame) for frame in frames.values()]
    stacked[SOURCE] = pd.Categorical(list(frames), categories=list(frames)).repeat(lengths)
    return FileContents(stacked, {name: frame.columns for name, frame in frames.items()}, empty, found)


def _as_frame(table: TextTable, cell_content: Callable[[str], str]) -> pd.DataFrame:
    """Return the columns that have a name of their own, indexed by row number."""
    grid = np.fromiter(map(cell_content, itertools.chain(*table.rows)), object).reshape(len(table.rows), -1)
    named = [bool(name) and table.header.count(name) == 1 for name in table.header]
    header = list(itertools.compress(table.header, named))
    return pd.DataFrame(grid[:, named], np.array(table.lines), header, dtype=object, copy=False)


def _empty_session(path: Path, tasks: Collection[str]) -> EmptySession:
    participant, task = named_session(path, tasks) or (path.stem, "")
    return EmptySession(participant, task, str(path))


def _read_trials(path: Path, found: FoundFiles, rules: ColumnMap, tasks: Collection[str]) -> TextTable | None:
    """Return a data file's rows under our column names, or None for a file about something else."""
    data = _read_whole_rows(path, found.notes)
    expected = found.tables[path] or named_session(path, tasks) is not None
    try:
        table = parse_table(data, path, COLUMNS.keys() | rules.names)
    except CitywError:
        # A lab's notes may be in any encoding, and owe nothing to CSV's rules for quotes.
        if expected or path.suffix.lower() not in (".txt", ".dat") or _TRIAL_HEADING.search(data[:5000]):
            raise
        table = TextTable([], [], [], {})
    table = replace(table, header=list(map(our_name, table.header)))
    if expected and not table.header:
        return table
    # A study's items file is no news.
    if not expected and _ITEMS_FILE <= set(table.header) <= set(Item._fields):
        return None
    if not expected and not _holds_trials(table.header, rules, tasks):
        found.notes.append(f"{path}: not read, as it has no columns for trials")
        return None

    _check_version(table, path)
    _check_row_widths(table, path, cut_off=not data.endswith((b"\n", b"\r", b"\n\0")))
    table = _without_repeated_headers(table)
    from_jspsych = _JSPSYCH.issubset(table.header)
    if rules.names and not {"format", "design", "last"}.issubset(table.header):
        table, notes = rules.apply(table, path)
        found.notes += notes
    if "rt" not in table.header and MILLISECONDS in table.header:
        rt_in_seconds(table, MILLISECONDS, path)
    elif from_jspsych and "rt" in table.header:
        rt_in_seconds(table, "rt", path)
    for name in COLUMNS:
        if table.header.count(name) > 1:
            raise CitywError(f"{path}: two columns are named {name!r}")
    require_columns(str(path), table.header)
    return table


def _holds_trials(header: list[str], rules: ColumnMap, tasks: Collection[str]) -> bool:
    headless = not set(header).isdisjoint(tasks) and not set(header).isdisjoint(PHASES)
    ours = _ONLY_IN_TRIALS.intersection(rules.rename(header))
    if _ITEMS_FILE.issubset(header):
        ours = ours.difference(Item._fields)
    named = len(ours) >= 2
    return named or headless or any(map(_OTHER_PROGRAMS.fullmatch, header))


def _read_whole_rows(path: Path, notes: list[str]) -> bytes:
    stored = read_bytes(path)
    whole = without_torn_row(stored)
    if whole != stored and stored.startswith(whole):
        line = whole.count(b"\n") + 1
        notes.append(f"{path}, row {line}: torn, as by a power cut, and not read; the session ends before it")
    return whole


def _check_version(table: TextTable, path: Path) -> None:
    """This comes before all other checks, which a newer format need not pass."""
    if "format" not in table.header:
        return
    place = table.header.index("format")
    # A row of totals has no task, and its sum is no version.
    task = table.header.index("task") if "task" in table.header else place
    versions = [row[place] if row[task] else "" for row in table.rows]
    for text in dict.fromkeys(versions):
        version = 0
        with suppress(ValueError):
            version = cells.integer(text) or 0
        if version > FORMAT_VERSION:
            raise CitywError(
                f"{path}, row {table.lines[versions.index(text)]}: format {version} is newer than this cityw "
                f"reads ({FORMAT_VERSION}); update cityw"
            )


def _check_row_widths(table: TextTable, path: Path, cut_off: bool) -> None:
    """Some programs leave out a row's empty last cells. Any other short row has lost something."""
    check_no_overflow(table, path)
    named = max((place + 1 for place, name in enumerate(table.header) if name in COLUMNS), default=0)
    short = {line: width for line, width in table.uneven.items() if width < named}
    for line, width in short.items():
        lost = table.header[width:named]
        if "format" in lost or (cut_off and line == table.lines[-1] and len(short) == 1):
            raise CitywError(f"{path}, row {line}: is cut off before its {lost[0] or lost[-1]}")


def _without_repeated_headers(table: TextTable) -> TextTable:
    """Files that were joined end to end have a header wherever one of them began."""
    first = {mark + name for name in table.header[:1] for mark in ("", "\ufeff")}
    repeats = {
        place
        for place, row in enumerate(table.rows)
        if row[0].lower() in first and [our_name(cell) for cell in row[1:]] == table.header[1:]
    }
    for place in sorted(repeats, reverse=True):
        del table.rows[place], table.lines[place]
    return table
