"""How the rows of the sort are read and checked."""

import pandas as pd

from ....stimuli.errors import CitywError
from ....stimuli.structures import SORT_ITEMS
from ....stimuli.trial import LABELS, TEST
from ...data import cells
from ...data.refusals import cells_of, refuse_repeats
from ...data.rules import DataRules


def _pile(text: str) -> str | None:
    return cells.label(text.upper())


def _name_piles(trials: pd.DataFrame) -> pd.DataFrame:
    """Call each sort's two piles A and B, in the alphabetical order of their labels."""
    answered = trials.dropna(subset="response")
    piles = answered[["response"]].copy()
    with_other_labels = answered.loc[~answered["response"].isin(LABELS), "participant"]
    for _, sort in answered[answered["participant"].isin(with_other_labels)].groupby("participant"):
        labels = sorted(sort["response"].unique())
        if len(labels) > len(LABELS):
            place = cells_of(sort, (sort["response"] == labels[-1]).idxmax())["place"]
            raise CitywError(f"{place}: a sort has two piles, but this has {', '.join(map(repr, labels))}")
        piles.loc[sort.index, "response"] = sort["response"].map(dict(zip(labels, LABELS, strict=False)))
    return piles


def _check_sorted_once(trials: pd.DataFrame) -> None:
    refuse_repeats(trials, ["participant", "item"], "item {item} was already sorted in row {first[row]}")


RULES = DataRules(
    {TEST: {"item": cells.keyword(SORT_ITEMS), "response": _pile}},
    slowest_median_rt=3600,
    fixed_phase=TEST,
    respell=_name_piles,
    checks=[_check_sorted_once],
)
