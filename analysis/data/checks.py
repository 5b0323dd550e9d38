"""Checks across the rows of a session: one participant in one task."""

from collections.abc import Iterator

import pandas as pd

from .refusals import SESSION, SOURCE, anywhere, refuse, refuse_disagreement, refuse_repeats
from .rules import DataRules, RulesByTask

WHO = "participant {participant!r} in {task}"


def check_sessions(trials: pd.DataFrame, rules: RulesByTask) -> None:
    """Refuse contradictions. These checks hold for any subset of the trials, in any order."""
    check_no_repeats(trials, SESSION)
    constant = ["condition", "group", "session", "design", "pilot", "simulated"]
    variants = trials.drop_duplicates([*SESSION, *constant])
    several = [task for task in rules if rules[task].several_conditions]
    for name in constant:
        rows = variants[~variants["task"].isin(several)] if name == "condition" else variants
        check_one_value(rows, SESSION, name, "the same session")
    for rows, task_rules in _each_task(trials, rules):
        for check in task_rules.checks:
            check(rows)


def check_whole_sessions(trials: pd.DataFrame, rules: RulesByTask) -> None:
    """Refuse what cannot be a session as it was run. Each session's rows must be in order."""
    sessions = trials.groupby(SESSION, sort=False)
    expected = sessions.cumcount() + 1
    refuse(trials, trials["trial"] < 1, "trials count from 1 (to renumber them, use --column trial=trial)")
    refuse(
        trials,
        trials["trial"] != expected,
        f"trial {{expected}} of {WHO} is missing (to discard an answer, keep its row and empty the response)",
        expected=expected,
    )
    after_last = sessions["last"].shift().fillna(False)
    refuse(trials, after_last, f"{WHO} goes on after the trial that is marked last")
    # A spreadsheet pads a torn row with empty cells, and a rating of 65 may have become 6.
    logged = trials["format"].notna()
    refuse(
        trials,
        ~logged & anywhere(trials, [*SESSION, SOURCE], logged),
        "has no format, unlike the rows around it; if a power cut tore this row, delete it",
    )
    for rows, task_rules in _each_task(trials, rules):
        for check in task_rules.whole_session_checks:
            check(rows)


def check_no_repeats(trials: pd.DataFrame, within: list[str]) -> None:
    """Refuse a trial number that comes twice among rows with the same values of `within`."""
    cause = f"trial {{trial}} of {WHO} is duplicated: it is also in row {{first[row]}}"
    refuse_repeats(trials, [*within, "trial"], f"{cause}; if these are two people, give each their own ID")


def check_one_value(trials: pd.DataFrame, by: list[str], column: str, scope: str) -> None:
    """Refuse two values of a column in one group of rows, which `scope` names: "the same item"."""
    cause = f"{column} is {{{column}!r}}, but {{first[{column}]!r}} for {scope} in {{first[place]}}"
    refuse_disagreement(trials, by, column, cause)


def _each_task(trials: pd.DataFrame, rules: RulesByTask) -> Iterator[tuple[pd.DataFrame, DataRules]]:
    for task, rows in trials.groupby("task", sort=False):
        task_rules = rules[str(task)]
        yield (rows.astype({"response": float}) if task_rules.numeric_response else rows), task_rules
