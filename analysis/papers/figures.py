"""The figures of `reproduce`."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from ...stimuli.published import GURECKIS_LOVE_TABLE_2, OBSERVED
from ...stimuli.trial import ANIMALS, SIX_TYPES, SORT
from ..display.panels import band, grid, in_order, reference_line, source_styles
from ..display.style import looks, mark, styled
from ..display.sustain_figure import draw_history
from ..tasks.animals.figures import forced_choice
from ..tasks.city_w.figures import figure_1
from ..tasks.classify.figures import learning_curves
from ..tasks.six_types.measures import BLOCK, spell
from ..tasks.sort.figures import sort_classes

_TITLES = {OBSERVED: "People, published", "sustain": "SUSTAIN", "alcove": "ALCOVE", "rational": "Rational"}


def reproduced_figures(tables: Mapping[str, pd.DataFrame], history: pd.DataFrame) -> dict[str, Figure]:
    """Draw Heit's Figure 1, the Billman-Knutson accuracies, the six types, one learner's history, and the rivals."""
    printed = pd.DataFrame(GURECKIS_LOVE_TABLE_2).rename(columns={"sustain": "published"})
    long = printed.melt(var_name="source", value_name="accuracy", ignore_index=False).reset_index(
        names="condition"
    )
    accuracy = pd.concat([long, tables["reproduced_accuracy"]])
    whose = {OBSERVED: "People, published", "published": "SUSTAIN, published", "sustain": "SUSTAIN, here"}
    curves, rivals = tables["reproduced_curves"], tables["rivals"]
    figures = {
        "heit_figure_1": figure_1(tables["reproduced_cells"], {OBSERVED: "Data, rebuilt"}),
        "billman_knutson": forced_choice(accuracy, titles=whose),
        "six_types": learning_curves(
            curves,
            {run: f"SUSTAIN, {run}" for run in curves["source"].unique()},
            spell,
            f"Block of {BLOCK} trials",
        ),
        "one_learner": draw_history(history),
        "family_resemblance": _family_resemblance(tables["family_resemblance"]),
        "rivals_curves": learning_curves(tables["rival_curves"], _TITLES, spell, f"Block of {BLOCK} trials"),
        "rivals_order": _mean_errors(_points(rivals, SIX_TYPES, "condition", "error")),
        "rivals_animals": forced_choice(_points(rivals, ANIMALS, "condition", "accuracy"), titles=_TITLES),
        "rivals_sort": sort_classes(_points(rivals, SORT, "sort", "share"), _TITLES),
    }
    return {name: mark(figure, ["simulated"]) for name, figure in figures.items()}


def _points(rivals: pd.DataFrame, task: str, key: str, value: str) -> pd.DataFrame:
    """Return one task's values with people as the first source, as the tasks' own figures take them."""
    rows = rivals[(rivals["task"] == task) & rivals["shows_pattern"].isna()]
    people = rows.drop_duplicates("measure").assign(model=OBSERVED, simulated=lambda first: first["people"])
    return pd.concat([people, rows]).rename(columns={"measure": key, "model": "source", "simulated": value})


@styled()
def _mean_errors(table: pd.DataFrame) -> Figure:
    styles, key = source_styles(in_order(table["source"]), _TITLES)
    figure, ((panel,),) = grid(1, key=key, panel_height=1.9)
    for source, part in table.groupby("source", sort=False):
        numerals = [spell(name).removeprefix("Type ") for name in part["condition"]]
        panel.plot(numerals, part["error"].to_numpy(), **styles[str(source)])
    panel.set(xlabel="Type", ylabel="Mean proportion of errors", ylim=(0, None))
    panel.locator_params(axis="y", nbins=5, steps=[1, 2, 5])
    return figure


@styled()
def _family_resemblance(table: pd.DataFrame) -> Figure:
    look = {name: style._asdict() for name, style in looks(["sustain", "rational"]).items()}
    lines = {
        "sustain": ("SUSTAIN, two clusters", look["sustain"]),
        "sustain, no cap": (
            "SUSTAIN, no cap",
            look["sustain"] | {"marker": "o", "markersize": 7, "fillstyle": "none", "linestyle": "--"},
        ),
        "rational, no cap": ("Rational, no cap", look["rational"]),
    }
    figure, ((panel,),) = grid(1, key=dict(lines.values()), panel_height=1.9)
    reference_line(panel, 0)
    for source, (_, style) in lines.items():
        part = table[table["source"] == source]
        band(panel, part["attributes"].to_numpy(), part, "share", style["color"])
        panel.plot(part["attributes"].to_numpy(), part["share"].to_numpy(), **style)
    panel.set(xlabel="Attributes", ylabel="Family resemblance sorts", ylim=(-0.04, 1.04))
    panel.set_xticks(in_order(table["attributes"]))
    return figure
