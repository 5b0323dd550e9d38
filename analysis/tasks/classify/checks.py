"""How the rows of any classification are read and checked."""

import re

import pandas as pd

from ....stimuli.problems import ITEM_CODE, MOST_ATTRIBUTES, MOST_CATEGORIES, MOST_ITEMS
from ....stimuli.trial import HIDDEN, STUDY, TEST
from ...data import cells
from ...data.refusals import refuse, refuse_disagreement
from ...data.rules import DataRules

_ITEM = re.compile(ITEM_CODE)


def _item(text: str) -> str:
    if not _ITEM.fullmatch(text.lower()):
        raise ValueError(
            f"is not one letter, digit or {HIDDEN} for each of up to {MOST_ATTRIBUTES} attributes"
        )
    return text.lower()


def _one_spelling(trials: pd.DataFrame) -> pd.DataFrame:
    """Spell each problem and category as most rows do, whatever the letter case."""
    respelled: dict[str, pd.Series[str]] = {}
    for columns in (["condition"], ["correct_response", "response"]):
        rarest_first = pd.concat([trials[name] for name in columns]).value_counts().index[::-1]
        preferred = {text.casefold(): text for text in rarest_first}
        spelling = {text: preferred[text.casefold()] for text in rarest_first}
        respelled |= {name: trials[name].map(spelling) for name in columns if len(preferred) < len(spelling)}
    return pd.DataFrame(respelled)


def _check_items(trials: pd.DataFrame) -> None:
    items = trials.drop_duplicates(["condition", "item"])
    cause = (
        "item {item} has another number of attributes than {first[item]} in {first[place]}; if a spreadsheet "
        "dropped leading zeros, save the column as text"
    )
    refuse_disagreement(items.assign(attributes=items["item"].str.len()), ["condition"], "attributes", cause)
    too_many = items.groupby("condition").cumcount() >= MOST_ITEMS
    refuse(items, too_many, f"the problem {{condition!r}} has more than the limit of {MOST_ITEMS} items")


def _check_categories(trials: pd.DataFrame) -> None:
    for _, rows in trials.groupby("condition"):
        known = rows["correct_response"].dropna().unique().tolist()
        cause = f"with {{correct_response!r}}, {{condition!r}} has more than the limit of {MOST_CATEGORIES} categories"
        refuse(rows, rows["correct_response"].isin(known[MOST_CATEGORIES:]), cause)
        # A session that was cut short need not have met every category.
        answered = rows["response"].dropna().unique().tolist()
        if (
            rows["phase"].eq(STUDY).sum() >= 10 * MOST_CATEGORIES
            or len({*known, *answered}) > MOST_CATEGORIES
        ):
            refuse(
                rows,
                rows["response"].notna() & ~rows["response"].isin(known),
                "the response {response!r} is never correct in {condition!r}, so it is no category; empty it, or "
                "translate it with --column response:OLD=NEW",
            )


_FIELDS: dict[str, cells.Parser] = {
    "condition": cells.wording,
    "item": _item,
    "correct_response": cells.wording,
    "response": cells.label,
}
RULES = DataRules(
    {STUDY: _FIELDS, TEST: _FIELDS | {"correct_response": cells.label}},
    several_conditions=True,
    optional=[(TEST, "correct_response")],
    respell=_one_spelling,
    checks=[_check_items, _check_categories],
)
