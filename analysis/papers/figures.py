"""The figures of `reproduce`."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from ...stimuli.published import GURECKIS_LOVE_TABLE_2, OBSERVED
from ..display.style import mark
from ..display.sustain_figure import draw_history
from ..tasks.animals.figures import forced_choice
from ..tasks.city_w.figures import figure_1
from ..tasks.classify.figures import learning_curves
from ..tasks.six_types.measures import BLOCK, spell


def reproduced_figures(tables: Mapping[str, pd.DataFrame], history: pd.DataFrame) -> dict[str, Figure]:
    """Draw Heit's Figure 1, the Billman-Knutson accuracies, the six types, and one SUSTAIN learner's history."""
    printed = pd.DataFrame(GURECKIS_LOVE_TABLE_2).rename(columns={"sustain": "published"})
    long = printed.melt(var_name="source", value_name="accuracy", ignore_index=False).reset_index(
        names="condition"
    )
    accuracy = pd.concat([long, tables["reproduced_accuracy"]])
    whose = {OBSERVED: "People, published", "published": "SUSTAIN, published", "sustain": "SUSTAIN, here"}
    curves = tables["reproduced_curves"]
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
    }
    return {name: mark(figure, ["simulated"]) for name, figure in figures.items()}
