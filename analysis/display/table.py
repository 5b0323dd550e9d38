"""A table that is formatted once, and then rendered to the terminal, HTML, Word or LaTeX."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from .text import MISSING, clean, degrees, is_missing, italic, number, p_value, proportion, three_places

Spell = Callable[[Any], str]


class Column(NamedTuple):
    """A header over cells of text. Neighbours with the same spanner share it as a heading."""

    header: str
    cells: Sequence[str]
    spanner: str = ""
    numeric: bool = True


class Table(NamedTuple):
    """What a reader sees. `sections` has a heading for each row, shown where it changes."""

    title: str
    columns: Sequence[Column]
    note: str = ""
    sections: Sequence[str] = ()
    # The tidy tables that hold these numbers unrounded, with spaces between their names.
    source: str = ""

    def spanners(self) -> list[tuple[str, int]]:
        """Return each spanner and the number of columns under it, or nothing if there is none."""
        spans = [
            (name, len(list(under))) for name, under in groupby(column.spanner for column in self.columns)
        ]
        return spans if any(name for name, _ in spans) else []

    def parts(self) -> list[tuple[str, list[tuple[str, ...]]]]:
        """Return each section's heading and rows."""
        rows = list(zip(*(column.cells for column in self.columns), strict=True))
        headed = zip(list(self.sections) or [""] * len(rows), rows, strict=True)
        return [(name, [row for _, row in part]) for name, part in groupby(headed, lambda pair: pair[0])]

    def rewritten(self, change: Callable[[str], str]) -> "Table":
        """Return the table with every text changed, as by escaping."""
        columns = [
            Column(
                change(column.header), list(map(change, column.cells)), change(column.spanner), column.numeric
            )
            for column in self.columns
        ]
        return Table(
            change(self.title), columns, change(self.note), list(map(change, self.sections)), self.source
        )


def words(header: str, values: Iterable[Any], spanner: str = "") -> Column:
    """Return a column of text, which may be users' own."""
    return Column(header, [clean(value) for value in values], spanner, numeric=False)


def numbers(header: str, values: Iterable[Any], spell: Spell = number, spanner: str = "") -> Column:
    """Return a column of numbers. `spell` is one of the functions in `text`."""
    return Column(header, [spell(value) for value in values], spanner)


def interval(low: Any, high: Any, spell: Spell = number) -> str:
    """Return "[0.48, 0.56]"."""
    return MISSING if is_missing(low) or is_missing(high) else f"[{spell(low)}, {spell(high)}]"


def intervals(frame: pd.DataFrame, name: str, spell: Spell = number, spanner: str = "") -> list[Column]:
    """Return the column for `name_low` and `name_high`, or none if no row has an interval."""
    ends = frame.reindex(columns=[f"{name}_low", f"{name}_high"]).to_numpy(float)
    cells = [interval(low, high, spell) for low, high in ends]
    return [Column("95% CI", cells, spanner)] if set(cells) - {MISSING} else []


def from_frame(title: str, frame: pd.DataFrame, note: str = "") -> Table:
    """Format a frame as it stands: its column names are the headers."""
    columns = [
        numbers(clean(name), values, three_places)
        if values.dtype.kind == "f"
        else words(clean(name), values)._replace(numeric=values.dtype.kind in "iu")
        for name, values in frame.items()
    ]
    return Table(title, columns, note)


def estimates(rows: pd.DataFrame, name: str, spanner: str) -> list[Column]:
    """Return a measure and its interval under one heading."""
    spell = proportion if name == "accuracy" else number
    return [numbers("Est.", rows[name], spell, spanner), *intervals(rows, name, spell, spanner)]


def t_columns(rows: pd.DataFrame) -> list[Column]:
    """Return t, df and p, or nothing if no test could be run."""
    if rows["t"].isna().all():
        return []
    return [
        numbers(italic(name), rows[name], spell)
        for name, spell in (("t", number), ("df", degrees), ("p", p_value))
    ]
