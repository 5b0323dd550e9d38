"""The sort: how people divide the ten animals, beside SUSTAIN."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....models import Model
from ....models.arrays import Floats
from ....models.encoding import item_codes
from ....stimuli.published import OBSERVED
from ....stimuli.structures import SORT_FAMILIES, SORT_ITEMS
from ...fitting.group import GroupFit
from ...statistics.intervals import wilson, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import Summary

ONE_DIMENSIONAL = "one-dimensional"
CLASSES = ("uneven", ONE_DIMENSIONAL, "family resemblance", "other")
_LEARNERS = 2000


def classify(piles: Any) -> Any:
    """Return the class of each sort. `piles` is (people, items) in the order of `SORT_ITEMS`, -1 where unsorted."""
    with_first = piles == piles[:, :1]
    codes = item_codes(SORT_ITEMS, len(SORT_ITEMS[0])).T
    two_piles = (piles >= 0).all(axis=1) & ((np.diff(np.sort(piles, axis=1), axis=1) != 0).sum(axis=1) == 1)
    rules = [
        ~two_piles | (2 * with_first.sum(axis=1) != len(SORT_ITEMS)),
        (with_first[:, None] == (codes == codes[:, :1])).all(axis=2).any(axis=1),
        (with_first == np.isin(SORT_ITEMS, SORT_FAMILIES[0])).all(axis=1),
    ]
    return np.select(rules, CLASSES[:-1], CLASSES[-1])


class SortSummary(Summary):
    """Nothing is fitted: models run at their defaults, as in Gureckis & Love (2002)."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        piles = np.full((len(sample.people), len(SORT_ITEMS)), -1)
        piles[sample.person, [SORT_ITEMS.index(item) for item in sample.trials["item"]]] = sample.trials[
            "response"
        ].factorize()[0]
        self.classes = classify(piles)

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the share of each class, and each person's class."""
        sorts = {OBSERVED: self.classes}
        for name, model in models.items():
            random = np.random.default_rng(seed)
            sorts[name] = classify(
                model.sort(model.population(self.sample.kind, {}, 0, _LEARNERS, random), random)
            )
        rows = []
        for source, classes in sorts.items():
            count = (classes[:, None] == np.array(CLASSES)).sum(axis=0)
            share = with_interval("share", count / len(classes), wilson(count, len(classes)))
            rows.append({"sort": CLASSES, "source": source, "count": count} | share)
        return {
            "sort_classes": stack(rows),
            "sort_by_participant": self.sample.people[["participant"]].assign(sort=self.classes),
        }

    def measures(self) -> dict[str, Any]:
        """Return 1 for the class of each person's sort, and 0 for the others."""
        return {
            name.replace("-", "_").replace(" ", "_"): (self.classes == name).astype(float) for name in CLASSES
        }

    def headline(self) -> dict[str, float]:
        """Return the share of one-dimensional sorts."""
        return {"one-dimensional sorts": float(np.mean(self.classes == ONE_DIMENSIONAL))}
