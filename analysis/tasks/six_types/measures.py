"""The six types: a classification whose curves have blocks of 16 trials, as the published ones do."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ....models.arrays import Floats
from ....models.classification import Classification
from ....models.encoding import item_codes
from ....stimuli.published import OBSERVED
from ....stimuli.structures import SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from ....stimuli.trial import LABELS
from ...display.text import clean
from ...statistics.intervals import ALPHA
from ...statistics.stacking import Tables
from ..classify.measures import FITTED_TRIALS, ClassifySummary
from ..summary import StudySequence, pattern_rows

ORDER = "order of difficulty"
BLOCK = 16
FITTED_BLOCKS = FITTED_TRIALS // BLOCK
_PASS = len(SIX_TYPES_ITEMS)


def shuffled_passes(
    conditions: Sequence[str], learners: int, blocks: int, random: np.random.Generator
) -> Classification:
    """Return fresh trial orders: `learners` for each condition in turn."""
    passes = np.tile(
        np.arange(_PASS, dtype=np.int8), (len(conditions) * learners, blocks * BLOCK // _PASS, 1)
    )
    order = random.permuted(passes, axis=2).reshape(len(passes), -1)
    by_item = np.array(
        [[LABELS.index(label) for label in SIX_TYPES_LABELS[name]] for name in conditions], np.int8
    )
    labels = np.take_along_axis(by_item.repeat(learners, 0), order, 1)
    return Classification(order, item_codes(SIX_TYPES_ITEMS, 3)[order], labels, labels, labels, (2, 2, 2), 2)


class SixTypesSummary(ClassifySummary):
    """The structures are known, so fresh orders are shuffled passes, as SUSTAIN's authors simulated."""

    learners = (12, 48, 160, 2400)

    def curve_blocks(self, study: pd.DataFrame) -> "pd.Series[int]":
        """Count in sixteens, whatever the file calls a block."""
        return (study["place"] - 1) // BLOCK + 1

    @cached_property
    def block_sizes(self) -> "pd.Series[int]":
        """If the longest session ended at criterion, the task could have gone on, and so do the curves."""
        longest = self.runs[self.runs["trials"] == self.runs["trials"].max()]
        could_go_on = longest["reached_criterion"].eq(1).all()
        blocks = max(self.study["block"].max(), FITTED_BLOCKS if could_go_on else 0)
        types = sorted(self.study["condition"].unique())
        return pd.Series(
            BLOCK, pd.MultiIndex.from_product([types, range(1, blocks + 1)], names=["condition", "block"])
        )

    def fresh_orders(
        self, sizes: "pd.Series[int]", learners: int, random: np.random.Generator
    ) -> Classification:
        """Return shuffled passes."""
        types = sizes.index.unique("condition").tolist()
        return shuffled_passes(types, learners, len(sizes) // len(types), random)

    def patterns(self, tables: Tables, expected: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """People show an order if some types differ reliably in errors. A right model orders all those alike."""
        if "problem_tests" not in tables:
            return []
        tests = tables["problem_tests"][tables["problem_tests"]["measure"] == "errors"]
        reliable = tests[tests["p_holm"] < ALPHA]
        errors = tables["learning_curves"].groupby(["condition", "source"])["error"].sum().unstack()
        errors = errors[[OBSERVED, *expected]]
        gaps = errors.loc[reliable["first"]].to_numpy() - errors.loc[reliable["second"]].to_numpy()
        agreed = pd.DataFrame(gaps * reliable[["difference"]].to_numpy() > 0, columns=errors.columns).sum()
        agreed[OBSERVED] = len(reliable)
        margin = ALPHA - tests["p_holm"].min()
        return pattern_rows(ORDER, "pairs of types", agreed.astype(float), margin, agreed == len(reliable))

    def study_sequence(self, couplet: str | None) -> StudySequence:
        """Spell the type as a numeral."""
        sequence = super().study_sequence(couplet)
        return sequence._replace(about=spell(sequence.about))


def spell(text: str) -> str:
    """Spell out the types in a text: "type-4" is "Type IV"."""
    numerals = ("I", "II", "III", "IV", "V", "VI")
    return re.sub(r"type-([1-6])", lambda match: f"Type {numerals[int(match[1]) - 1]}", clean(text))
