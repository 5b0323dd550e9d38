"""The lab's results beside the published ones."""

import numpy as np

from ...stimuli import published
from ...stimuli.published import OBSERVED
from ..display.names import HEIT, capitalised, condition_title, effect_title
from ..display.table import Column, Table, intervals, numbers, words
from ..display.text import degrees, italic, percent, proportion, tenths, thousandths
from ..tasks.city_w.measures import MEASURES
from ..tasks.six_types.measures import BLOCK
from ..tasks.sort.measures import ONE_DIMENSIONAL
from ..tasks.view import TaskView
from .task_tables import mean_errors

_OURS = "This study"


def city_w(view: TaskView) -> Table:
    """The people's sensitivity and bias, and the Results columns of Heit's Table 2."""
    people = view.observed("sensitivity_bias")
    columns = [words("Category size", people["category_size"])]
    for name in MEASURES:
        his = dict(zip(published.HEIT_SIZES, published.HEIT_TABLE_2[name][OBSERVED], strict=True))
        columns += [
            numbers(_OURS, people[name], spanner=name.capitalize()),
            *intervals(people, name, spanner=name.capitalize()),
            numbers(HEIT, map(his.get, people["category_size"]), spanner=name.capitalize()),
        ]
    note = f"{HEIT}, Table 2, had {published.HEIT_PARTICIPANTS} participants; this study has {len(view.included)}."
    if not set(people["category_size"]) <= set(published.HEIT_SIZES):
        note += " A dash marks a category size that he did not test."
    return Table("Sensitivity and bias beside Heit’s", columns, note, source="sensitivity_bias")


def anova(view: TaskView) -> Table | None:
    """The four effects that Heit reports."""
    if view["anova"].empty:
        return None
    ours = view["anova"].set_index("effect").loc[list(published.HEIT_ANOVA), ["df1", "df2", "F"]]
    columns = [words("Effect", [capitalised(effect_title(effect)) for effect in ours.index])]
    for spanner, rows in {
        _OURS: ours.to_numpy(float),
        HEIT: np.array(list(published.HEIT_ANOVA.values())),
    }.items():
        columns += [
            Column(italic("df"), [f"{degrees(one)}, {degrees(two)}" for one, two, _ in rows], spanner),
            numbers(italic("F"), rows[:, 2], tenths, spanner),
        ]
    note = f"The effects that he reports, each with {italic('p')} < .001."
    return Table("Analysis of variance beside Heit’s", columns, note, source="anova")


def animals(view: TaskView) -> Table:
    """Accuracy, and Gureckis & Love's Table 2."""
    people, theirs = view.observed("forced_choice"), published.GURECKIS_LOVE_TABLE_2
    fitted = view.wide("forced_choice", "condition", "accuracy")["sustain"]
    columns = [
        words("Condition", map(condition_title, people["condition"])),
        numbers(_OURS, people["accuracy"], proportion, "Participants"),
        *intervals(people, "accuracy", proportion, "Participants"),
        numbers("Published", people["condition"].map(theirs[OBSERVED]), proportion, "Participants"),
        numbers(_OURS, fitted, proportion, "SUSTAIN"),
        numbers("Published", people["condition"].map(theirs["sustain"]), proportion, "SUSTAIN"),
    ]
    note = (
        "Published values are from Gureckis and Love (2002), Table 2: the participants of Billman and Knutson "
        "(1996), and SUSTAIN at the published parameters. This study’s SUSTAIN is fitted to its own participants."
    )
    return Table("Accuracy beside the published values", columns, note, source="forced_choice")


def sort(view: TaskView) -> Table:
    """The share of one-dimensional sorts."""
    rows = view["sort_classes"]
    rows = rows[
        (rows["sort"] == ONE_DIMENSIONAL) & rows["source"].isin(list(published.ONE_DIMENSIONAL_SORTS))
    ]
    columns = [
        words("Source", map(view.name, rows["source"])),
        numbers(_OURS, rows["share"], percent),
        *intervals(rows, "share", percent),
        numbers("Published", rows["source"].map(published.ONE_DIMENSIONAL_SORTS), percent),
    ]
    note = (
        "Published values are as Gureckis and Love (2002) give them, for Medin et al.’s (1987) participants."
    )
    return Table("One-dimensional sorts beside the published values", columns, note, source="sort_classes")


def six_types(view: TaskView) -> Table:
    """Each type's mean error."""
    means, span = mean_errors(view)
    columns = [
        words("Type", map(condition_title, means.index)),
        numbers(_OURS, means[OBSERVED], thousandths),
        numbers("Nosofsky et al. (1994)", means.index.map(published.NOSOFSKY_MEAN_ERROR), thousandths),
    ]
    theirs = f"{published.NOSOFSKY_BLOCKS} blocks of {BLOCK} trials"
    note = (
        f"Both are means over the first {theirs}."
        if span == theirs
        else f"These are not like for like: this study’s means are over {span}, and theirs over {theirs}."
    )
    return Table(
        "Mean proportion of errors beside the published values", columns, note, source="learning_curves"
    )
