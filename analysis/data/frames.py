"""Between a sheet of coded columns and the DataFrame that users see."""

from typing import Any

import numpy as np
import pandas as pd

from ...experiment.columns import COLUMNS
from ...experiment.spreadsheet import cell_text
from ...stimuli.trial import CITY_W
from .convert import RATING
from .sheet import Coded, Sheet, Source

TEXT = pd.StringDtype(na_value=np.nan)


def from_frame(trials: pd.DataFrame) -> Sheet:
    """Return a frame's known columns as text, or as numbers where they are measurements."""
    columns = {}
    for name in trials.columns.intersection([*COLUMNS, "file"], sort=False):
        series = trials[name]
        measured = name in COLUMNS and COLUMNS[name].kind == "number"
        if name == "response" and series.dtype == float and "task" in trials:
            measured = set(pd.unique(np.asarray(trials["task"].array))) == {CITY_W}
        if measured and series.dtype == float:
            columns[name] = Coded.of_numbers(series.to_numpy())
        else:
            codes, values = pd.factorize(np.asarray(series.array) if series.dtype == TEXT else series.array)
            texts = [cell_text(value).strip() or None for value in values.tolist()]
            columns[name] = Coded.of(codes + 1, [None, *texts])
    source = Source("the trials", list(trials.columns))
    return Sheet(columns, [source], np.zeros(len(trials), dtype=np.intp), trials.index.to_numpy())


def to_frame(sheet: Sheet) -> pd.DataFrame:
    """Return the known columns in their order and with their types, then `file`, then any others."""
    names = dict.fromkeys([*COLUMNS, "file", *sheet.columns])
    return pd.DataFrame({name: _array(sheet, name) for name in names if name != RATING}, copy=False)


def _array(sheet: Sheet, name: str) -> Any:
    column = sheet[name]
    kind = COLUMNS[name].kind if name in COLUMNS else "text"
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
