"""The six types' learning curves."""

from itertools import zip_longest
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ....stimuli.published import OBSERVED
from ....stimuli.structures import SIX_TYPES_LABELS
from ...display.names import Titles, source_title
from ...display.panels import band, grid, in_order, label_outside, source_styles, wrapped
from ...display.style import BLUE, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION, styled
from .measures import BLOCK, spell

_TYPES: dict[str, dict[str, Any]] = {
    name: {"color": colour, "marker": marker, "markersize": 2.6, "linewidth": 0.9}
    for name, colour, marker in zip(
        SIX_TYPES_LABELS, (BLUE, SKY, GREEN, ORANGE, PURPLE, VERMILION), "os^vDX", strict=True
    )
}


@styled()
def learning_curves(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw the types together, in a panel for each source. `table` has condition, block, source and error."""
    sources = in_order(table["source"])
    key = {spell(name): _TYPES[name] for name in in_order(table["condition"])}
    figure, axes = grid(len(sources), key=key, panel_height=1.25, top=0.18, gap=(0, 0.26))
    for panel, source in zip(axes[:, 0], sources, strict=True):
        panel.set_title(wrapped(source_title(source, titles), 3.2, 1))
        for condition, part in table[table["source"] == source].groupby("condition"):
            panel.plot(part["block"].to_numpy(), part["error"].to_numpy(), **_TYPES[str(condition)])
    return _with_scales(figure, axes, table, table["error"].max())


@styled()
def learning_curves_by_type(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw the people's curve and its interval against the models', in a panel for each type."""
    conditions = in_order(table["condition"])
    styles, key = source_styles(in_order(table["source"]), titles, marker="")
    if OBSERVED in styles:
        styles[OBSERVED].update(marker="o", markersize=2, linewidth=0.6, zorder=3)  # type: ignore[attr-defined]
    columns = min(2, len(conditions))
    figure, axes = grid(
        -(-len(conditions) // columns), columns, key=key, panel_height=1.1, top=0.18, gap=(0.12, 0.28)
    )
    for panel, condition in zip_longest(axes.flat, conditions):
        panel.set(visible=bool(condition), title=spell(condition or ""))
        for source, part in table[table["condition"] == condition].groupby("source", sort=False):
            if source == OBSERVED:
                band(panel, part["block"].to_numpy(), part, "error", INK)
            panel.plot(part["block"].to_numpy(), part["error"].to_numpy(), **styles[str(source)])
    highest = table[table["source"] == OBSERVED].filter(like="error").max().max()
    return _with_scales(figure, axes, table, max(table["error"].max(), highest))


def _with_scales(figure: Figure, axes: Any, table: pd.DataFrame, highest: float) -> Figure:
    top = max(0.5, highest) * 1.05
    for panel in axes.flat:
        panel.set(xlim=(0.4, table["block"].max() + 0.6), ylim=(-0.04 * top, top))
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 4, 5], min_n_ticks=1))
        panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
    label_outside(figure, axes, f"Block of {BLOCK} trials", "Proportion of errors")
    return figure
