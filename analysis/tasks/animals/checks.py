"""How the rows of the animals are read and checked."""

import itertools

import numpy as np
import pandas as pd

from ....experiment.tasks import TASKS
from ....stimuli.structures import ROLES, animals_condition, correlations
from ....stimuli.trial import HIDDEN, LETTERS, SIDES, STUDY, TEST
from ...data.cells import is_missing, item, keyword
from ...data.refusals import refuse
from ...data.rules import DataRules

_TEST_ANIMAL = item(LETTERS + HIDDEN, len(ROLES))
# Leaves only which attributes are hidden: aa?b?ca becomes ..?.?..
_BLANK_LETTERS = str.maketrans(dict.fromkeys(LETTERS, "."))
# Among fewer different animals, two attributes can go together by chance.
_ENOUGH_ANIMALS = 16


def _condition(text: str) -> str | None:
    return None if is_missing(text) else animals_condition(text)


def _check_test_pairs(trials: pd.DataFrame) -> None:
    pairs = trials.dropna(subset="left").drop_duplicates(["left", "right"])
    left, right = pairs["left"], pairs["right"]
    refuse(
        pairs,
        (left == right) | (left.str.translate(_BLANK_LETTERS) != right.str.translate(_BLANK_LETTERS)),
        "left {left} and right {right} must differ, and must hide the same attributes",
    )


def _check_condition(trials: pd.DataFrame) -> None:
    """The roles that go together in a person's study items must be those of the condition."""
    studied = trials.dropna(subset="item").drop_duplicates(["participant", "item"])
    if studied.empty:
        return
    person = pd.factorize(studied["participant"])[0]
    values = np.array([[LETTERS.index(letter) for letter in animal] for animal in studied["item"]])
    enough = np.bincount(person)[person] >= _ENOUGH_ANIMALS
    conditions = studied["condition"].unique()
    cause = "condition is {condition}, but in the study items of participant {participant!r}, roles "
    for (i, first), (j, second) in itertools.combinations(enumerate(ROLES), 2):
        seen = np.zeros((person.max() + 1, len(LETTERS), len(LETTERS)), int)
        seen[person, values[:, i], values[:, j]] = 1
        # Each value of either role has one partner.
        together = ((seen.sum(axis=1) <= 1) & (seen.sum(axis=2) <= 1)).all(axis=1)[person]
        intended = studied["condition"].isin(
            [name for name in conditions if first + second in correlations(name)]
        )
        refuse(studied, intended & ~together, f"{cause}{first} and {second} do not go together")
        refuse(studied, ~intended & together & enough, f"{cause}{first} and {second} always go together")


RULES = DataRules(
    {
        STUDY: {"condition": _condition, "item": item(LETTERS, len(ROLES))},
        TEST: {
            "condition": _condition,
            "left": _TEST_ANIMAL,
            "right": _TEST_ANIMAL,
            "correct_response": keyword(SIDES),
            "response": keyword(SIDES),
        },
    },
    conditions=TASKS["animals"].conditions,
    checks=[_check_test_pairs, _check_condition],
)
