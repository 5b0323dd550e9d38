"""City W's results as formatted tables."""

import numpy as np
import pandas as pd

from ....experiment.tasks.city_w import CityWSettings
from ....stimuli import published
from ....stimuli.couplets import CONGRUENT_SHARES, COUPLETS, feature_codes
from ....stimuli.published import OBSERVED
from ...display.names import GENERAL_ETA, PARTIAL_ETA, THIS_STUDY, capitalised
from ...display.table import Column, Table, estimates, intervals, numbers, words
from ...display.text import (
    MISSING,
    degrees,
    italic,
    p_value,
    proportion,
    subscript,
    tenths,
    whole,
)
from ..view import TaskView
from .measures import MEASURES

HEIT = "Heit (1995)"
FACTORS = {"congruent": "congruence", "observed": "observed proportion", "block": "test block"}


def effect_title(effect: str) -> str:
    """Name an effect of the ANOVA, in lower case."""
    return " × ".join(FACTORS[factor] for factor in effect.split(":"))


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
    table, observed = view["sensitivity_bias"], _by_measure(view.observed("sensitivity_bias"))
    columns = [words("Size", observed["category_size"])]
    for source, part in table.groupby("source", sort=False):
        columns.append(numbers(view.name(source), _by_measure(part)["value"]))
        if source == OBSERVED:
            columns += intervals(observed, "value")
    note = (
        f"{italic('N')} = {len(view.included)}. Size is the number of members of each category studied so far. "
        "Sensitivity is the slope of rating on observed proportion. Bias is "
        "the congruent minus the incongruent rating. Ratings are on a scale from 0 to 1, and the models are "
        "fitted to the group’s cell means."
    )
    if intervals(observed, "value"):
        note += f" {view.about_intervals}"
    return Table("Sensitivity and bias", columns, note, observed["measure"].tolist(), "sensitivity_bias")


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
        f"The analysis uses {rows['method'].iloc[0]}. The degrees of freedom and {italic('p')} are "
        f"uncorrected; {corrected} has the Greenhouse–Geisser correction ε. "
        f"{PARTIAL_ETA} is partial and {GENERAL_ETA} generalised eta squared."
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


def couplet_priors(view: TaskView) -> Table | None:
    """What people believed about each couplet before any study."""
    rows = view["couplet_priors"]
    if rows.empty:
        return None
    columns = [
        words("Couplet", rows["couplet"]),
        numbers(italic("n"), rows["participants"], whole),
        *estimates(rows, "prior", "Prior"),
        numbers("Congruent", rows["congruent"], spanner="Mean rating"),
        numbers("Incongruent", rows["incongruent"], spanner="Mean rating"),
    ]
    note = (
        "From the first test block, before any study, on a scale from 0 to 1. The prior is the mean of the congruent "
        "rating and 1 minus the incongruent one, so .5 means no expectation."
    )
    return Table("Each couplet’s prior", columns, note, source="couplet_priors")


def people(view: TaskView) -> Table:
    """Each person's observed sensitivity and bias."""
    name = "sensitivity_bias_by_participant"
    rows = view.observed(name)
    columns = [
        words("Participant", rows["participant"]),
        numbers("Category size", rows["category_size"], whole),
    ]
    columns += [column for measure in MEASURES for column in estimates(rows, measure, measure.capitalize())]
    note = "Intervals come from a person’s scatter within cells, and need more than one rating in a cell."
    return Table("Each participant’s observed sensitivity and bias", columns, note, source=name)


def has_published_design(view: TaskView) -> bool:
    """Say whether the category sizes, proportions, couplets, questions and exposure were Heit's."""
    questions = view.phases[1].groupby(["participant", "block"]).size().max()
    return bool(
        questions == 2 * CityWSettings().questions * len(COUPLETS)
        and set(view["sensitivity_bias"]["category_size"]) == set(published.HEIT_SIZES)
        and set(view["cell_means"]["observed"]) == set(CONGRUENT_SHARES)
        and set(view.trials["couplet"].unique()) <= set(COUPLETS)
        and view.ran_with_defaults(
            "study_blocks", "descriptions", "shares", "questions", "exposure", "couplets"
        )
    )


def beside_published(view: TaskView) -> Table:
    """The people's sensitivity and bias, and the Results columns of Heit's Table 2."""
    people = view.observed("sensitivity_bias")
    columns = [words("Category size", people["category_size"])]
    for name in MEASURES:
        his = dict(zip(published.HEIT_SIZES, published.HEIT_TABLE_2[name][OBSERVED], strict=True))
        columns += [
            numbers(THIS_STUDY, people[name], spanner=name.capitalize()),
            *intervals(people, name, spanner=name.capitalize()),
            numbers(HEIT, map(his.get, people["category_size"]), spanner=name.capitalize()),
        ]
    note = f"{HEIT}, Table 2, had {published.HEIT_PARTICIPANTS} participants; this study has {len(view.included)}."
    return Table("Sensitivity and bias beside Heit’s", columns, note, source="sensitivity_bias")


def anova_beside_published(view: TaskView) -> Table | None:
    """The four effects that Heit reports."""
    if view["anova"].empty:
        return None
    ours = view["anova"].set_index("effect").loc[list(published.HEIT_ANOVA), ["df1", "df2", "F"]]
    columns = [words("Effect", [capitalised(effect_title(effect)) for effect in ours.index])]
    for spanner, rows in {
        THIS_STUDY: ours.to_numpy(float),
        HEIT: np.array(list(published.HEIT_ANOVA.values())),
    }.items():
        columns += [
            Column(italic("df"), [f"{degrees(one)}, {degrees(two)}" for one, two, _ in rows], spanner),
            numbers(italic("F"), rows[:, 2], tenths, spanner),
        ]
    note = f"The effects that he reports, each with {italic('p')} < .001."
    return Table("Analysis of variance beside Heit’s", columns, note, source="anova")
