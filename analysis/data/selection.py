"""Which sessions are analysed."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from .criterion import reached_criterion
from .refusals import SESSION
from .sidecar_file import read_sidecar
from .whole import FULL_LENGTH

MARKS = ("simulated", "pilot", "incomplete")


@dataclass(frozen=True)
class Selection:
    """The trials to analyse, the sessions left out, and each task's labels, such as `("pilot",)`."""

    trials: pd.DataFrame
    left_out: pd.DataFrame
    labels: dict[str, tuple[str, ...]]


def sessions(trials: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each participant and task of a tidy table, in order of appearance."""
    same = ("condition", "group", "simulated", "pilot", "design", "session", "format", "file")
    table = trials.groupby(SESSION, sort=False).agg(
        trials=("trial", "size"),
        answers=("response", "count"),
        problems=("condition", "nunique"),
        full_length=(FULL_LENGTH, "max"),
        **{name: (name, "first") for name in same},
    )
    # With no `last` column, only the answers tell a learner who stopped early from a dropout.
    learned = (
        reached_criterion(trials[trials["last"].isna()])
        .groupby(SESSION)
        .any()
        .reindex(table.index, fill_value=False)
    )
    # Learning one problem does not finish a session that has several.
    learned &= table.pop("problems").groupby("task").transform("max") <= 1
    table["incomplete"] = ~(table.pop("full_length").astype(bool) | learned)
    return table.reset_index()


def select(trials: pd.DataFrame) -> Selection:
    """Leave pilots, incomplete sessions and simulated people out of a real study.

    Where no real session is complete, each task keeps the one kind of session that is nearest to real
    data, and is labelled with it. Kinds are never pooled.

    Parameters
    ----------
    trials
        A row for each trial, as from `load` or `tidy`.

    Returns
    -------
    Selection
        `left_out` has the columns participant, task and reason. `trials` keeps its index.
    """
    table = sessions(trials)
    chosen = choose_sessions(table)
    marks = [tuple(mark for mark in MARKS if row[mark]) for row in table.to_dict("records")]
    table["reason"] = [", ".join(names) for names in marks]

    left_out = table.loc[~chosen, [*SESSION, "reason"]].to_numpy().tolist()
    left_out += [
        [participant, task, _why_empty(file)] for participant, task, file in trials.attrs.get("empty", ())
    ]
    return Selection(
        trials[chosen.to_numpy()[trials.groupby(SESSION, sort=False).ngroup()]],
        pd.DataFrame(sorted(left_out), columns=[*SESSION, "reason"], dtype=str),
        {task: names for task, names, kept in zip(table["task"], marks, chosen, strict=True) if kept},
    )


def _why_empty(file: str) -> str:
    """With no row to carry the flag, only the sidecar says that a session was a pilot."""
    return "pilot, no trials" if read_sidecar(Path(file), ours=False).get("pilot") else "no trials"


def choose_sessions(table: pd.DataFrame) -> "pd.Series[bool]":
    """Return which rows of `sessions` are analysed."""
    # A session that stopped before any answer is no data at all.
    unanswered = table["incomplete"] & (table["answers"] == 0)
    # In order of weight: a simulated session is further from real data than a pilot is.
    flaws = table[["simulated", "pilot", "incomplete"]].copy()
    flaws.insert(0, "unanswered", unanswered)
    chosen = ~flaws.any(axis=1)
    if not chosen.any():
        rank = flaws.groupby(list(flaws.columns)).ngroup()
        chosen = rank == rank.groupby(table["task"]).transform("min")
    return chosen
