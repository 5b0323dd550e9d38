"""City W: one participant's version of Heit's Figure 1."""

from collections.abc import Iterator

from ..charts import Chart
from ..sample import Sample


def charts(sample: Sample) -> Iterator[Chart]:
    """Yield a row for each kind of question, with a panel for each test block."""
    congruent, block = sample.column("congruent", bool), sample.column("block", int)
    observed = sample.column("observed", float).round(2)
    for title, shown in (("Congruent questions", congruent), ("Incongruent questions", ~congruent)):
        yield Chart(title, "Observed proportion", "Mean rating", shown, block, observed, _block_title)


def _block_title(block: int) -> str:
    return f"After block {block}" if block else "Before study"
