"""Learning curves, and the transfer test."""

from collections.abc import Callable
from itertools import cycle, zip_longest
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ....stimuli.published import OBSERVED
from ...display.names import Titles, source_title
from ...display.panels import (
    band,
    error_bars,
    grid,
    in_order,
    label_outside,
    reference_line,
    source_styles,
    wrapped,
)
from ...display.style import (
    BLUE,
    GREEN,
    INDIGO,
    INK,
    OLIVE,
    ORANGE,
    PAGE,
    PURPLE,
    SKY,
    TEAL,
    VERMILION,
    WINE,
    styled,
)
from ...display.text import clean

_COLOURS = (BLUE, SKY, GREEN, ORANGE, PURPLE, VERMILION, INDIGO, WINE, OLIVE, TEAL)
_MARKERS = "os^vDX<>p*"


@styled()
def learning_curves(
    table: pd.DataFrame, titles: Titles = None, spell: Callable[[str], str] = clean, block: str = "Block"
) -> Figure:
    """Draw the problems together, in a panel for each source. `table` has condition, block, source and error."""
    sources = in_order(table["source"])
    styles: dict[str, dict[str, Any]] = {
        name: {"color": colour, "marker": marker, "markersize": 2.6, "linewidth": 0.9}
        for name, colour, marker in zip(in_order(table["condition"]), cycle(_COLOURS), cycle(_MARKERS))
    }
    key = {spell(name): style for name, style in styles.items()}
    figure, axes = grid(len(sources), key=key, panel_height=1.25, top=0.18, gap=(0, 0.26))
    for panel, source in zip(axes[:, 0], sources, strict=True):
        panel.set_title(wrapped(source_title(source, titles), 3.2, 1))
        for condition, part in table[table["source"] == source].groupby("condition"):
            panel.plot(part["block"].to_numpy(), part["error"].to_numpy(), **styles[str(condition)])
    return _with_scales(figure, axes, table, block, table["error"].max())


@styled()
def learning_curves_by_type(
    table: pd.DataFrame, titles: Titles = None, spell: Callable[[str], str] = clean, block: str = "Block"
) -> Figure:
    """Draw the people's curve and its interval against the models', in a panel for each problem."""
    conditions = in_order(table["condition"])
    styles, key = source_styles(in_order(table["source"]), titles, marker="")
    if OBSERVED in styles:
        styles[OBSERVED].update(marker="o", markersize=2, linewidth=0.6, zorder=3)  # type: ignore[attr-defined]
    columns = min(2, len(conditions))
    figure, axes = grid(
        -(-len(conditions) // columns), columns, key=key, panel_height=1.1, top=0.18, gap=(0.12, 0.28)
    )
    for panel, condition in zip_longest(axes.flat, conditions):
        panel.set(visible=bool(condition), title=wrapped(spell(condition or ""), 1.5, 1))
        for source, part in table[table["condition"] == condition].groupby("source", sort=False):
            if source == OBSERVED:
                band(panel, part["block"].to_numpy(), part, "error", INK)
            panel.plot(part["block"].to_numpy(), part["error"].to_numpy(), **styles[str(source)])
    highest = table[table["source"] == OBSERVED].filter(like="error").max().max()
    return _with_scales(figure, axes, table, block, max(table["error"].max(), highest))


@styled()
def transfer(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw people's and models' shares for each test item, in a panel for each problem and category."""
    panels = list(table.groupby(["condition", "category"], sort=False))
    if table["category"].nunique() == 2 and len(panels) == 2 * table["condition"].nunique():
        # Of two categories, the second is the mirror of the first.
        panels = panels[::2]
    styles, key = source_styles(in_order(table["source"]), titles, linestyle="", markersize=3.2)
    items_each = table.groupby("condition")["item"].nunique().max()
    columns = 2 if len(panels) > 3 and items_each <= 10 else 1
    upright = items_each * table["item"].str.len().max() * columns > 70
    below = 0.3 + (0.07 * table["item"].str.len().max() if upright else 0.1)
    figure, axes = grid(
        -(-len(panels) // columns),
        columns,
        key=key,
        width=PAGE,
        panel_height=0.8,
        top=0.18,
        bottom=below,
        gap=(0.5, below + 0.05),
    )
    axes[-1, -1].set_visible(len(panels) == axes.size)
    offsets = dict(zip(styles, np.linspace(-0.3, 0.3, len(styles)), strict=True))
    for panel, ((problem, category), rows) in zip(axes.flat, panels, strict=False):
        items = in_order(rows["item"])
        reference_line(panel, 1 / table.loc[table["condition"] == problem, "category"].nunique())
        for source, part in rows.groupby("source", sort=False):
            x = np.array([items.index(item) for item in part["item"]]) + offsets[str(source)]
            error_bars(panel, x, part, "share", styles[str(source)]["color"])
            panel.plot(x, part["share"].to_numpy(), **styles[str(source)])
        panel.set(title=f"{clean(problem)}: choices of {clean(category)}", ylabel="Share", ylim=(-0.05, 1.05))
        panel.set_xticks(range(len(items)), items, rotation=90 if upright else 0)
    return figure


def _with_scales(figure: Figure, axes: Any, table: pd.DataFrame, block: str, highest: float) -> Figure:
    top = max(0.5, highest) * 1.05
    for panel in axes.flat:
        panel.set(xlim=(0.4, table["block"].max() + 0.6), ylim=(-0.04 * top, top))
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 4, 5], min_n_ticks=1))
        panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
    label_outside(figure, axes, block, "Proportion of errors")
    return figure
