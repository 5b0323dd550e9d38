"""Between a sheet of coded columns and the DataFrame that users see."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ...experiment.files.spreadsheet import cell_text
from ...experiment.storage.columns import COLUMNS
from ...stimuli.trial import CITY_W
from .convert import RATING
from .sheet import Coded, Sheet, Source

TEXT = pd.StringDtype(na_value=np.nan)
_KINDS = {name: column.kind for name, column in COLUMNS.items()} | {"file": "text"}


def from_frame(trials: pd.DataFrame) -> Sheet:
    """Return a frame's known columns as text, or as numbers where they are measurements."""
    columns: dict[str, Coded] = {}
    for name, kind in _KINDS.items():
        if name not in trials:
            continue
        cells = trials[name].array
        only_ratings = name == "response" and "task" in columns and columns["task"].equals(CITY_W).all()
        if (kind == "number" or only_ratings) and cells.dtype.name == "float64":
            columns[name] = Coded.of_numbers(np.asarray(cells))
        else:
            columns[name] = _as_text(cells)
    source = Source("the trials", list(trials.columns))
    return Sheet(columns, [source], np.zeros(len(trials), dtype=np.intp), trials.index.to_numpy())


def _as_text(cells: ExtensionArray) -> Coded:
    # pandas is quicker on the bare array.
    bare: Any = np.asarray(cells) if isinstance(cells, pd.arrays.NumpyExtensionArray) else cells
    codes, distinct = pd.factorize(bare)
    return Coded.of(codes + 1, [None, *(cell_text(cell).strip() or None for cell in distinct.tolist())])


def to_frame(sheet: Sheet) -> pd.DataFrame:
    """Return the known columns in their order and with their types, then `file`, then any others."""
    names = dict.fromkeys([*_KINDS, *sheet.columns])
    return pd.DataFrame({name: _array(sheet, name) for name in names if name != RATING}, copy=False)


def _array(sheet: Sheet, name: str) -> Any:
    column = sheet[name]
    kind = _KINDS.get(name, "text")
    if name == "response":
        return _responses(sheet)
    if name in ("pilot", "simulated"):
        return column.equals(True)
    if kind == "number":
        return column.numbers()
    if kind == "boolean":
        return pd.arrays.BooleanArray(column.equals(True), ~column.filled)
    if kind == "integer":
        integers = np.array([0, *column.values[1:]], dtype=np.int64)[column.codes]
        return integers if name in ("trial", "block") else pd.arrays.IntegerArray(integers, ~column.filled)
    return pd.array(column.values, dtype=TEXT)[column.codes]


def _responses(sheet: Sheet) -> Any:
    ratings, choices = sheet[RATING].numbers(), sheet["response"]
    if sheet["task"].equals(CITY_W).all():
        return ratings
    # As a Series, so that pandas does not make a string column of it when no rating is present.
    return pd.Series(np.where(choices.filled, choices.values[choices.codes], ratings), dtype=object)
