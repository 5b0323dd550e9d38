"""Which figures an analysis has, and what each one shows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from matplotlib.figure import Figure

from ...stimuli.published import OBSERVED
from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT, STUDY
from ..display.names import D_PRIME, condition_title
from ..display.style import mark
from ..display.text import clean, italic
from ..pipeline.inside_sustain import sustain_history
from ..tasks.animals import figures as choices
from ..tasks.city_w import figures as ratings
from ..tasks.sample import samples
from ..tasks.six_types import figures as curves
from ..tasks.view import TaskView
from . import comparison_figure as fits
from . import sustain_figure as sustain
from .task_tables import ABOUT_CURVES

# Where SUSTAIN's attention has the most to show.
_TELLING = ("exp3-isolating", "type-2")


class Picture(NamedTuple):
    """A figure's file name, its section of the report, its words, and how to draw it."""

    name: str
    section: str
    title: str
    note: str
    draw: Callable[[], Figure]


def pictures(views: list[TaskView]) -> Iterator[tuple[TaskView, Picture]]:
    """Describe every figure, without drawing any."""
    for view in views:
        found = list(_BY_TASK[view.task](view))
        if len(view["comparison"]):
            found.append(_comparison(view))
            # City W's networks have two attributes each, so they are shown only for want of others.
            if view.task != CITY_W or {each.task for each in views} <= {CITY_W, SORT}:
                found += _inside_sustain(view)
        yield from ((view, picture) for picture in found)


def draw_all(views: list[TaskView]) -> dict[str, Figure]:
    """Draw every figure, marked if its data are simulated, a pilot's or incomplete."""
    return {picture.name: mark(picture.draw(), view.labels) for view, picture in pictures(views)}


def _city_w(view: TaskView) -> Iterator[Picture]:
    ranked, titles = view["comparison"]["model"], view.analysis.titles
    best = ranked[ranked.isin(view["group_fits"]["model"])].iloc[0]
    note = (
        "Points are the participants’ mean ratings, repeated in every column, with 95% confidence intervals in "
        "the first where there are enough people. Lines under a model’s name are its fit to the group."
    )
    yield Picture(
        "figure_1", "results", "Ratings and model fits at each category size", note,
        lambda: ratings.figure_1(view["cell_means"], titles),
    )  # fmt: skip
    yield Picture(
        "figure_1_column", "files only", "Ratings and the first-ranked model’s fit", note,
        lambda: ratings.figure_1(view["cell_means"], titles, [OBSERVED, best]),
    )  # fmt: skip
    yield Picture(
        "sensitivity_bias", "results", "Sensitivity and bias over learning",
        "Bars and shading are the participants’ 95% confidence intervals, where they can be computed. "
        "Coloured lines are the models’ fits to the group.",
        lambda: ratings.sensitivity_bias(view["sensitivity_bias"], titles),
    )  # fmt: skip


def _animals(view: TaskView) -> Iterator[Picture]:
    table = view["forced_choice"]
    yield Picture(
        "forced_choice", "results", "Forced choices in each condition",
        f"Grey points are participants, and bars are 95% confidence intervals. The horizontal lines mark chance "
        f"accuracy, a {D_PRIME} of 0, and no side bias. Side bias ({italic('c')}) is not modelled.",
        lambda: choices.forced_choice(table, view["forced_choice_by_participant"], view.analysis.titles),
    )  # fmt: skip
    if len(people := view["correlations_by_participant"]):
        yield Picture(
            "correlations", "results", "Accuracy on each of Experiment 3’s correlations",
            "Each participant’s correlations are ordered by their own accuracy, so chance alone gives the lines "
            "some slope. SUSTAIN predicts a further slope in the Isolating condition only.",
            lambda: choices.correlations(people),
        )  # fmt: skip


def _sort(view: TaskView) -> Iterator[Picture]:
    yield Picture(
        "sort_classes", "results", "Classes of sort", "Vertical lines are 95% Wilson intervals.",
        lambda: choices.sort_classes(view["sort_classes"], view.analysis.titles),
    )  # fmt: skip


def _six_types(view: TaskView) -> Iterator[Picture]:
    table, titles = view["learning_curves"], view.analysis.titles
    yield Picture(
        "learning_curves", "results", "Learning curves",
        ABOUT_CURVES,
        lambda: curves.learning_curves(table, titles),
    )  # fmt: skip
    yield Picture(
        "learning_curves_by_type", "results", "Each type’s learning curve and the models’ fits",
        "Shading is the participants’ 95% confidence interval, where there are enough people.",
        lambda: curves.learning_curves_by_type(table, titles),
    )  # fmt: skip


def _comparison(view: TaskView) -> Picture:
    note = "Models are in order of rank, and points to the right of zero favour the first. Beyond 10 the scale is "
    note += "logarithmic."
    if view["comparison"]["delta_aic_low"].notna().any():
        note += " Lines are 95% intervals over participants."
    return Picture(
        f"comparison_{view.task}", "models", "The model comparison", note,
        lambda: fits.comparison(view["comparison"], view["participant_fits"], view.analysis.titles),
    )  # fmt: skip


def _inside_sustain(view: TaskView) -> Iterator[Picture]:
    studied = view.trials[view.trials["phase"] == STUDY]
    if studied.empty:
        return
    telling = studied[studied["condition"].isin(_TELLING)]
    first = (telling if len(telling) else studied).iloc[0]
    fitted = view["parameters"][view["parameters"]["model"] == "sustain"]
    values = dict(zip(fitted["parameter"], fitted["estimate"], strict=True))
    values.pop("offset", None)
    couplet = first["couplet"] if view.task == CITY_W else None
    about = f"the couplet “{clean(couplet)}”" if couplet else condition_title(first["condition"])

    def draw() -> Figure:
        (session,) = samples(view.trials[view.trials["participant"] == first["participant"]])
        return sustain.draw_history(sustain_history(session, couplet, **values))

    note = (
        f"SUSTAIN, with the parameters fitted to the group, goes through the study trials of participant "
        f"{clean(first['participant'])} ({about}). Above: the cluster that learns from each trial. Below: "
        f"attention to each attribute, lettered by its role in the design."
    )
    yield Picture(
        f"sustain_{view.task}", "sustain", "SUSTAIN’s clusters and attention over trials", note, draw
    )


_BY_TASK = {CITY_W: _city_w, ANIMALS: _animals, SORT: _sort, SIX_TYPES: _six_types}
