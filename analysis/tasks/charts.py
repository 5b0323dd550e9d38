"""How a task shows one participant's responses against the models' fits."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...models.arrays import Booleans
from .sample import Sample


class Chart(NamedTuple):
    """A row of panels. A point is the mean of one person's trials that share a panel and an `x`.

    The arrays are shaped (people, trials). An `x` of numbers makes lines, and one of names makes separate points.
    """

    title: str
    x_label: str
    y_label: str
    shown: Booleans
    panel: Any
    x: Any
    panel_title: Callable[[Any], str] = str


def by_block(sample: Sample) -> Iterator[Chart]:
    """Yield the chart of a task that has none of its own."""
    block = sample.column("block", int)
    yield Chart("Responses", "Block", "Mean score", block >= 0, sample.column("condition"), block)
