"""The animals: one participant's accuracy, in all and on each correlation."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from ....models.encoding import Animals
from ....stimuli.structures import correlations
from ..charts import Chart
from ..sample import Sample
from .correlations import tested_correlation
from .names import condition_title


def charts(sample: Sample) -> Iterator[Chart]:
    """Yield the accuracy on each correlation that the person's condition has."""
    pairs, condition = cast(Animals, sample.responses.data).pairs, sample.column("condition")
    tested = np.empty(condition.shape, object)
    for name, members in sample.conditions.items():
        # A pair that tests no single correlation has the place -1.
        names = np.array([*("".join(pair) for pair in correlations(name)), "other"], object)
        tested[members] = names[tested_correlation(pairs[members], name)]
    every = np.ones(condition.shape, bool)
    yield Chart(
        "Forced choices",
        "Correlation tested",
        "Proportion correct",
        every,
        condition,
        tested,
        condition_title,
    )
