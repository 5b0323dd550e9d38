"""Differences between groups, and correlations with a number such as age, as formatted tables."""

import re

import pandas as pd

from ..display.names import PARTIAL_ETA, capitalised
from ..display.symbols import symbols
from ..display.table import Column, Table, intervals, numbers, t_columns, words
from ..display.text import clean, degrees, italic, p_value, proportion, significant, subscript, whole
from ..tasks import ANALYSES
from ..tasks.view import TaskView

HOLM = italic("p") + subscript("Holm")


def measure_title(view: TaskView, measure: str) -> str:
    """Name one of a person's measures, in lower case."""
    task = ANALYSES[view.task]
    return task.spell(re.sub(r"_(\d+)$", task.numbered_measure, measure).replace("_", " "))


def effect_title(view: TaskView, effect: str) -> str:
    """Name an effect of the mixed ANOVA, in lower case."""
    return " × ".join(ANALYSES[view.task].factors.get(factor, factor) for factor in effect.split(":"))


def _measures(view: TaskView, rows: pd.DataFrame) -> Column:
    return words("Measure", [capitalised(measure_title(view, name)) for name in rows["measure"]])


def _degrees(rows: pd.DataFrame) -> Column:
    pairs = zip(rows["df1"], rows["df2"], strict=True)
    return Column(italic("df"), [f"{degrees(float(one))}, {degrees(float(two))}" for one, two in pairs])


def is_two_groups(view: TaskView) -> bool:
    """Say whether the task's tests are of two groups. Another task's may add columns to the table."""
    return view["group_means"]["group"].nunique() == 2


def tests(view: TaskView) -> Table | None:
    """Each group's mean of each measure, and the test between them."""
    if (rows := view["group_tests"]).empty:
        return None
    means = view.wide("group_means", "measure", "mean", "group").loc[rows["measure"]]
    columns = [
        _measures(view, rows),
        *(numbers(clean(name), each, spanner="Mean") for name, each in means.items()),
    ]
    if is_two_groups(view):
        columns += [numbers("Diff.", rows["difference"]), *intervals(rows, "difference"), *t_columns(rows)]
        columns += [numbers(HOLM, rows["p_holm"], p_value), numbers(italic("d"), rows["cohens_d"])]
        one, other = map(clean, view["group_means"]["group"].unique())
        note = f"Welch’s {italic('t')} tests and Cohen’s {italic('d')}, of {one} minus {other}."
    else:
        columns += [_degrees(rows), numbers(italic("F"), rows["F"]), numbers(italic("p"), rows["p"], p_value)]
        columns += [numbers(HOLM, rows["p_holm"], p_value), numbers("ω²", rows["omega_squared"], proportion)]
        note = "Welch’s analysis of variance."
    note += f" {HOLM} is corrected for the number of measures."
    if any(group.included["condition"].nunique() > 1 for group in view.groups):
        note += " Groups are compared within conditions, and each condition counts equally in a mean."
    return Table("Differences between the groups", columns, note, source="group_tests")


def mixed_anova(view: TaskView) -> Table | None:
    """The group, crossed with the factors that vary within people."""
    if (rows := view["mixed_anova"]).empty:
        return None
    corrected = italic("p") + subscript("GG")
    columns = [
        words("Effect", [capitalised(effect_title(view, effect)) for effect in rows["effect"]]),
        _degrees(rows),
        numbers(italic("F"), rows["F"]),
        numbers("ε", rows["epsilon"], proportion),
        numbers(corrected, rows["p_corrected"], p_value),
        numbers(PARTIAL_ETA, rows["partial_eta_squared"], proportion),
    ]
    note = (
        f"Type III sums of squares. The degrees of freedom are uncorrected; {corrected} has the "
        f"Greenhouse–Geisser correction ε. {PARTIAL_ETA} is partial eta squared."
    )
    return Table("Mixed analysis of variance", columns, note, source="mixed_anova")


def parameter_differences(view: TaskView) -> Table | None:
    """Each model's parameters in each two groups."""
    if (rows := view["parameter_differences"]).empty:
        return None
    columns = [
        symbols(rows["parameter"]),
        words("Groups", rows["group_1"] + " − " + rows["group_2"]),
        numbers("First", rows["centre_1"], significant, "Centre"),
        numbers("Second", rows["centre_2"], significant, "Centre"),
        numbers("Difference", rows["difference"], significant),
        *intervals(rows, "difference", significant),
    ]
    note = (
        "A centre is the median of a population fitted to one group’s individual trials. The intervals are not "
        "corrected for their number, and mean little for a model that fits badly."
    )
    sections = list(map(view.name, rows["model"]))
    return Table("The models’ parameters by group", columns, note, sections, "parameter_differences")


def correlations(view: TaskView) -> Table | None:
    """Each measure against a number such as age."""
    if (rows := view["correlations"]).empty:
        return None
    columns = [
        _measures(view, rows),
        numbers(italic("n"), rows["n"], whole),
        numbers(italic("r"), rows["r"], proportion),
        *intervals(rows, "r", proportion),
        numbers(italic("p"), rows["p"], p_value),
        numbers(HOLM, rows["p_holm"], p_value),
    ]
    note = f"Pearson’s {italic('r')}, within any groups and conditions. {HOLM} is corrected for the number of measures."
    return Table(f"Correlations with {clean(rows['column'].iloc[0])}", columns, note, source="correlations")
