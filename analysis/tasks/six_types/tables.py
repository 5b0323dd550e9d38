"""The six types' results as formatted tables."""

import pandas as pd

from ....stimuli import published
from ....stimuli.published import NOSOFSKY_BLOCKS, OBSERVED
from ...data.criterion import ASSUMED_RUN, CRITERION
from ...display.names import THIS_STUDY
from ...display.table import Table, numbers, words
from ...display.text import (
    counted,
    italic,
    thousandths,
    whole,
)
from ..view import TaskView
from .measures import BLOCK, spell


def mean_errors(view: TaskView) -> tuple[pd.DataFrame, str]:
    """Return each type's and source's mean error over the people's first blocks, and those blocks in words."""
    curves = (
        view.wide("learning_curves", ["condition", "block"], "error").dropna(subset=OBSERVED).reset_index()
    )
    curves = curves[curves["block"] <= NOSOFSKY_BLOCKS]
    counts = curves.groupby("condition").size()
    length = f"{counted(int(counts.max()), 'block')} of {BLOCK} trials"
    if counts.nunique() > 1:
        length = f"up to {length}"
    return curves.drop(columns="block").groupby("condition").mean(), length


def mean_error(view: TaskView) -> Table:
    """The six types' order of difficulty."""
    means, length = mean_errors(view)
    columns = [
        words("Type", map(spell, means.index)),
        numbers(italic("n"), view["problems"].set_index("condition")["participants"][means.index], whole),
        *(numbers(view.name(source), errors, thousandths) for source, errors in means.items()),
    ]
    note = f"The mean of each learning curve over {length}, from the start."
    return Table("Mean proportion of errors", columns, note, source="learning_curves")


def has_published_design(view: TaskView) -> bool:
    """Say whether every curve is as long as the published ones, with their criterion."""
    blocks = view.observed("learning_curves").groupby("condition")["block"].max()
    is_long_enough = bool((blocks >= NOSOFSKY_BLOCKS).all()) and "pilot" not in view.labels
    return is_long_enough and set(view.trials[CRITERION].dropna()) <= {ASSUMED_RUN}


def beside_published(view: TaskView) -> Table:
    """Each type's mean error."""
    means, length = mean_errors(view)
    columns = [
        words("Type", map(spell, means.index)),
        numbers(THIS_STUDY, means[OBSERVED], thousandths),
        numbers("Nosofsky et al. (1994)", means.index.map(published.NOSOFSKY_MEAN_ERROR), thousandths),
    ]
    note = f"Both are means over the first {length}."
    return Table(
        "Mean proportion of errors beside the published values", columns, note, source="learning_curves"
    )
