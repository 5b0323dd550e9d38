"""Formatted tables in the terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from rich.console import Console

from ..display.table import Table
from ..display.terminal import say
from ..display.text import plain
from .layout import GAP, fitted, total_width

_WIDEST, _NARROWEST = 110, 40
# Numbers copied from a terminal should parse.
_ALWAYS = {"−": "-"}
_WITHOUT_UNICODE = {
    "–": "-", "─": "-", "×": "x", "′": "'", "’": "'", "“": '"', "”": '"', "²": "2", "Δ": "delta ", "ε": "epsilon",
    "η": "eta ",
}  # fmt: skip


def print_blocks(blocks: Iterable[Table | str]) -> None:
    """Print paragraphs and tables, wrapped to the terminal. A table with no rows has only its title and note."""
    console = Console()
    width = min(max(console.width, _NARROWEST), _WIDEST)
    letters = str.maketrans(_ALWAYS if console.encoding.startswith("utf") else _ALWAYS | _WITHOUT_UNICODE)

    def spell(text: str) -> str:
        return plain(text).translate(letters)

    for block in blocks:
        if isinstance(block, str):
            say("\n".join([*_wrap(spell(block), width), ""]))
            continue
        table = block.rewritten(spell)
        say("\n".join(_wrap(table.title, width)), "bold")
        pieces = _pieces(table, width) if table.parts() else []
        lines = [line for piece, widths in pieces for line in _lines(piece, widths, spell("─"), width)]
        say("\n".join([*lines, *_wrap(table.note, width), ""]))


def _pieces(table: Table, width: int) -> list[tuple[Table, list[int]]]:
    """Rather than cut a table up, close the gaps between its columns to one space."""
    roomy, tight = fitted(table, width), fitted(table, width + len(table.columns) - 1)
    return tight if len(tight) == 1 < len(roomy) else roomy


def _lines(table: Table, widths: list[int], stroke: str, width: int) -> Iterator[str]:
    gap = GAP if total_width(widths) <= width else 1
    sides = [">" if column.numeric else "<" for column in table.columns]
    rule = stroke * (sum(widths) + gap * (len(widths) - 1))
    yield rule
    if spanners := table.spanners():
        remaining = iter(widths)
        spans = [sum(next(remaining) + gap for _ in range(count)) - gap for _, count in spanners]
        names, centred = [name for name, _ in spanners], "^" * len(spans)
        yield from _row(names, spans, centred, gap, from_below=True)
        yield from _row(
            [stroke * span * bool(name) for name, span in zip(names, spans, strict=True)], spans, centred, gap
        )
    yield from _row([column.header for column in table.columns], widths, sides, gap, from_below=True)
    yield rule
    for n, (heading, rows) in enumerate(table.parts()):
        yield from [""] * bool(n) + _wrap(heading, len(rule))
        for row in rows:
            yield from _row(row, widths, sides, gap)
    yield rule


def _row(
    cells: Sequence[str], widths: list[int], sides: Sequence[str], gap: int, from_below: bool = False
) -> list[str]:
    step = -1 if from_below else 1
    wrapped = [_wrap(cell, width)[::step] for cell, width in zip(cells, widths, strict=True)]
    return [
        (" " * gap)
        .join(
            f"{text:{side}{width + len(text) - cell_len(text)}}"
            for text, side, width in zip(line, sides, widths, strict=True)
        )
        .rstrip()
        for line in zip_longest(*wrapped, fillvalue="")
    ][::step]


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text] if text else []
    # Some scripts' letters take two cells, which textwrap does not know.
    return [part for line in textwrap.wrap(text, width) for part in chop_cells(line, max(2, width))]
