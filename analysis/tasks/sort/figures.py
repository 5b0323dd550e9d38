"""The classes of sort."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...display.names import Titles
from ...display.panels import (
    error_bars,
    grid,
    in_order,
    reference_line,
    source_styles,
)
from ...display.style import styled


@styled()
def sort_classes(table: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw the share of each class of sort. `table` has sort, source and share, and may have its intervals."""
    sources, classes = in_order(table["source"]), in_order(table["sort"])
    styles, key = source_styles(sources, titles, linestyle="", markersize=4.5)
    figure, ((panel,),) = grid(1, key=key, panel_height=1.7, bottom=0.36)
    reference_line(panel, 0)
    for n, source in enumerate(sources):
        part = table[table["source"] == source]
        x = np.array([classes.index(name) for name in part["sort"]]) + 0.6 * ((n + 0.5) / len(sources) - 0.5)
        panel.bar(x, part["share"], 0.54 / len(sources), color=styles[source]["color"], alpha=0.22)
        error_bars(panel, x, part, "share", styles[source]["color"])
        panel.plot(x, part["share"].to_numpy(), **styles[source])
    panel.set(ylabel="Share of sorts", ylim=(-0.04, 1.04), xlim=(-0.5, len(classes) - 0.5))
    names = [name.capitalize().replace(" ", "\n").replace("-", "-\n") for name in classes]
    panel.set_xticks(range(len(classes)), names)
    return figure
