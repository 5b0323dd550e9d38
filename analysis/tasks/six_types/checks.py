"""How the rows of the six types are read and checked."""

import pandas as pd

from ....experiment.tasks import TASKS
from ....stimuli.structures import SIX_TYPES_ITEMS
from ....stimuli.trial import LABELS, STUDY
from ...data.cells import keyword
from ...data.checks import check_one_value
from ...data.rules import DataRules


def _check_categories(trials: pd.DataFrame) -> None:
    check_one_value(trials, ["participant", "item"], "correct_response", "the same item")


_FIELDS = {"item": keyword(SIX_TYPES_ITEMS), "correct_response": keyword(LABELS), "response": keyword(LABELS)}
RULES = DataRules({STUDY: _FIELDS}, conditions=TASKS["six-types"].conditions, checks=[_check_categories])
