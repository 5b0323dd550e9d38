"""The sort's results as formatted tables."""

from ....stimuli import published
from ....stimuli.published import OBSERVED
from ...display.names import THIS_STUDY, capitalised
from ...display.table import Table, intervals, numbers, words
from ...display.text import (
    italic,
    percent,
    whole,
)
from ..view import TaskView
from .measures import ONE_DIMENSIONAL


def sort_classes(view: TaskView) -> Table:
    """How many sorts fall in each class."""
    people = view.observed("sort_classes")
    columns = [
        words("Sort", map(capitalised, people["sort"])),
        numbers(italic("n"), people["count"], whole, "Observed"),
        numbers("Share", people["share"], percent, "Observed"),
        *intervals(people, "share", percent, "Observed"),
    ]
    models = view.wide("sort_classes", "sort", "share").drop(columns=OBSERVED)
    columns += [numbers(view.name(source), shares, percent) for source, shares in models.items()]
    note = (
        "A sort takes the first class that it fits. Intervals are Wilson’s. The models run at their "
        "defaults, unfitted."
    )
    return Table("Classes of sort", columns, note, source="sort_classes")


def fits(view: TaskView) -> Table:
    """The shares that the verdict rests on."""
    shares = view.wide("sort_fits", "sort", "share")
    columns = [words("Sort", map(capitalised, shares.index))]
    columns += [numbers(view.name(source), share, percent) for source, share in shares.items()]
    note = (
        "Only two piles of five count, as the task allows no others. A model’s shares are averaged over its "
        "parameters, by how well each setting fits these participants."
    )
    return Table("Classes of even sort, with the models fitted", columns, note, source="sort_fits")


def people(view: TaskView) -> Table:
    """Each person's class of sort."""
    rows = view["sort_by_participant"]
    columns = [words("Participant", rows["participant"]), words("Sort", map(capitalised, rows["sort"]))]
    return Table("Each participant’s sort", columns, source="sort_by_participant")


def beside_published(view: TaskView) -> Table:
    """The share of one-dimensional sorts."""
    rows = view["sort_classes"]
    rows = rows[
        (rows["sort"] == ONE_DIMENSIONAL) & rows["source"].isin(list(published.ONE_DIMENSIONAL_SORTS))
    ]
    columns = [
        words("Source", map(view.name, rows["source"])),
        numbers(THIS_STUDY, rows["share"], percent),
        *intervals(rows, "share", percent),
        numbers("Published", rows["source"].map(published.ONE_DIMENSIONAL_SORTS), percent),
    ]
    note = (
        "Published values are as Gureckis and Love (2002) give them, for Medin et al.’s (1987) participants."
    )
    return Table("One-dimensional sorts beside the published values", columns, note, source="sort_classes")
