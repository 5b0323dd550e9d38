"""What the report says about the sort."""

from collections.abc import Iterable, Iterator

from ....stimuli.published import OBSERVED
from ...display.exhibit import Exhibit
from ...display.prose import Paragraph, estimate, span
from ...display.text import (
    listed,
    percent,
)
from ..view import TaskView
from .measures import ONE_DIMENSIONAL


def procedure(view: TaskView) -> Iterable[str]:
    """Yield the sentences of the Method section."""
    items = span(view.trials.groupby("participant").size(), "item")
    if view.design:
        varied = listed(view.design["attributes"])
        yield (
            f"Following Medin et al. (1987), participants sorted {items}, animals that varied in {varied}, "
            "into two piles of five."
        )
    else:
        yield f"Participants sorted {items} that varied on four binary attributes."


def departures(view: TaskView) -> Iterable[str]:
    """Yield the sentences on what is not in the papers."""
    yield (
        f"The rational model’s rule for the {view.title} task is cityw’s extension: an item’s pile was the cluster, "
        "of two at most, that it joined in the last of ten shuffled passes."
    )


def findings(view: TaskView) -> Iterator[Paragraph]:
    """Yield the paragraphs of the Results section."""
    shares = view.wide("sort_classes", "sort", "share").drop(columns=OBSERVED).loc[ONE_DIMENSIONAL]
    rows = view.observed("sort_classes").to_dict("records")
    counts = listed(f"{row['count']} as “{row['sort']}”" for row in rows)
    single = next(row for row in rows if row["sort"] == ONE_DIMENSIONAL)
    models = listed(f"{percent(share)} ({view.name(source)})" for source, share in shares.items())
    yield Paragraph(
        f"Of the sorts, we classified {counts}. The share of one-dimensional "
        f"sorts was {estimate(single, 'share', percent)}. At their default parameters, the models gave {models}.",
        ("sort_classes", "sort_published", "sort_fits"),
    )


def exhibits(view: TaskView) -> Iterator[Exhibit]:
    """Describe the task's figures. Matplotlib is slow to import, so that waits until they are wanted."""
    from . import figures

    yield Exhibit(
        "sort_classes", "results", "Classes of sort",
        "Vertical lines are 95% Wilson intervals. The models run at their defaults, unfitted.",
        lambda: figures.sort_classes(view["sort_classes"], view.analysis.titles),
    )  # fmt: skip
