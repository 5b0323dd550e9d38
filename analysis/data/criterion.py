"""Who learned to a criterion, for any structure and block length. Only a session's own rows decide."""

import pandas as pd

from ...stimuli.trial import STUDY
from .refusals import RUN

# The column with the correct answers in a row that end a session. It is 0 for no criterion, and empty if unknown.
CRITERION = "criterion_run"
# Between two categories, a guesser ends on such a run once in 65,536 sessions.
ASSUMED_RUN = 16


def has_feedback(trials: pd.DataFrame) -> "pd.Series[bool]":
    """Return which trials a criterion could count."""
    return (trials["phase"] == STUDY) & trials["correct_response"].notna()


def reached_criterion(trials: pd.DataFrame) -> "pd.Series[bool]":
    """Return, by participant, task and condition, whether the trials with feedback end on the criterion's run.

    An empty response may be a correct answer that was discarded, so it does not break a run. More than half
    of the criterion's trials must have been answered, though.
    """
    rows = trials.loc[has_feedback(trials)].sort_values("trial", kind="stable")
    session = [rows[name].fillna("") for name in RUN]
    answered = rows["response"].notna()
    wrong = answered & (rows["response"].astype(str) != rows["correct_response"].astype(str))
    in_final_run = wrong.groupby(session).cumsum() == wrong.groupby(session).transform("sum")
    in_final_run &= ~wrong

    needed = rows[CRITERION].groupby(session).first().fillna(ASSUMED_RUN)
    length = in_final_run.groupby(session).sum()
    correct = (in_final_run & answered).groupby(session).sum()
    return ((needed > 0) & (length >= needed) & (correct > needed / 2)).astype(bool)
