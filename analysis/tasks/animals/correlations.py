"""SUSTAIN's two predictions for Experiment 3.

It learns one isolated correlation at the cost of the others, and interrelated ones all or none. So
a person's accuracy should vary over the three correlations in the Isolating condition alone.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ....models.arrays import Floats, Integers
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


def by_correlation(scores: Floats, weight: Floats, tested: Integers) -> tuple[Floats, Floats]:
    """Return each person's mean score and number of pairs, for each of three correlations."""
    weight, cell = weight * (tested >= 0), np.maximum(tested, 0)
    counts = person_sums(weight, cell, 3)
    return ratio(person_sums(scores * weight, cell, 3), counts), counts


def correlation_tables(sample: Sample, predicted: Mapping[str, Floats]) -> Tables:
    """Return each person's accuracy for each correlation, and its variance beyond binomial noise."""
    by_person, rows, excess = [], [], {}
    for condition in (name for name in EXP3_CONDITIONS if name in sample.conditions):
        members = sample.conditions[condition]
        responses = sample.responses.take(members)
        data: Any = responses.data
        tested = tested_correlation(data.pairs, condition)
        accuracy, counts = by_correlation(responses.observed, responses.weight, tested)
        who = {"participant": sample.people[["participant"]].to_numpy()[members], "condition": condition}
        by_person.append(
            who
            | {"correlation": correlations(condition), "pairs": counts.astype(int)}
            | with_interval("accuracy", accuracy, wilson(accuracy * counts, counts))
        )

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
            variance = by_correlation(correct[members], responses.weight, tested)[0].var(axis=1, ddof=1)
            row = {"condition": condition, "source": name, "participants": np.isfinite(variance).sum()}
            rows.append(
                row | dict.fromkeys(("variance", "excess"), mean_of(variance).value) | {"binomial_noise": 0.0}
            )
    if len(excess) == len(EXP3_CONDITIONS):
        gap = difference(*excess.values())
        people = sum(row["participants"] for row in rows if row["source"] == OBSERVED)
        row = {"condition": ISOLATING_MINUS_STRUCTURED, "source": OBSERVED, "participants": people}
        rows.append(row | gap.columns("excess") | gap.test())
    return (
        {"correlations_by_participant": stack(by_person), "correlation_variance": pd.DataFrame(rows)}
        if rows
        else {}
    )
