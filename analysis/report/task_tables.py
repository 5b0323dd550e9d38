"""Each task's own results as formatted tables. A function returns None where there is nothing to show."""

import pandas as pd

from ...stimuli.couplets import feature_codes
from ...stimuli.published import NOSOFSKY_BLOCKS, OBSERVED
from ..display.names import D_PRIME, GENERAL_ETA, PARTIAL_ETA, capitalised, condition_title, effect_title
from ..display.table import Column, Table, interval, intervals, numbers, words
from ..display.text import (
    MISSING,
    counted,
    degrees,
    italic,
    number,
    p_value,
    percent,
    proportion,
    subscript,
    thousandths,
    whole,
)
from ..tasks.city_w.measures import MEASURES
from ..tasks.six_types.measures import BLOCK, FITTED_BLOCKS
from ..tasks.view import TaskView

ABOUT_CURVES = (
    "Participants who reached the criterion count as error-free afterwards. The models are fitted to the group’s "
    f"curves up to block {FITTED_BLOCKS}."
)


def _about_intervals(view: TaskView) -> str:
    alone = view.included["condition"].value_counts(dropna=False) == 1
    ways = [f"are {italic('t')} intervals over participants"] * (not alone.all())
    ways += ["come, for a single participant, from their own trials"] * bool(alone.any())
    return f"Observed intervals {', or '.join(ways)}."


def _by_measure(frame: pd.DataFrame) -> pd.DataFrame:
    """Put the rows of bias under those of sensitivity, with the columns value, value_low and value_high."""
    return pd.concat(
        frame.rename(columns={name + end: f"value{end}" for end in ("", "_low", "_high")}).assign(
            measure=name.capitalize()
        )
        for name in MEASURES
    )


def sensitivity_bias(view: TaskView) -> Table:
    """Heit's Table 2."""
    table, people = view["sensitivity_bias"], _by_measure(view.observed("sensitivity_bias"))
    columns = [words("Size", people["category_size"])]
    for source, part in table.groupby("source", sort=False):
        columns.append(numbers(view.name(source), _by_measure(part)["value"]))
        columns += intervals(people, "value") * (source == OBSERVED)
    note = (
        f"{italic('N')} = {len(view.included)}. Size is the number of members of each category studied so far. "
        "Sensitivity is the slope of rating on observed proportion. Bias is "
        "the congruent minus the incongruent rating. Ratings are on a scale from 0 to 1, and the models are "
        "fitted to the group’s cell means."
    )
    note += f" {_about_intervals(view)}" * bool(intervals(people, "value"))
    return Table("Sensitivity and bias", columns, note, people["measure"].tolist(), "sensitivity_bias")


def model_intervals(view: TaskView) -> Table | None:
    """The intervals that Table 2 has no room for."""
    rows = view["sensitivity_bias"][view["sensitivity_bias"]["source"] != OBSERVED]
    if not intervals(rows, "bias"):
        return None
    columns = [words("Category size", rows["category_size"])]
    for name in MEASURES:
        columns += estimates(rows, name, name.capitalize())
    note = "Intervals come from refitting each model to bootstrap samples of the participants."
    sections = [view.name(source) for source in rows["source"]]
    return Table(
        "The models’ sensitivity and bias, with intervals", columns, note, sections, "sensitivity_bias"
    )


def estimates(rows: pd.DataFrame, name: str, spanner: str) -> list[Column]:
    """Return a measure and its interval under one heading."""
    spell = proportion if name == "accuracy" else number
    return [numbers("Est.", rows[name], spell, spanner), *intervals(rows, name, spell, spanner)]


def anova(view: TaskView) -> Table | None:
    """Heit's three-way ANOVA."""
    rows = view["anova"]
    if rows.empty:
        return None
    corrected = italic("p") + subscript("GG")
    columns = [
        words("Effect", [capitalised(effect_title(effect)) for effect in rows["effect"]]),
        Column(italic("df"), [f"{one}, {two}" for one, two in zip(rows["df1"], rows["df2"], strict=True)]),
        numbers(italic("F"), rows["F"]),
        numbers(italic("p"), rows["p"], p_value),
        numbers("ε", rows["epsilon"], proportion),
        numbers(corrected, rows["p_corrected"], p_value),
        numbers(PARTIAL_ETA, rows["partial_eta_squared"], proportion),
        numbers(GENERAL_ETA, rows["generalized_eta_squared"], proportion),
    ]
    note = (
        f"Method: {rows['method'].iloc[0]}. The degrees of freedom and {italic('p')} are uncorrected; {corrected} has "
        f"the Greenhouse–Geisser correction ε. {PARTIAL_ETA} is partial and {GENERAL_ETA} generalised eta squared."
    )
    return Table("Analysis of variance of the ratings", columns, note, source="anova")


def couplets(view: TaskView) -> Table:
    """The features that the participants met."""
    shown = view.trials[["couplet", "feature_1", "feature_2", "congruent"]].drop_duplicates()
    features = {
        (name, *code): feature
        for (name, feature), code in feature_codes(list(shown.itertuples(False, None))).items()
    }
    names = sorted(set(shown["couplet"]))
    pairs = [
        words(
            header,
            [" / ".join(features.get((name, n, value), MISSING) for value in (0, 1)) for name in names],
        )
        for n, header in enumerate(("One pair of features", "The other pair"))
    ]
    note = "Features at the same place in the two pairs are congruent with each other."
    return Table("Couplets", [words("Couplet", names), *pairs], note)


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
        f"{_about_intervals(view)}"
    )
    columns = [words("Source", map(view.name, rows["source"])), *choice_columns(rows)]
    return Table("Forced-choice accuracy, sensitivity and bias", columns, note, sections, "forced_choice")


def _t_columns(rows: pd.DataFrame) -> list[Column]:
    if rows["t"].isna().all():
        return []
    return [
        numbers(italic(name), rows[name], spell)
        for name, spell in (("t", number), ("df", degrees), ("p", p_value))
    ]


def choice_tests(view: TaskView) -> Table | None:
    """Structured against Isolating, and each condition against chance."""
    rows = view["forced_choice_tests"]
    if rows["t"].isna().all():
        return None
    columns = [
        words("Comparison", map(condition_title, rows["test"])),
        numbers(italic("n"), rows["participants"], whole),
        numbers("Est.", rows["difference"], proportion, "Difference"),
        *intervals(rows, "difference", proportion, "Difference"),
        *_t_columns(rows),
        numbers(italic("d"), rows["cohens_d"]),
    ]
    note = (
        f"Conditions are compared by Welch’s {italic('t')}, and with chance (.50) by a one-sample {italic('t')}. Tests "
        f"are two-sided, with no correction for their number. {italic('d')} is Cohen’s."
    )
    note += f" A dash ({MISSING}) marks a test that cannot be run." * bool(rows["t"].isna().any())
    return Table("Tests of accuracy", columns, note, source="forced_choice_tests")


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
        *_t_columns(rows),
    ]
    note = (
        "The variance of a person’s accuracy over the three correlations, averaged over people. The excess is what "
        "is left after binomial noise, which the models’ probabilities do not have. SUSTAIN predicts an excess in "
        "the Isolating condition alone."
    )
    sections = list(map(condition_title, rows["condition"]))
    return Table("Variance over Experiment 3’s correlations", columns, note, sections, "correlation_variance")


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


def mean_errors(view: TaskView) -> tuple[pd.DataFrame, str]:
    """Return each type's and source's mean error over the people's first blocks, and those blocks in words."""
    curves = (
        view.wide("learning_curves", ["condition", "block"], "error").dropna(subset=OBSERVED).reset_index()
    )
    curves = curves[curves["block"] <= NOSOFSKY_BLOCKS]
    counts = curves.groupby("condition").size()
    span = "up to " * (counts.nunique() > 1) + counted(int(counts.max()), "block")
    return curves.drop(columns="block").groupby("condition").mean(), f"{span} of {BLOCK} trials"


def mean_error(view: TaskView) -> Table:
    """The six types' order of difficulty."""
    means, span = mean_errors(view)
    columns = [
        words("Type", map(condition_title, means.index)),
        numbers(italic("n"), view.included["condition"].value_counts()[means.index], whole),
        *(numbers(view.name(source), errors, thousandths) for source, errors in means.items()),
    ]
    note = f"The mean of each learning curve over {span}, from the start."
    return Table("Mean proportion of errors", columns, note, source="learning_curves")


def learning_curves(view: TaskView) -> Table:
    """Each block's errors."""
    errors = view.wide("learning_curves", ["source", "block"], "error", "condition")
    columns = [words("Block", errors.index.get_level_values("block"))]
    columns += [numbers(condition_title(str(name)), each, thousandths) for name, each in errors.items()]
    note = f"The proportion of errors in each block of {BLOCK} trials. {ABOUT_CURVES}"
    sections = [view.name(source) for source in errors.index.get_level_values("source")]
    return Table("Learning curves", columns, note, sections, "learning_curves")
