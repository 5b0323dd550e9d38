"""The sort: how people divide the ten animals, beside the models."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ....models import Model
from ....models.arrays import Floats
from ....models.baselines import Baseline
from ....models.encoding import item_codes
from ....stimuli.published import OBSERVED
from ....stimuli.structures import SORT_FAMILIES, SORT_ITEMS
from ...display.text import counted
from ...fitting.group import GroupFit
from ...fitting.population import OFF_TASK
from ...fitting.search import spread_evenly
from ...fitting.shares import Candidates
from ...statistics.intervals import ALPHA, ratio, wilson, with_interval
from ...statistics.misfit import binomial_p
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import OutcomeSummary, pattern_rows

ONE_DIMENSIONAL = "one-dimensional"
CLASSES = ("uneven", ONE_DIMENSIONAL, "family resemblance", "other")
# The task allows only two piles of five, so models are judged on such sorts alone.
EVEN = CLASSES[1:]
PATTERN = "one-dimensional sorts"
_LEARNERS = 2000
SETTINGS, _LEARNERS_A_SETTING = 256, 64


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


def _even_counts(classes: Any) -> Any:
    return (classes[..., None] == np.array(EVEN)).sum(axis=-2)


def chance_shares() -> Floats:
    """Return the share of each class among all ways to make two piles of five."""
    items = np.arange(len(SORT_ITEMS))
    piles = np.array([np.isin(items, pile) for pile in combinations(items, len(items) // 2)], int)
    return np.asarray(_even_counts(classify(piles)) / len(piles))


class RandomSorts(Baseline):
    """Any two piles of five are as likely as any other."""

    name = "baseline-random"
    title = "Random-sorts baseline"
    assumes = "any two piles of five are equally likely"


class SortSummary(OutcomeSummary):
    """A person's outcome is their class of sort."""

    outcome_names = EVEN
    outcome_measures = tuple(f"share of {name} sorts" for name in EVEN)

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        piles = np.full((len(sample.people), len(SORT_ITEMS)), -1)
        piles[sample.person, [SORT_ITEMS.index(item) for item in sample.trials["item"]]] = sample.trials[
            "response"
        ].factorize()[0]
        self.classes = classify(piles)
        self.outcomes = pd.Index(EVEN).get_indexer(self.classes)
        if uneven := int((self.outcomes < 0).sum()):
            self.notes.append(
                f"Sort: models are compared on two piles of five, so the {counted(uneven, 'uneven sort')} "
                "can favour none."
            )

    def descriptions(self) -> list[str]:
        """Return each person's class of sort, and the items of their piles."""
        piles: list[dict[str, list[str]]] = [{} for _ in self.classes]
        trials = self.sample.trials.assign(person=self.sample.person).dropna(subset="response")
        for person, pile, item in trials.sort_values(["response", "item"])[
            ["person", "response", "item"]
        ].to_numpy():
            piles[person].setdefault(pile, []).append(item)
        return [
            " ".join(
                [
                    f"{name.capitalize()}.",
                    *(f"Pile {pile}: {', '.join(items)}." for pile, items in theirs.items()),
                ]
            )
            for name, theirs in zip(self.classes, piles, strict=True)
        ]

    def candidates(self, model: Model, hold: Mapping[str, float], seed: int) -> Candidates:
        """Spread the parameters evenly over their search scales. A setting counts as often as it sorts evenly."""
        if isinstance(model, RandomSorts):
            return Candidates(chance_shares()[None], np.ones(1))
        names = list(model.use(self.sample.kind).defaults)
        values = {
            name: np.full(SETTINGS, hold[name]) if name in hold else model.parameter(name).from_unit(unit)
            for name, unit in zip(names, spread_evenly(SETTINGS, len(names)).T, strict=True)
        }
        learners = {name: value.repeat(_LEARNERS_A_SETTING) for name, value in values.items()}
        classes = classify(model.sort(learners, np.random.default_rng(seed)))
        counts = _even_counts(classes.reshape(SETTINGS, -1))
        counts = counts[counts.any(axis=1)]
        if not len(counts):
            # A model that never makes even piles can only guess at them.
            return Candidates(chance_shares()[None], np.ones(1))
        even = counts.sum(axis=1)
        return Candidates((1 - OFF_TASK) * counts / even[:, None] + OFF_TASK * chance_shares(), even)

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the share of each class with the models at their defaults, then fitted; and each person's class."""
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
        fitted = {OBSERVED: ratio(self.counts, self.counts.sum()), **expected}
        return {
            "sort_classes": stack(rows),
            "sort_fits": stack(
                [{"sort": EVEN, "source": name, "share": share} for name, share in fitted.items()]
            ),
            "sort_by_participant": self.sample.people[["participant"]].assign(sort=self.classes),
        }

    def patterns(self, tables: Tables, expected: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """People show it if reliably more than half of their even sorts are one-dimensional."""
        fits = tables["sort_fits"]
        shares = fits[fits["sort"] == ONE_DIMENSIONAL].set_index("source")["share"]
        count, people = self.counts[EVEN.index(ONE_DIMENSIONAL)], self.counts.sum()
        margin = wilson(count, people)[0] - 0.5 if people else np.nan
        right = pd.Series(binomial_p(count, people, shares) >= ALPHA, shares.index)
        return pattern_rows(PATTERN, "share of even sorts", shares, margin, right)

    def measures(self) -> dict[str, Any]:
        """Return 1 for the class of each person's sort, and 0 for the others."""
        return {
            name.replace("-", "_").replace(" ", "_"): (self.classes == name).astype(float) for name in CLASSES
        }

    def headline(self) -> dict[str, float]:
        """Return the share of one-dimensional sorts."""
        return {"one-dimensional sorts": float(np.mean(self.classes == ONE_DIMENSIONAL))}
