"""Columns that have one value a person, such as their group or their age."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ...experiment.enrolment.roster import ROSTER_FILE
from ...experiment.files.spreadsheet import read_table
from ...stimuli.errors import CitywError, choose
from .files import study_folder
from .refusals import SESSION

# How R, SPSS and pandas write an empty cell.
_NO_VALUE = ("", "NA", "N/A", "NaN", "nan", "#NULL!")


def sources(trials: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield each table that describes people. All have the columns participant and task."""
    yield trials
    for file_folder, rows in trials.groupby(_folders(trials["file"])):
        if study := study_folder(Path(str(file_folder))):
            for path in (study / ROSTER_FILE, study / "roster.xlsx"):
                if path.is_file():
                    table = read_table(path, required=["participant"])
                    roster = pd.DataFrame(table.rows, columns=table.header)
                    roster = roster.loc[:, ~roster.columns.duplicated()].drop(columns="task", errors="ignore")
                    yield rows[SESSION].drop_duplicates().merge(roster, on="participant")


def person_column(trials: pd.DataFrame, column: str) -> "pd.Series[str]":
    """Return a column as text, indexed by participant and task. People who have no value are absent."""
    tables = list(sources(trials))
    names = {str(name).casefold(): str(name) for table in tables for name in table}
    wanted = choose("column", column.casefold(), names)
    found = [
        table[SESSION].assign(value=table[name])
        for table in tables
        for name in table
        if str(name).casefold() == wanted
    ]
    return one_each(pd.concat(found), column)


def one_each(rows: pd.DataFrame, column: str) -> "pd.Series[str]":
    """Return the `value` of each participant and task, unless someone has two."""
    rows = rows.dropna(subset="value").drop_duplicates()
    rows = rows.assign(value=[_as_text(value) for value in rows["value"]]).drop_duplicates()
    rows = rows[~rows["value"].isin(_NO_VALUE)]
    for session, values in rows[rows.duplicated(SESSION, keep=False)].groupby(SESSION)["value"]:
        raise CitywError(
            f"the column {column} must have one value a person, but participant {session[0]!r} has both "
            f"{values.iloc[0]!r} and {values.iloc[1]!r} in {session[1]}"
        )
    return rows.set_index(SESSION)["value"]


def _folders(files: "pd.Series[str]") -> "pd.Series[str]":
    return files.map({file: str(Path(file).parent) for file in files.dropna().unique()})


def _as_text(value: object) -> str:
    """A column of codes with an empty cell holds 1 as 1.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
