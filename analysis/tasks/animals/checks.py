"""How the rows of the animals are read and checked."""

import pandas as pd

from ....experiment.tasks import TASKS
from ....stimuli.structures import ROLES
from ....stimuli.trial import HIDDEN, LETTERS, SIDES, STUDY, TEST
from ...data.cells import item, keyword
from ...data.refusals import refuse
from ...data.rules import DataRules

_TEST_ANIMAL = item(LETTERS + HIDDEN, len(ROLES))
# Leaves only which attributes are hidden: aa?b?ca becomes ..?.?..
_BLANK_LETTERS = str.maketrans(dict.fromkeys(LETTERS, "."))


def _check_test_pairs(trials: pd.DataFrame) -> None:
    pairs = trials.dropna(subset="left").drop_duplicates(["left", "right"])
    left, right = pairs["left"], pairs["right"]
    refuse(
        pairs,
        (left == right) | (left.str.translate(_BLANK_LETTERS) != right.str.translate(_BLANK_LETTERS)),
        "left {left} and right {right} must differ, and must hide the same attributes",
    )


RULES = DataRules(
    {
        STUDY: {"item": item(LETTERS, len(ROLES))},
        TEST: {
            "left": _TEST_ANIMAL,
            "right": _TEST_ANIMAL,
            "correct_response": keyword(SIDES),
            "response": keyword(SIDES),
        },
    },
    conditions=TASKS["animals"].conditions,
    checks=[_check_test_pairs],
)
