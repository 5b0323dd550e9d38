"""What the report says about the six types."""

from collections.abc import Iterable, Iterator

from ....stimuli.published import OBSERVED
from ...display.exhibit import Exhibit
from ...display.prose import Paragraph, span
from ...display.text import (
    counted,
    listed,
    thousandths,
)
from ..classify.sentences import findings as problem_findings
from ..classify.tables import ABOUT_CURVES
from ..view import TaskView
from .measures import BLOCK, spell
from .tables import mean_errors


def procedure(view: TaskView) -> Iterable[str]:
    """Yield the sentences of the Method section."""
    design, lengths = view.design, view.trials.groupby(["participant", "condition"]).size()
    yield (
        "Each session was one of Shepard et al.’s (1961) problems: classifying eight items, which varied on "
        "three binary attributes, into two categories."
    )
    if design:
        yield f"The items were animals that varied in {listed(design['attributes'])}."
        yield f"Feedback followed each response for {design['feedback']:g} s."
        yield (
            "Items came in shuffled passes of eight, until "
            f"{counted(design['criterion'], 'perfect pass', 'perfect passes')} "
            f"in a row, or for at most {counted(design['passes'], 'pass', 'passes')}."
        )
    if (each_did := view.trials.groupby("participant")["condition"].nunique()).max() > 1:
        yield f"Each participant did {span(each_did, 'problem')}."
    median = f" (median {lengths.median():g})" if lengths.nunique() > 1 else ""
    yield f"Sessions had {span(lengths, 'trial')}{median}."


def findings(view: TaskView) -> Iterator[Paragraph]:
    """Yield the paragraphs of the Results section."""
    means, length = mean_errors(view)
    errors = listed(f"{thousandths(error)} for {spell(str(name))}" for name, error in means[OBSERVED].items())
    about = ("six-types_mean_error", "six-types_published", "six-types_learning_curves")
    yield Paragraph(
        f"Over {length}, the mean proportion of errors was {errors}.",
        (*about, "learning_curves", "learning_curves_by_type"),
    )
    yield from problem_findings(view, spell)


def exhibits(view: TaskView) -> Iterator[Exhibit]:
    """Describe the task's figures. Matplotlib is slow to import, so that waits until they are wanted."""
    from ..classify import figures

    table, titles, block = view["learning_curves"], view.analysis.titles, f"Block of {BLOCK} trials"
    yield Exhibit(
        "learning_curves", "results", "Learning curves",
        ABOUT_CURVES,
        lambda: figures.learning_curves(table, titles, spell, block),
    )  # fmt: skip
    yield Exhibit(
        "learning_curves_by_type", "results", "Each type’s learning curve and the models’ fits",
        "Shading is the participants’ 95% confidence interval, where there are enough people.",
        lambda: figures.learning_curves_by_type(table, titles, spell, block),
    )  # fmt: skip
