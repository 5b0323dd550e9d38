"""The groups side by side."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..display.panels import LETTER, error_bars, grid, in_order, person_style, scatter, short_title, wrapped
from ..display.style import BLUE, COLUMN, GREEN, INDIGO, ORANGE, PAGE, PURPLE, VERMILION, styled

_COLOURS, _MARKERS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, INDIGO), "os^Dv"
_MOST_COLUMNS, _GAP = 5, 0.45


@styled()
def side_by_side(means: pd.DataFrame, people: pd.DataFrame, titles: Mapping[str, str]) -> Figure:
    """Draw a panel for each measure in `titles`, from one task's `group_means` and `measures_by_participant`."""
    groups = in_order(means["group"])
    styles = {
        group: {"color": colour, "marker": marker, "markersize": 4.5, "linestyle": ""}
        for group, colour, marker in zip(groups, cycle(_COLOURS), cycle(_MARKERS))
    }
    rows = -(-len(titles) // _MOST_COLUMNS)
    columns = -(-len(titles) // rows)
    width = PAGE if columns > 2 else COLUMN
    names, panel_width = [short_title(group, {group: group}) for group in groups], width / columns - _GAP
    # Names that do not fit under the points go in the legend alone.
    is_named = LETTER * (max(map(len, names)) + 1) * len(groups) < panel_width
    key = {
        name if is_named else f"{n}: {name}": styles[group]
        for n, (group, name) in enumerate(zip(groups, names, strict=True), 1)
    }
    figure, axes = grid(
        rows, columns, key=key, width=width, top=0.45, left=0.45, bottom=0.25, gap=(_GAP, 0.68)
    )
    for panel, (measure, title) in zip(axes.flat, titles.items(), strict=False):
        for x, group in enumerate(groups, 1):
            mean = means[(means["measure"] == measure) & (means["group"] == group)]
            values = people.loc[
                (people["measure"] == measure) & (people["group"] == group), "value"
            ].to_numpy()
            colour = str(styles[group]["color"])
            panel.plot(x - 0.15 + 0.13 * scatter(len(values)), values, **person_style(len(values)))
            place = np.full(len(mean), x + 0.17)
            error_bars(panel, place, mean, "mean", colour)
            panel.plot(place, mean["mean"].to_numpy(), **styles[group])
        panel.set_xlim(0.5, len(groups) + 0.5)
        panel.set_xticks(range(1, len(groups) + 1), names if is_named else None)
        panel.set_title(wrapped(title, panel_width + 0.1, 3), loc="center")
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    for panel in axes.flat[len(titles) :]:
        panel.set_visible(False)
    return figure
