"""What each row remembers of its whole session, so that filtering rows cannot change what the rest mean.

These are columns, as pandas drops `attrs` when tables are joined.
"""

import pandas as pd

from ...stimuli.errors import CitywError
from ...stimuli.trial import STUDY
from .criterion import CRITERION, has_feedback
from .refusals import RUN, SESSION
from .rules import RulesByTask

STUDIED, FULL_LENGTH = "study_so_far", "full_length"
REMEMBERED = {STUDIED: "Int64", FULL_LENGTH: "boolean", CRITERION: "Int64"}


def remember_sessions(trials: pd.DataFrame, rules: RulesByTask) -> pd.DataFrame:
    """Return checked trials with the remembered columns after `file`. Cells that are filled stay."""
    rows = trials.reset_index(drop=True).sort_values("trial", kind="stable")
    try:
        known = rows.reindex(columns=list(REMEMBERED)).astype(REMEMBERED)
    except (TypeError, ValueError):
        raise CitywError(f"the trials: leave {', '.join(REMEMBERED)} as `load` gave them") from None
    if known[[STUDIED, FULL_LENGTH]].isna().any(axis=None):
        session, run = rows.groupby(SESSION).ngroup(), rows.groupby(RUN, dropna=False).ngroup()
        known[STUDIED] = known[STUDIED].fillna(_study_so_far(rows, session, run, rules))
        known[FULL_LENGTH] = known[FULL_LENGTH].fillna(_full_length(rows, session))

    result = trials.drop(columns=list(REMEMBERED), errors="ignore")
    for place, name in enumerate(REMEMBERED, list(result.columns).index("file") + 1):
        result.insert(place, name, known[name].sort_index().array)
    return result


def _study_so_far(
    rows: pd.DataFrame, session: "pd.Series[int]", run: "pd.Series[int]", rules: RulesByTask
) -> "pd.Series[int]":
    """Count a run's study trials up to each row. A trial that is absent counts too, unless it lay within a test."""
    is_study = rows["phase"] == STUDY
    absent = rows["trial"] - rows["trial"].groupby(session).shift(fill_value=0) - 1
    same_block = rows["block"] == rows["block"].groupby(session).shift(fill_value=0)
    within_test = same_block & ~is_study & ~is_study.groupby(session).shift(fill_value=False)
    has_study = rows["task"].isin([task for task in rules if STUDY in rules[task].fields])
    # Before the first block of a problem, a gap of a block or more is another problem that was left out.
    may_have_several = rows["task"].isin([task for task in rules if rules[task].several_conditions])
    block_length = rows["trial"].groupby([run, rows["block"]]).transform("size")
    other_problem = may_have_several & ~run.duplicated() & (rows["block"] == 1) & (absent >= block_length)
    counts = has_study & ~within_test & ~other_problem
    return (absent.clip(lower=0).where(counts, 0) + is_study).groupby(run).cumsum()


def _full_length(rows: pd.DataFrame, session: "pd.Series[int]") -> "pd.Series[bool]":
    """Say whether each row's session ran to its end: by `last`, or else by the task's other sessions."""
    table = (
        rows.assign(feedback=has_feedback(rows))
        .groupby(session)
        .agg(
            length=("trial", "max"),
            problems=("condition", "nunique"),
            last=("last", "max"),
            feedback=("feedback", "any"),
            **{name: (name, "first") for name in ("task", "pilot", "simulated")},
        )
    )
    lengths = table.astype({"length": float}).groupby(["task", "pilot", "simulated"])["length"]
    commonest = lengths.transform(lambda alike: alike.mode().max())
    expected = lengths.transform(_length_without_learning).where(table["feedback"], commonest)
    # Of several problems each may end early, so a whole session is known by having them all.
    usual = table.groupby(["task", "pilot", "simulated"])["problems"].transform(
        lambda counts: counts.mode().max()
    )
    is_whole = (table["length"] >= expected).where(usual <= 1, table["problems"] >= usual)
    return session.map(table["last"].fillna(is_whole))


def _length_without_learning(lengths: "pd.Series[int]") -> float:
    """Return the limit that the longest sessions share or, in a task that shows none, the median length."""
    return float(lengths.max() if (lengths == lengths.max()).sum() > 1 else lengths.median())


def check_study_rows(trials: pd.DataFrame, tests_between_blocks: bool) -> None:
    """Refuse one task's trials, sorted by participant and trial, if a study trial before any of them is absent.

    With `tests_between_blocks`, test block k follows study block k. Otherwise any study may precede a test.
    """
    is_study, person = trials["phase"] == STUDY, trials.groupby(RUN, dropna=False).ngroup()
    present = is_study.groupby(person).cumsum()
    if tests_between_blocks:
        untaught = trials["block"] > trials["block"].where(is_study, 0).groupby(person).cummax()
    else:
        untaught = present == 0
    lacking = untaught | (present < trials[STUDIED])
    if lacking.any():
        row = trials[lacking].iloc[0]
        place = f"{row['file']}: " if pd.notna(row["file"]) else ""
        raise CitywError(
            f"{place}participant {row['participant']!r} lacks {row['task']} study rows before {row['phase']} "
            f"trial {row['trial']}, which the models learn from: to drop answers, keep every row and empty "
            "the responses, as in trials.loc[unwanted, 'response'] = None"
        )
