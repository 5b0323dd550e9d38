"""The Method's sentences on who the participants were, and on what became of everyone."""

from collections.abc import Iterator

import pandas as pd

from ..data.people import is_identifying
from ..display.text import clean, counted, italic, listed, tenths
from ..pipeline.exclusions import BY_HAND
from ..tasks.view import EXCLUDED, INCLUDED, Computed

# Described from the roster too. Its other columns could hold anything, so they stay out of the text.
_USUAL = ("gender", "sex", "handedness")
_MOST_CATEGORIES = 8


def demographics(analysis: Computed) -> Iterator[str]:
    """Describe those who are included in any task. What people typed is never quoted."""
    rows = analysis.tables["participants"]
    people = rows[rows["status"] == INCLUDED].drop_duplicates("participant")
    questions = {
        name: question
        for session in analysis.sessions.values()
        for name, question in session["settings"].get("questions", {}).items()
    }
    whom = f"the {counted(len(people), 'participant')} included"
    for name in dict.fromkeys(["age", *_USUAL, *questions]):
        kind = questions.get(name, {}).get("kind", "number" if name == "age" else "choice")
        if name not in people or people[name].isna().all() or kind == "text" or is_identifying(people[name]):
            continue
        values = people[name]
        if kind == "number":
            values = pd.to_numeric(values.astype(str).str.replace(",", "."), errors="coerce")
        if values.isna().all() or (kind == "choice" and values.nunique() > _MOST_CATEGORIES):
            continue
        missing = f"; this is not known for {values.isna().sum()}" if values.isna().any() else ""
        if name == "age" and kind == "number":
            yield f"Among {whom}, age was {_spread(values, ' years')}{missing}."
        elif name in _USUAL and kind == "choice":
            yield f"By {name}, {_counts(values.astype('string').str.lower(), '')}{missing}."
        else:
            asked = f"“{clean(questions[name]['ask'])}”"
            if kind == "number":
                yield f"Answers to {asked} were {_spread(values, '')}{missing}."
            else:
                yield f"Asked {asked}, {_counts(values, 'chose')}{missing}."


def _spread(values: "pd.Series[float]", unit: str) -> str:
    if values.nunique() == 1:
        return f"{values.min():g}{unit}"
    moments = f"{italic('M')} = {tenths(values.mean())}, {italic('SD')} = {tenths(values.std())}"
    return f"{values.min():g} to {values.max():g}{unit} ({moments})"


def _counts(values: pd.Series, verb: str) -> str:
    counts = (
        values.dropna().map(clean).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    return listed(
        f"{count} {verb} “{value}”" if verb else f"{count} {_were(count)} {value}"
        for value, count in counts.items()
    )


def fates(analysis: Computed) -> Iterator[str]:
    """Account for those who were excluded by hand, who were interrupted, and who withdrew."""
    rows = analysis.tables["participants"]
    excluded = rows[(rows["status"] == EXCLUDED) & rows["reason"].str.contains(BY_HAND, na=False)]
    if len(excluded := excluded.drop_duplicates("participant")):
        reasons = excluded["reason"].str.partition(BY_HAND)[2].map(clean).str.rstrip(".").value_counts()
        why = "; ".join(
            f"{reason}: {count}" if len(excluded) > 1 else f"{reason}" for reason, count in reasons.items()
        )
        yield f"Of those excluded, {len(excluded)} {_were(len(excluded))} excluded by the experimenter ({why})."
    trials = analysis.trials
    resumed = set(trials.loc[trials["sitting"].fillna(1) > 1, "participant"])
    if count := len(resumed & set(rows.loc[rows["status"] == INCLUDED, "participant"])):
        yield f"Of those included, {count} {_were(count)} interrupted and resumed at the next trial."
    if count := analysis.withdrawn:
        yield f"In addition, {counted(count, 'participant')} withdrew, and their data were deleted."


def _were(count: int) -> str:
    return "was" if count == 1 else "were"
