"""Panels, legends and marks. Margins are set in inches, as a layout engine would draw everything twice."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .names import Titles, source_title
from .style import COLUMN, GREY, MARK_HEIGHT, PALE, StyledFigure, looks

# Inches for a letter and for a row of the legend, in the widest of the fonts.
LETTER, _LEGEND_ROW = 0.058, 0.15
_LONGEST_NAME = 24
Key = Mapping[str, Mapping[str, Any]]


def grid(
    rows: int,
    columns: int = 1,
    *,
    key: Key | None = None,
    width: float = COLUMN,
    panel_height: float = 1.4,
    left: float = 0.5,
    right: float = 0.08,
    top: float = 0.06,
    bottom: float = 0.4,
    gap: tuple[float, float] = (0.08, 0.16),
) -> tuple[Figure, Any]:
    """Return a figure and its axes, shaped (rows, columns), under a legend of `key`'s labels and line styles."""
    key = key or {}
    legend_rows = _legend_rows(list(key), width)
    top += MARK_HEIGHT + legend_rows * _LEGEND_ROW + (0.04 if key else 0)
    height = top + rows * panel_height + (rows - 1) * gap[1] + bottom
    panel_width = (width - left - right - (columns - 1) * gap[0]) / columns
    figure = StyledFigure(figsize=(width, height))
    axes = np.empty((rows, columns), object)
    for row, column in np.ndindex(rows, columns):
        x, y = left + column * (panel_width + gap[0]), bottom + (rows - 1 - row) * (panel_height + gap[1])
        panel = figure.add_axes((x / width, y / height, panel_width / width, panel_height / height))
        panel.yaxis.set_label_coords(-(left - 0.17) / panel_width, 0.5)
        axes[row, column] = panel
    if key:
        figure.legend(
            [Line2D([], [], **style) for style in key.values()],
            list(key),
            loc="upper center",
            bbox_to_anchor=(0.5, 1 - MARK_HEIGHT / height),
            ncols=-(-len(key) // legend_rows),
            borderaxespad=0,
            borderpad=0.2,
            labelspacing=0.35,
            columnspacing=1,
        )
    return figure, axes


def _legend_rows(labels: list[str], width: float) -> int:
    """Return the fewest rows in which a legend fits. Matplotlib fills it column by column."""
    widths = np.array([0.4 + LETTER * len(label) for label in labels])
    for rows in range(1, len(labels)):
        if sum(column.max() for column in np.array_split(widths, -(-len(labels) // rows))) <= width:
            return rows
    return len(labels)


def label_outside(figure: Figure, axes: Any, x: str, y: str) -> None:
    """Keep ticks on the left and bottom panels only, and label each direction once."""
    for (row, column), panel in np.ndenumerate(axes):
        below = axes[row + 1, column] if row + 1 < len(axes) else None
        panel.xaxis.set_visible(below is None or not below.get_visible())
        panel.yaxis.set_visible(column == 0)
    first, last = axes[0, 0].get_position(), axes[-1, -1].get_position()
    width, height = figure.get_size_inches()
    figure.text((first.x0 + last.x1) / 2, 0.06 / height, x, ha="center", va="bottom")
    figure.text(0.06 / width, (first.y1 + last.y0) / 2, y, ha="left", va="center", rotation=90)


def short_title(source: str, titles: Titles) -> str:
    """Return a source's title, cut to fit a legend."""
    title = source_title(source, titles)
    return title if len(title) <= _LONGEST_NAME else f"{title[: _LONGEST_NAME - 8]}…{title[-7:]}"


def wrapped(text: str, inches: float, lines: int = 2) -> str:
    """Break a heading to fit a width."""
    return "\n".join(
        textwrap.wrap(text, max(6, int(inches / LETTER / 1.15)), max_lines=lines, placeholder="…")
    )


def source_styles(sources: Sequence[str], titles: Titles, **changes: Any) -> tuple[Key, Key]:
    """Return each source's line style, by its name and by its title."""
    styles = {source: look._asdict() | changes for source, look in looks(sources).items()}
    return styles, {short_title(source, titles): style for source, style in styles.items()}


def in_order(values: "pd.Series[Any]") -> list[Any]:
    """Return the distinct values, in order of appearance."""
    return list(dict.fromkeys(values.tolist()))


def ends(frame: pd.DataFrame, name: str) -> Any:
    """Return the low and high ends of a column's intervals, which are NaN if the table has none."""
    columns = [f"{name}_low", f"{name}_high"]
    present = columns[0] in frame
    return np.array(
        [frame[column].to_numpy(float) if present else np.full(len(frame), np.nan) for column in columns]
    )


def segments(x: Any, y: Any) -> tuple[Any, Any]:
    """Join the columns of two arrays into one broken line, which draws far faster than a line for each."""
    x, y = np.broadcast_arrays(x, y)
    gaps = np.full((1, x.shape[1]), np.nan)
    return np.vstack([x, gaps]).T.ravel(), np.vstack([y, gaps]).T.ravel()


def error_bars(panel: Axes, x: Any, frame: pd.DataFrame, name: str, color: str) -> None:
    """Draw a column's intervals."""
    panel.plot(*segments(x, ends(frame, name)), color=color, linewidth=0.7, solid_capstyle="butt")


def band(panel: Axes, x: Any, frame: pd.DataFrame, name: str, color: str, alpha: float = 0.14) -> None:
    """Shade a column's intervals."""
    low, high = ends(frame, name)
    if np.isfinite(low).any():
        panel.fill_between(x, low, high, color=color, alpha=alpha, linewidth=0, zorder=1)


def reference_line(panel: Axes, level: float) -> None:
    """Rule a faint line, at chance or at zero."""
    panel.axhline(level, color=PALE, linewidth=0.6, zorder=0)


def scatter(count: int) -> Any:
    """Return offsets from -1 to 1 that spread neighbours apart, the same every time."""
    return (np.arange(count) * (np.sqrt(5) - 1) / 2 + 0.5) % 1 * 2 - 1


def person_style(count: int) -> dict[str, Any]:
    """Return the style of people's points, which are smaller and fainter in a crowd."""
    size, alpha = (2.8, 0.6) if count <= 50 else (1.8, 0.35)
    return {
        "linestyle": "",
        "marker": "o",
        "markersize": size,
        "markeredgewidth": 0,
        "alpha": alpha,
        "color": GREY,
    }
