"""Columns that have one value a person, such as their group or their age."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ...experiment.enrolment.roster import ROSTER_COLUMNS, ROSTER_FILE
from ...experiment.files.spreadsheet import read_table
from ...experiment.storage.columns import COLUMNS
from ...stimuli.errors import CitywError
from .files import study_folder
from .refusals import SESSION
from .remarks import answers_of
from .whole import REMEMBERED

# How R, SPSS and pandas write an empty cell.
_NO_VALUE = ("", "NA", "N/A", "NaN", "nan", "#NULL!")
# The columns of the table `participants`, and of the trials.
_TAKEN = (*COLUMNS, "file", *REMEMBERED, "status", "reason", "notes", "data")
# Nobody would compare people by these.
_INTERNAL = {*COLUMNS, "file", *REMEMBERED, "replaces"} - {"condition", "group", "task_order"}
_IDENTIFYING = re.compile(
    r"(?i)name|mail|phone|mobile|address|contact|birth|matric|(?<![a-z])(dob|id|initials|nom|student.?(no|number))(?![a-z])"
)


def roster_rows(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the trials' rosters, as text, indexed by participant."""
    studies = set(map(study_folder, {Path(file).parent for file in trials["file"].dropna().unique()}))
    rosters = [pd.DataFrame(columns=["participant"])]
    for study in sorted(filter(None, studies)):
        for path in (study / ROSTER_FILE, study / "roster.xlsx"):
            if path.is_file():
                table = read_table(path, required=["participant"])
                roster = pd.DataFrame(table.rows, columns=table.header)
                rosters.append(roster.loc[:, ~roster.columns.duplicated()])
    rows = pd.concat(rosters, ignore_index=True).drop(columns=["task", ""], errors="ignore")
    rows = rows.set_index("participant")
    return rows.mask(rows.isin(_NO_VALUE))


def details(trials: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each person: their answers, then the roster's own columns.

    A column whose name is taken gets `answer_` or `roster_` in front.
    """
    answers = answer_table(trials)
    roster = roster_rows(trials)
    own = [name for name in roster if str(name).replace("-", "_").replace(" ", "_") not in ROSTER_COLUMNS]
    roster = roster[own].groupby("participant").first().dropna(axis=1, how="all")
    roster = roster.rename(columns={name: f"roster_{name}" for name in (*_TAKEN, *answers)})
    return answers.join(roster, how="outer").rename_axis("participant")


def answer_table(trials: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each person who met a question, and a column for each question."""
    given = answers_of(trials)
    answers = pd.DataFrame(list(given.values()), index=pd.Index(list(given), name="participant", dtype=str))
    return answers.rename(columns={name: f"answer_{name}" for name in _TAKEN})


def is_identifying(column: pd.Series) -> bool:
    """Say whether a column looks like names or ways to reach people."""
    has_addresses = column.dropna().astype(str).str.contains(r"\w@\w+\.").any()
    return bool(_IDENTIFYING.search(str(column.name)) or has_addresses)


def sources(trials: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield each table that describes people. All have the columns participant and task."""
    yield trials
    people = trials[SESSION].drop_duplicates()
    for table in (roster_rows(trials), answer_table(trials)):
        yield people.merge(table.reset_index().astype({"participant": str}), on="participant")


def person_column(trials: pd.DataFrame, column: str) -> "pd.Series[str]":
    """Return a column as text, indexed by participant and task. People who have no value are absent."""
    tables = list(sources(trials))
    found = [
        table[SESSION].assign(value=table[name].astype(object))
        for table in tables
        for name in table
        if _key(name) == _key(column)
    ]
    if not found:
        offered = {str(name): None for table in tables for name in table if table[name].notna().any()}
        names = [name for name in offered if name not in _INTERNAL]
        advice = f"choose from {', '.join(names)}" if names else "add it to the roster"
        raise CitywError(f"unknown column {column!r}: {advice}")
    return one_each(pd.concat(found), column)


def _key(name: object) -> str:
    return str(name).strip().casefold().replace("_", "-")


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


def _as_text(value: object) -> str:
    """A column of codes with an empty cell holds 1 as 1.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
