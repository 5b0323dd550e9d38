"""How the rows of the six types are read and checked."""

import itertools
from functools import cache

import pandas as pd

from ....experiment.tasks import TASKS
from ....stimuli.structures import SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from ....stimuli.trial import LABELS, STUDY
from ...data.cells import keyword
from ...data.checks import check_one_value
from ...data.refusals import refuse
from ...data.rules import DataRules


def _check_categories(trials: pd.DataFrame) -> None:
    check_one_value(trials, ["participant", "condition", "item"], "correct_response", "the same item")


@cache
def _versions(condition: str) -> list[set[tuple[str, str]]]:
    """Return a type's items with their labels, under every naming of attributes, values and categories."""
    versions = []
    for order, names, (first, second) in itertools.product(
        itertools.permutations(range(3)), itertools.product(("ab", "ba"), repeat=3), (LABELS, LABELS[::-1])
    ):
        items = ["".join(names[n]["ab".index(item[n])] for n in order) for item in SIX_TYPES_ITEMS]
        labels = [first if label == LABELS[0] else second for label in SIX_TYPES_LABELS[condition]]
        versions.append(set(zip(items, labels, strict=True)))
    return versions


def _check_type(trials: pd.DataFrame) -> None:
    distinct = trials.drop_duplicates(["participant", "condition", "item"])
    for (_, condition), rows in distinct.groupby(["participant", "condition"], sort=False):
        taught = set(zip(rows["item"], rows["correct_response"], strict=True))
        if not _could_be(str(condition), taught):
            fitting = " or ".join(name for name in SIX_TYPES_LABELS if _could_be(name, taught))
            cause = "condition is {condition}, but the items and correct responses of participant {participant!r} make "
            refuse(rows, rows["item"].notna(), cause + (fitting or "none of the six types"))


def _could_be(condition: str, taught: set[tuple[str, str]]) -> bool:
    return any(taught <= version for version in _versions(condition))


_FIELDS = {"item": keyword(SIX_TYPES_ITEMS), "correct_response": keyword(LABELS), "response": keyword(LABELS)}
RULES = DataRules(
    {STUDY: _FIELDS},
    conditions=TASKS["six-types"].conditions,
    several_conditions=True,
    checks=[_check_categories, _check_type],
)
