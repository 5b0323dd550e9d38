"""Which figures an analysis has, and what each one shows."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from ..display.exhibit import Exhibit
from ..display.names import capitalised
from ..display.style import mark
from ..display.sustain_figure import draw_history
from ..display.text import clean
from ..tasks import ANALYSES
from ..tasks.view import TaskView, Walkthrough
from . import comparison_figure, group_figure
from .group_tables import measure_title


def pictures(views: list[TaskView]) -> Iterator[tuple[TaskView, Exhibit]]:
    """Describe every figure, without drawing any."""
    walkthroughs = views[0].analysis.walkthroughs
    # Attention to two attributes has little to show, so it is drawn only for want of more.
    richer = {task: each for task, each in walkthroughs.items() if "attention_C" in each.history}
    for view in views:
        if len(view["group_means"]):
            yield view, _side_by_side(view)
        for group in view.groups:
            for exhibit in ANALYSES[view.task].exhibits(group):
                yield group, exhibit._replace(name=exhibit.name + group.suffix)
        if len(view["participant_fits"]):
            yield view, _comparison(view)
        if walkthrough := (richer or walkthroughs).get(view.task):
            yield view.groups[0], _inside_sustain(view.task, walkthrough)


def draw_all(views: list[TaskView]) -> dict[str, Figure]:
    """Draw every figure, marked if its data are simulated, a pilot's or incomplete."""
    return {exhibit.name: mark(exhibit.draw(), view.labels) for view, exhibit in pictures(views)}


def _side_by_side(view: TaskView) -> Exhibit:
    means = view["group_means"]
    titles = {name: capitalised(measure_title(view, name)) for name in means["measure"].unique()}
    note = (
        "Grey points are participants. Beside them is their group’s mean, with its 95% confidence interval."
    )
    return Exhibit(
        f"groups_{view.task}", "between people", "The groups side by side", note,
        lambda: group_figure.side_by_side(means, view["measures_by_participant"], titles),
    )  # fmt: skip


def _comparison(view: TaskView) -> Exhibit:
    note = (
        "Models are in order of rank, and points to the right of zero favour the first. Beyond 10 the scale is "
        "logarithmic."
    )
    if view["comparison"]["delta_aic_low"].notna().any():
        note += " Lines are 95% intervals over participants."
    return Exhibit(
        f"comparison_{view.task}", "models", "The model comparison", note,
        lambda: comparison_figure.comparison(view["comparison"], view["participant_fits"], view.analysis.titles),
    )  # fmt: skip


def _inside_sustain(task: str, walkthrough: Walkthrough) -> Exhibit:
    note = (
        f"SUSTAIN, with the parameters fitted to the group, goes through the study trials of participant "
        f"{clean(walkthrough.participant)} ({walkthrough.about}). Above: the cluster that learns from each trial. "
        "Below: attention to each attribute, lettered by its role in the design."
    )
    title = "SUSTAIN’s clusters and attention over trials"
    return Exhibit(f"sustain_{task}", "sustain", title, note, lambda: draw_history(walkthrough.history))
