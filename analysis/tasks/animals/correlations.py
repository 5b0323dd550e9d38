"""Accuracy on each correlation, and SUSTAIN's two predictions for Experiment 3.

It learns one isolated correlation at the cost of the others, and interrelated ones all or none. So
a person's accuracy should vary over the three correlations in the Isolating condition alone.
"""

from collections.abc import Mapping
from typing import cast

import numpy as np
import pandas as pd

from ....models.arrays import Floats, Integers
from ....models.encoding import Animals
from ....stimuli.published import OBSERVED
from ....stimuli.structures import ROLES, correlations
from ...statistics.intervals import difference, mean_of, ratio, wilson, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import person_sums
from .names import (
    ISOLATING_MINUS_STRUCTURED,
)

EXP3_CONDITIONS = ("exp3-isolating", "exp3-structured")


def tested_correlation(pairs: Integers, condition: str) -> Integers:
    """Return which of the condition's correlations each pair tests: the one that its foil breaks, or -1."""
    visible, differs = pairs[..., 0, :] >= 0, pairs[..., 0, :] != pairs[..., 1, :]
    roles = [[ROLES.index(role) for role in pair] for pair in correlations(condition)]
    broken = visible[..., roles].all(axis=-1) & differs[..., roles].any(axis=-1)
    return np.where(broken.sum(axis=-1) == 1, broken.argmax(axis=-1), -1)


def by_correlation(scores: Floats, weight: Floats, tested: Integers, count: int = 3) -> tuple[Floats, Floats]:
    """Return each person's mean score and number of pairs, for each of `count` correlations."""
    weight, cell = weight * (tested >= 0), np.maximum(tested, 0)
    counts = person_sums(weight, cell, count)
    return ratio(person_sums(scores * weight, cell, count), counts), counts


def _in_condition(sample: Sample, condition: str, scores: Floats) -> tuple[Floats, Floats]:
    """Return `by_correlation` for the people of one condition, from everyone's scores."""
    members = sample.conditions[condition]
    tested = tested_correlation(cast(Animals, sample.responses.data).pairs[members], condition)
    return by_correlation(
        scores[members], sample.responses.weight[members], tested, len(correlations(condition))
    )


def accuracy_tables(sample: Sample, predicted: Mapping[str, Floats]) -> Tables:
    """Return the accuracy on each correlation: each person's, and the mean beside the models'."""
    by_person, means = [], []
    for condition, members in sample.conditions.items():
        accuracy, counts = _in_condition(sample, condition, sample.responses.observed)
        which = {"condition": condition, "correlation": correlations(condition)}
        by_person.append(
            {"participant": sample.people[["participant"]].to_numpy()[members]}
            | which
            | {"pairs": counts.astype(int)}
            | with_interval("accuracy", accuracy, wilson(accuracy * counts, counts))
        )
        tested = {"participants": (counts > 0).sum(axis=0)}
        means.append(which | {"source": OBSERVED} | tested | mean_of(accuracy).columns("accuracy", 0, 1))
        for name, correct in predicted.items():
            mean = mean_of(_in_condition(sample, condition, correct)[0]).value
            means.append(which | {"source": name} | tested | {"accuracy": mean})
    return {"correlation_accuracy": stack(means), "correlations_by_participant": stack(by_person)}


def variance_table(sample: Sample, predicted: Mapping[str, Floats]) -> Tables:
    """Return the variance of a person's accuracy over Experiment 3's correlations, beyond binomial noise."""
    rows, excess = [], {}
    for condition in (name for name in EXP3_CONDITIONS if name in sample.conditions):
        accuracy, counts = _in_condition(sample, condition, sample.responses.observed)
        # p (1 - p) / (n - 1) is unbiased for the variance of a proportion.
        variance, noise = (
            accuracy.var(axis=1, ddof=1),
            ratio(accuracy * (1 - accuracy), counts - 1).mean(axis=1),
        )
        excess[condition] = mean_of(variance - noise)
        rows.append(
            {"condition": condition, "source": OBSERVED, "participants": np.isfinite(noise).sum()}
            | {
                "variance": mean_of(variance[np.isfinite(noise)]).value,
                "binomial_noise": mean_of(noise).value,
            }
            | excess[condition].columns("excess")
            | excess[condition].test()
        )
        for name, correct in predicted.items():
            variance = _in_condition(sample, condition, correct)[0].var(axis=1, ddof=1)
            row = {"condition": condition, "source": name, "participants": np.isfinite(variance).sum()}
            rows.append(
                row | dict.fromkeys(("variance", "excess"), mean_of(variance).value) | {"binomial_noise": 0.0}
            )
    if len(excess) == len(EXP3_CONDITIONS):
        gap = difference(*excess.values())
        people = sum(row["participants"] for row in rows if row["source"] == OBSERVED)
        row = {"condition": ISOLATING_MINUS_STRUCTURED, "source": OBSERVED, "participants": people}
        rows.append(row | gap.columns("excess") | gap.test())
    return {"correlation_variance": pd.DataFrame(rows)} if rows else {}
