"""Gureckis & Love's (2002) untested prediction: numerous imperfect correlations reveal family resemblance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...models import rational, sustain
from ...models.arrays import Integers
from ...models.encoding import SORT_PASSES
from ...models.rational.model import SORTING
from ...models.sustain.model import UNSUPERVISED
from ..statistics.intervals import difference, mean_of, wilson, with_interval
from ..statistics.stacking import stack
from .claims import Rows, beyond

ATTRIBUTES = (4, 6, 8, 10, 12)
_LEARNERS = 400
_NOTE = (
    "The authors predicted this of SUSTAIN, but did not simulate it and gave no items. "
    "Ours extend Medin's: two opposite prototypes, and every item one attribute away from either."
)
_RATIONAL: dict[str, Any] = SORTING


def families(attributes: int) -> Integers:
    """Return one family's items and then the other's. With four attributes they are Medin et al.'s (1987)."""
    first = np.eye(attributes + 1, attributes, -1, dtype=np.int8)
    return np.concatenate([first, 1 - first])


def by_family(piles: Integers) -> Integers:
    """Say which sorts are exactly the two families. `piles` is (learners, items), in the order of `families`."""
    first, second = np.split(piles, 2, axis=1)
    whole = (first == first[:, :1]).all(axis=1) & (second == second[:, :1]).all(axis=1)
    return np.asarray(whole & (first[:, 0] != second[:, 0]), np.int8)


def family_resemblance(
    changes: Mapping[str, float], random: np.random.Generator
) -> tuple[Rows, pd.DataFrame]:
    """Return the prediction's rows, and the share of such sorts for each number of attributes."""
    found: dict[str, list[Integers]] = {}
    clusters: dict[str, list[float]] = {}
    values: dict[str, Any] = {**UNSUPERVISED, **changes}
    for attributes in ATTRIBUTES:
        items = families(attributes)
        order = random.permuted(np.tile(np.arange(len(items)), (_LEARNERS, SORT_PASSES, 1)), axis=2)
        study = items[order.reshape(_LEARNERS, -1)]
        winners = {
            "sustain": sustain.trace(study, max_clusters=2, **values).winner,
            "sustain, no cap": sustain.trace(study, **values).winner,
            "rational, no cap": rational.trace(study, **_RATIONAL).winner,
        }
        for source, winner in winners.items():
            # An item's pile is its cluster in the last pass.
            piles = np.take_along_axis(winner[:, -len(items) :], order[:, -1].argsort(axis=1), axis=1)
            found.setdefault(source, []).append(by_family(piles))
            clusters.setdefault(source, []).append(np.mean(winner.max(axis=1) + 1))

    rows = []
    for source, cap in (("sustain", "two clusters at most"), ("sustain, no cap", "with no cap")):
        gain = difference(mean_of(found[source][-1].astype(float)), mean_of(found[source][0].astype(float)))
        measure = f"family resemblance sorts, {ATTRIBUTES[-1]} attributes minus {ATTRIBUTES[0]}, {cap}"
        rows.append(beyond(measure, 0, gain.value, gain.error) | {"note": _NOTE})
    counts = {source: np.sum(sorts, axis=1) for source, sorts in found.items()}
    return rows, stack(
        [
            {"attributes": ATTRIBUTES, "source": source, "mean_clusters": clusters[source]}
            | with_interval("share", count / _LEARNERS, wilson(count, _LEARNERS))
            for source, count in counts.items()
        ]
    )
