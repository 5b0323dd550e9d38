"""The animals' results as formatted tables."""

import pandas as pd

from ....experiment.tasks.animals import AnimalsSettings
from ....stimuli import published
from ....stimuli.published import OBSERVED
from ...display.names import D_PRIME, THIS_STUDY
from ...display.table import Column, Table, estimates, interval, intervals, numbers, t_columns, words
from ...display.text import (
    MISSING,
    italic,
    number,
    proportion,
    thousandths,
    whole,
)
from ..view import TaskView
from .names import (
    condition_title,
)

_MEASURES = (
    ("accuracy", "Accuracy", proportion),
    ("sensitivity", f"Sensitivity, {D_PRIME}", number),
    ("bias", f"Bias, {italic('c')}", number),
)


def choice_columns(rows: pd.DataFrame) -> list[Column]:
    """Return accuracy, d' and side bias."""
    bias = Column(
        "95% CI",
        [
            interval(low, high) if source == OBSERVED else "not modelled"
            for source, low, high in zip(rows["source"], rows["bias_low"], rows["bias_high"], strict=True)
        ],
        f"Bias, {italic('c')}",
    )
    return [
        *estimates(rows, "accuracy", "Accuracy"),
        *estimates(rows, "sensitivity", f"Sensitivity, {D_PRIME}"),
        numbers("Est.", rows["bias"], spanner=bias.spanner),
        bias,
    ]


def by_condition(view: TaskView) -> Table:
    """The main results, with a column for each condition."""
    sections: list[str] = []
    sources: list[str] = []
    cells: list[list[str]] = []
    observed = view.observed("forced_choice").sort_values("condition")
    for name, heading, spell in _MEASURES:
        values = view.wide("forced_choice", "source", name, "condition")[observed["condition"]]
        for source, row in values.dropna(how="all").iterrows():
            lines = {view.name(source): list(map(spell, row))}
            if source == OBSERVED:
                lines |= {ends.header: list(ends.cells) for ends in intervals(observed, name, spell)}
            sections += [heading] * len(lines)
            sources += lines
            cells += lines.values()
    titles = [condition_title(name) for name in observed["condition"]]
    columns = [Column(title, column) for title, column in zip(titles, zip(*cells, strict=True), strict=True)]
    note = (
        f"{italic('n')} = {', '.join(map(whole, observed['participants']))}. A positive {italic('c')} is a "
        f"preference for the right, which no model has. The models are fitted to the group’s means. "
        f"{view.about_intervals}"
    )
    columns = [Column("Source", sources, numeric=False), *columns]
    return Table("Accuracy, sensitivity and bias", columns, note, sections, "forced_choice")


def forced_choice(view: TaskView) -> Table:
    """The people and the models in each condition."""
    rows = view["forced_choice"].sort_values("condition", kind="stable")
    sections = [
        f"{condition_title(name)} ({italic('n')} = {count})"
        for name, count in zip(rows["condition"], rows["participants"], strict=True)
    ]
    note = (
        f"Each measure is computed for each person, {D_PRIME} and {italic('c')} with the log-linear correction, and "
        f"then averaged. A positive {italic('c')} is a preference for the right. Side bias is not modelled. Each "
        "model has one set of parameters for all conditions, and any interval is from a bootstrap. "
        f"{view.about_intervals}"
    )
    columns = [words("Source", map(view.name, rows["source"])), *choice_columns(rows)]
    return Table("Forced choices, with the models’ intervals", columns, note, sections, "forced_choice")


def choice_tests(view: TaskView) -> Table | None:
    """Conditions against each other, and against chance."""
    rows = view["forced_choice_tests"]
    if rows["t"].isna().all():
        return None
    columns = [
        words("Comparison", map(condition_title, rows["test"])),
        numbers(italic("n"), rows["participants"], whole),
        numbers("Est.", rows["difference"], proportion, "Difference"),
        *intervals(rows, "difference", proportion, "Difference"),
        *t_columns(rows),
        numbers(italic("d"), rows["cohens_d"]),
    ]
    note = (
        f"Conditions are compared by Welch’s {italic('t')}, and with chance (.50) by a one-sample {italic('t')}. Tests "
        f"are two-sided, with no correction for their number. {italic('d')} is Cohen’s."
    )
    if rows["t"].isna().any():
        note += f" A dash ({MISSING}) marks a test that cannot be run."
    return Table("Tests of accuracy", columns, note, source="forced_choice_tests")


def correlation_accuracy(view: TaskView) -> Table:
    """The people and the models on each correlation."""
    name = "correlation_accuracy"
    rows, wide = view.observed(name), view.wide(name, ["condition", "correlation"], "accuracy")
    columns = [
        words("Roles", rows["correlation"]),
        numbers(italic("n"), rows["participants"], whole),
        numbers(view.name(OBSERVED), rows["accuracy"], proportion),
        *intervals(rows, "accuracy", proportion),
        *(numbers(view.name(model), wide[model], proportion) for model in wide.columns.drop(OBSERVED)),
    ]
    note = "Each test pair tests the correlation of two roles. The models are fitted to each condition’s accuracy."
    sections = list(map(condition_title, rows["condition"]))
    return Table("Accuracy on each correlation", columns, note, sections, name)


def correlation_variance(view: TaskView) -> Table | None:
    """SUSTAIN's two predictions for Experiment 3."""
    if view["correlation_variance"].empty:
        return None
    rows = view["correlation_variance"].sort_values("condition", kind="stable")
    columns = [
        words("Source", map(view.name, rows["source"])),
        numbers("Variance", rows["variance"], thousandths),
        numbers("Noise", rows["binomial_noise"], thousandths),
        numbers("Excess", rows["excess"], thousandths),
        *intervals(rows, "excess", thousandths),
        *t_columns(rows),
    ]
    note = (
        "The variance of a person’s accuracy over the three correlations, averaged over people. The excess is what "
        "is left after binomial noise, which the models’ probabilities do not have. Gureckis and Love (2002) "
        "predict from SUSTAIN an excess in the Isolating condition alone; another model may show one too."
    )
    sections = list(map(condition_title, rows["condition"]))
    return Table("Variance over Experiment 3’s correlations", columns, note, sections, "correlation_variance")


def people(view: TaskView) -> Table:
    """Each person's accuracy, d' and side bias."""
    name = "forced_choice_by_participant"
    rows = view.observed(name).sort_values("condition", kind="stable")
    columns = [words("Participant", rows["participant"]), *choice_columns(rows)]
    return Table(
        "Each participant’s forced choices", columns, "", list(map(condition_title, rows["condition"])), name
    )


def has_published_design(view: TaskView) -> bool:
    """Say whether everyone had the default design, which stands for Billman & Knutson's."""
    (study, test), design = (phase.groupby("participant").size() for phase in view.phases), AnimalsSettings()
    return bool(
        set(study) == {design.passes * design.items}
        and test.max() == design.pairs
        and view.ran_with_defaults("passes", "items", "orthogonal", "novel", "exposure")
    )


def beside_published(view: TaskView) -> Table | None:
    """Accuracy, and Gureckis & Love's Table 2."""
    people, theirs = view.observed("forced_choice"), published.GURECKIS_LOVE_TABLE_2
    people = people[people["condition"].isin(list(theirs[OBSERVED]))]
    if people.empty:
        return None
    fitted = people["condition"].map(view.wide("forced_choice", "condition", "accuracy")["sustain"])
    columns = [
        words("Condition", map(condition_title, people["condition"])),
        numbers(THIS_STUDY, people["accuracy"], proportion, "Participants"),
        *intervals(people, "accuracy", proportion, "Participants"),
        numbers("Published", people["condition"].map(theirs[OBSERVED]), proportion, "Participants"),
        numbers(THIS_STUDY, fitted, proportion, "SUSTAIN"),
        numbers("Published", people["condition"].map(theirs["sustain"]), proportion, "SUSTAIN"),
    ]
    note = (
        "Published values are from Gureckis and Love (2002), Table 2: the participants of Billman and Knutson "
        "(1996), and SUSTAIN at the published parameters. This study’s SUSTAIN is fitted to its own participants."
    )
    return Table("Accuracy beside the published values", columns, note, source="forced_choice")
