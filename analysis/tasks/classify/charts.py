"""Classification: one participant's learning curves and test choices."""

from collections.abc import Callable, Iterator
from typing import cast

from ....models.classification import Problems
from ....stimuli.trial import STUDY
from ..charts import Chart
from ..sample import Sample


def charts(sample: Sample, block_size: int = 0, spell: Callable[[str], str] = str) -> Iterator[Chart]:
    """Yield a panel for each problem. Without a `block_size`, the blocks are those of the data."""
    data = cast(Problems, sample.responses.data)
    problem, item = sample.column("condition"), sample.column("item")
    is_study, block = sample.column("phase") == STUDY, sample.column("block", int)
    if block_size:
        before = sample.trials.groupby(["participant", "condition", "phase"]).cumcount().to_numpy()
        block = before[data.rows] // block_size + 1
    has_answer = data.correct >= 0
    first = {structure.name: structure.categories[0] for structure in data.structures}
    yield Chart("Learning", "Block", "Proportion correct", is_study & has_answer, problem, block, spell)
    yield Chart("Test", "Item", "Proportion correct", ~is_study & has_answer, problem, item, spell)
    yield Chart(
        "Items with no correct answer", "Item", "Share of choices", ~has_answer, problem, item,
        lambda name: f"{spell(name)}: chose {first[name]}",
    )  # fmt: skip
