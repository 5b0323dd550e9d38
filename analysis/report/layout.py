"""Fitting a table to a page or a terminal that is so many characters wide."""

from itertools import groupby

from rich.cells import cell_len

from ..display.table import Column, Table
from ..display.text import plain

GAP = 2
# A column of words is wrapped to no less than this.
_NARROWEST = 15


def fitted(table: Table, width: int) -> list[tuple[Table, list[int]]]:
    """Return the table and its columns' widths. One that is too wide is cut up, each piece with the first column."""
    stub, *others = table.columns
    pieces = [[stub]]
    for spanner, under in groupby(others, lambda column: column.spanner):
        group = list(under)
        together = spanner and total_width(_least([stub, *group])) <= width
        for unit in [group] if together else [[column] for column in group]:
            if len(pieces[-1]) > 1 and total_width(_least(pieces[-1] + unit)) > width:
                pieces.append([stub])
            pieces[-1] += unit
    return [(table._replace(columns=columns), _widths(columns, width)) for columns in pieces]


def _length(text: str) -> int:
    return cell_len(plain(text))


def _longest_word(text: str) -> int:
    return max(map(cell_len, plain(text).split()), default=0)


def _widest_cell(column: Column) -> int:
    return max(map(_length, set(column.cells)), default=1)


def total_width(widths: list[int]) -> int:
    """Return the width of neighbouring columns and the gaps between them."""
    return sum(widths) + GAP * (len(widths) - 1)


def _least(columns: list[Column]) -> list[int]:
    widths: list[int] = []
    for spanner, under in groupby(columns, lambda column: column.spanner):
        needed = [
            max(
                _longest_word(each.header),
                _widest_cell(each) if each.numeric else min(_widest_cell(each), _NARROWEST),
            )
            for each in under
        ]
        needed[0] += max(0, _longest_word(spanner) - total_width(needed))
        widths += needed
    return widths


def _widths(columns: list[Column], width: int) -> list[int]:
    """Spend the spare room on unwrapping: first the cells, evenly, and then the headers."""
    widths = _least(columns)
    cells = [_widest_cell(column) for column in columns]
    while total_width(widths) < width and (
        wrapped := [n for n, each in enumerate(cells) if each > widths[n]]
    ):
        widths[min(wrapped, key=widths.__getitem__)] += 1
    for n, column in enumerate(columns):
        if 0 < _length(column.header) - widths[n] <= width - total_width(widths):
            widths[n] = _length(column.header)
    return widths
