"""The animals' forced choices."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ....stimuli.published import OBSERVED
from ...display.names import Titles
from ...display.panels import (
    error_bars,
    grid,
    in_order,
    label_outside,
    person_style,
    reference_line,
    scatter,
    segments,
    source_styles,
)
from ...display.style import GREY, INK, styled
from .names import (
    condition_title,
)

_MEASURES = {
    "accuracy": ("Accuracy", 0.5),
    "sensitivity": ("Sensitivity (d′)", 0),
    "bias": ("Side bias (c)", 0),
}


@styled()
def forced_choice(table: pd.DataFrame, people: pd.DataFrame | None = None, titles: Titles = None) -> Figure:
    """Draw each condition's people, their mean and the models, in a panel for each measure.

    `table` has condition, source and any of accuracy, sensitivity and bias, with or without their intervals.
    `people` has the same, with a row for each participant.
    """
    sources, conditions = in_order(table["source"]), in_order(table["condition"])
    measures = [name for name in _MEASURES if name in table and table[name].notna().any()]
    styles, key = source_styles(sources, titles, linestyle="", markersize=3.4)
    crowds = [] if people is None else list(people[people["source"] == OBSERVED].groupby("condition"))
    dots = person_style(max((len(crowd) for _, crowd in crowds), default=0))
    key = {"Participant": dots, **key} if crowds else key
    figure, axes = grid(len(measures), key=key, panel_height=1.3 if measures[1:] else 1.9, bottom=0.36)
    # Each source has its own place within a condition, to the right of the people.
    first, last = (-0.03, 0.38) if crowds else np.array([-1, 1]) * min(0.3, 0.08 * (len(sources) - 1))
    offsets = dict(zip(sources, np.linspace(first, last, len(sources)), strict=True))
    for panel, measure in zip(axes[:, 0], measures, strict=True):
        label, level = _MEASURES[measure]
        reference_line(panel, level)
        for n in range(1, len(conditions), 2):
            panel.axvspan(n - 0.5, n + 0.5, color="#f4f4f2", linewidth=0, zorder=-1)
        for condition, crowd in crowds:
            x = conditions.index(condition) - 0.27 + 0.14 * scatter(len(crowd))
            panel.plot(x, np.sort(crowd[measure].to_numpy()), **dots)
        for source, part in table.groupby("source", sort=False):
            x = np.array([conditions.index(name) for name in part["condition"]]) + offsets[source]
            error_bars(panel, x, part, measure, styles[str(source)]["color"])
            panel.plot(x, part[measure].to_numpy(), **styles[str(source)])
        panel.set(ylabel=label, xlim=(-0.5, len(conditions) - 0.5), xticks=[])
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
        if measure == "accuracy" and panel.get_ylim()[1] > 1.03:
            panel.set_ylim(top=1.03)
    names = ["\n".join(condition_title(name).rsplit(" ", 1)) for name in conditions]
    axes[-1, 0].set_xticks(range(len(conditions)), names)
    return figure


@styled()
def correlation_accuracy(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw the people's and the models' accuracy on each correlation, in a panel for each condition.

    `table` has condition, correlation, source and accuracy, and may have accuracy_low and accuracy_high.
    """
    sources, parts = in_order(table["source"]), list(table.groupby("condition", sort=False))
    styles, key = source_styles(sources, titles, linestyle="", markersize=3.4)
    figure, axes = grid(len(parts), key=key, panel_height=1.2, top=0.2, gap=(0.1, 0.45))
    offsets = dict(zip(sources, np.linspace(-0.25, 0.25, len(sources)), strict=True))
    for panel, (condition, part) in zip(axes[:, 0], parts, strict=True):
        names = list(part["correlation"].unique())
        reference_line(panel, 0.5)
        for source, rows in part.groupby("source", sort=False):
            x = np.arange(len(rows)) + offsets[str(source)]
            error_bars(panel, x, rows, "accuracy", styles[str(source)]["color"])
            panel.plot(x, rows["accuracy"].to_numpy(), **styles[str(source)])
        panel.set(xlim=(-0.5, len(names) - 0.5), ylim=(-0.03, 1.03), ylabel="Accuracy")
        panel.set_title(condition_title(str(condition)))
        panel.set_xticks(range(len(names)), names)
    axes[-1, 0].set_xlabel("The two roles tested")
    return figure


@styled()
def correlations(people: pd.DataFrame) -> Figure:
    """Draw each person's accuracy on Experiment 3's correlations, from their best learned to their worst.

    `people` has participant, condition, correlation and accuracy.
    """
    parts = list(people.groupby("condition"))
    thin, mean = (
        {"color": GREY, "linewidth": 0.5, "alpha": 0.45},
        {"color": INK, "marker": "o", "linewidth": 1.4},
    )
    figure, axes = grid(1, len(parts), key={"Participant": thin, "Mean": mean}, panel_height=1.7, top=0.2)
    for panel, (condition, part) in zip(axes[0], parts, strict=True):
        wide = part.pivot(index="correlation", columns="participant", values="accuracy").dropna(axis=1)
        ranked, x = -np.sort(-wide.to_numpy(), axis=0), np.arange(len(wide))
        reference_line(panel, 0.5)
        if ranked.size:
            # Accuracies take few values, so a slight shift keeps people's lines apart.
            panel.plot(*segments(x[:, None] + 0.07 * scatter(ranked.shape[1]), ranked), **thin)
            panel.plot(x, ranked.mean(axis=1), **mean)
        panel.set(xlim=(-0.35, 2.35), ylim=(-0.03, 1.03), title=condition_title(str(condition)))
        panel.set_xticks(range(3), ["Best", "Middle", "Worst"])
    label_outside(figure, axes, "Each participant’s three correlations", "Accuracy")
    return figure
