"""Refusing a row, with its file and row number.

While trials are checked, they have two more columns that say where each came from. A `cause` is a template
that is filled with the cells of the first faulty row: "block {block} is below 0".
"""

from typing import Any

import pandas as pd

from ...stimuli.errors import CitywError

# Headers are read in lower case, so no file's column can have these names.
SOURCE, ROW = "Source", "Row"
SESSION = ["participant", "task"]
# The part of a session in which one thing is learned. Most sessions have one.
RUN = [*SESSION, "condition"]


def cells_of(trials: pd.DataFrame, label: Any) -> dict[str, Any]:
    """Return one row's cells by column, and its `place` as a user would look for it."""
    row = {str(name): cell for name, cell in trials.loc[[label]].to_dict("records")[0].items()}
    return row | {"place": f"{row[SOURCE]}, row {row[ROW]}", "row": row[ROW]}


def refuse(trials: pd.DataFrame, faulty: "pd.Series[bool]", cause: str, **more: Any) -> None:
    """Raise for the first faulty row, if there is one. `more` gives further columns for `cause` to name."""
    if faulty.any():
        row = cells_of(trials.assign(**more), faulty.idxmax())
        raise CitywError(f"{row['place']}: {cause.format_map(row)}")


def first_in_group(trials: pd.DataFrame, by: list[str]) -> "pd.Series[int]":
    """Return, for each row, the index label of the first row that has the same values of `by`."""
    groups = [trials[name] for name in by]
    return trials.index.to_series().groupby(groups, sort=False, dropna=False).transform("first")


def refuse_pair(trials: pd.DataFrame, faulty: "pd.Series[bool]", first: "pd.Series[int]", cause: str) -> None:
    """Refuse a row that clashes with its `first`, whose cells `cause` may name, as in "{first[place]}"."""
    if faulty.any():
        row = cells_of(trials, faulty.idxmax())
        row["first"] = cells_of(trials, first[faulty].iloc[0])
        raise CitywError(f"{row['place']}: {cause.format_map(row)}")


def refuse_repeats(trials: pd.DataFrame, by: list[str], cause: str) -> None:
    """Refuse a row that has the same values of `by` as an earlier one, which `cause` knows as `first`."""
    repeated = trials.duplicated(by)
    if repeated.any():
        refuse_pair(trials, repeated, first_in_group(trials, by), cause)


def refuse_disagreement(
    trials: pd.DataFrame, by: list[str], column: str, cause: str, tolerance: float | None = None
) -> None:
    """Refuse a value that differs from the first in its group. Empty cells are not compared."""
    filled = trials[column].notna()
    rows = trials.loc[filled, [*by, column]]
    first = first_in_group(rows, by)
    values, expected = rows[column], rows[column].loc[first].set_axis(rows.index)
    differs = values != expected if tolerance is None else (values - expected).abs() > tolerance
    refuse_pair(trials, differs, first, cause)


def anywhere(trials: pd.DataFrame, by: list[str], marked: "pd.Series[bool]") -> "pd.Series[bool]":
    """Return which rows share their values of `by` with a marked row."""
    return marked.groupby([trials[name] for name in by], sort=False, observed=True).transform("any")
