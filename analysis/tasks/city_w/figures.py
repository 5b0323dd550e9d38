"""City W: Heit's Figure 1, and sensitivity and bias over learning."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ....stimuli.published import OBSERVED
from ...display.names import Titles, source_title
from ...display.panels import (
    band,
    ends,
    error_bars,
    grid,
    in_order,
    label_outside,
    reference_line,
    segments,
    source_styles,
    wrapped,
)
from ...display.style import BLUE, COLUMN, GREY, INK, PAGE, VERMILION, styled

_POINTS: dict[bool, dict[str, Any]] = {
    True: {"color": BLUE, "marker": "o", "markersize": 3.2},
    False: {"color": VERMILION, "marker": "s", "markersize": 3, "markerfacecolor": "white"},
}
_DASHES = {True: "-", False: (0, (3.5, 1.2))}
_TICKS = [0, 0.5, 1], ["0", ".5", "1"]


@styled()
def figure_1(cell_means: pd.DataFrame, titles: Titles = None, sources: Sequence[str] | None = None) -> Figure:
    """Draw ratings against observed proportion: a row for each category size, and a column for each source.

    `cell_means` has category_size, congruent, observed, source and rating, and may have rating_low and
    rating_high. With one or two `sources`, the figure is one column wide.
    """
    sources, sizes = sources or in_order(cell_means["source"]), sorted(set(cell_means["category_size"]))
    width = COLUMN if len(sources) <= 2 else max(PAGE, 0.875 * len(sources))
    headings = [wrapped(source_title(source, titles), (width - 0.75) / len(sources), 3) for source in sources]
    key = {
        name: _POINTS[kind] | {"linestyle": _DASHES[kind]}
        for name, kind in (("Congruent", True), ("Incongruent", False))
    }
    top = 0.08 + 0.13 * max(heading.count("\n") + 1 for heading in headings)
    figure, axes = grid(
        len(sizes),
        len(sources),
        key=key,
        width=width,
        panel_height=0.88,
        left=0.42,
        right=0.32,
        top=top,
        gap=(0.08, 0.1),
    )
    ordered = cell_means.sort_values("observed")
    lines = {
        keys: (part["observed"].to_numpy(), part["rating"].to_numpy(), ends(part, "rating"))
        for keys, part in ordered.groupby(["category_size", "source", "congruent"])
    }
    limits = min(0, ordered["rating"].min()) - 0.06, max(1, ordered["rating"].max()) + 0.06
    for (row, column), panel in np.ndenumerate(axes):
        panel.set(xlim=(-0.09, 1.09), ylim=limits, facecolor="#f7f7f5")
        panel.spines[:].set_color(GREY)
        for congruent in _POINTS:
            line, people = (
                lines.get((sizes[row], source, congruent)) for source in (sources[column], OBSERVED)
            )
            _draw_cells(panel, congruent, line, people, sources[column] == OBSERVED)
    for panel, heading in zip(axes[0], headings, strict=True):
        panel.set_title(heading, loc="center")
    for panel in axes[-1]:
        panel.set_xticks(*_TICKS)
    for panels, size in zip(axes, sizes, strict=True):
        panels[0].set_yticks(*_TICKS)
        last = panels[-1]
        last.annotate(
            f"Category\nsize {size}", (1, 0.5), (3, 0), "axes fraction", "offset points",
            rotation=-90, rotation_mode="anchor", ha="center", va="bottom", size=7.5,
        )  # fmt: skip
    label_outside(figure, axes, "Observed proportion", "Estimated proportion")
    return figure


def _draw_cells(panel: Axes, congruent: bool, line: Any, people: Any, with_intervals: bool) -> None:
    colour = _POINTS[congruent]["color"]
    if line is not None:
        panel.plot(
            *line[:2], color=colour, linestyle=_DASHES[congruent], linewidth=0.6 if with_intervals else 1.1
        )
    if people is not None:
        if with_intervals:
            panel.plot(*segments(people[0], people[2]), color=colour, linewidth=0.7)
        panel.plot(*people[:2], linestyle="", **_POINTS[congruent])


@styled()
def sensitivity_bias(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw the people's sensitivity and bias, with their intervals, against the models' lines.

    `table` has category_size, source, sensitivity and bias, and may have their _low and _high columns.
    """
    styles, key = source_styles(in_order(table["source"]), titles, markersize=3.2)
    figure, axes = grid(2, key=key, panel_height=1.55)
    sizes = sorted(set(table["category_size"]))
    labels = {"sensitivity": "Sensitivity (slope)", "bias": "Bias (congruent − incongruent)"}
    for panel, (measure, label) in zip(axes[:, 0], labels.items(), strict=True):
        reference_line(panel, 0)
        for source, part in table.groupby("source", sort=False):
            x, style = part["category_size"].to_numpy(), styles[str(source)]
            if source == OBSERVED:
                band(panel, x, part, measure, INK, 0.1)
                error_bars(panel, x, part, measure, INK)
                style = {**style, "markersize": 4.2, "zorder": 3}
            panel.plot(x, part[measure].to_numpy(), **style)
        margin = 0.05 * (sizes[-1] - sizes[0]) or 1
        panel.set(ylabel=label, xlim=(sizes[0] - margin, sizes[-1] + margin))
        panel.set_xticks(sizes[:: -(-len(sizes) // 11)])
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    axes[0, 0].tick_params(labelbottom=False)
    axes[1, 0].set_xlabel("Category size")
    return figure
