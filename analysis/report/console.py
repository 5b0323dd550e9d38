"""Formatted tables in the terminal."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from ..display.table import Table
from ..display.terminal import printable
from ..display.text import plain
from .layout import GAP, fitted, total_width

_WIDEST, _NARROWEST = 110, 40
# Numbers copied from a terminal should parse.
_ALWAYS = {"−": "-"}
_WITHOUT_UNICODE = {
    "–": "-", "×": "x", "′": "'", "’": "'", "“": '"', "”": '"', "²": "2", "Δ": "delta ", "ε": "epsilon",
    "η": "eta ",
}  # fmt: skip


def print_blocks(blocks: Iterable[Table | str]) -> None:
    """Print paragraphs and tables, wrapped to the terminal. A table with no rows has only its title and note."""
    console = Console(width=min(max(Console().width, _NARROWEST), _WIDEST))
    letters = str.maketrans(_ALWAYS if console.encoding.startswith("utf") else _ALWAYS | _WITHOUT_UNICODE)

    def spell(text: str) -> str:
        return printable(plain(text).translate(letters), console)

    for block in blocks:
        parts = (
            [Text(spell(block))] if isinstance(block, str) else _parts(block.rewritten(spell), console.width)
        )
        for part in parts:
            console.print(part)
        console.print()


def _parts(table: Table, width: int) -> Iterator[RenderableType]:
    yield Text(table.title, style="bold")
    # Rich has no headings that span columns, so each one stands over the first of its own.
    before, columns = "", []
    for column in table.columns:
        header = column.header if column.spanner == before else f"{column.spanner} {column.header}".strip()
        before = column.spanner
        columns.append(column._replace(header=header, spanner=""))
    # Rather than cut a table up, close the gaps between its columns to one space.
    table = table._replace(columns=columns)
    roomy, tight = fitted(table, width), fitted(table, width + len(columns) - 1)
    for piece, widths in tight if len(tight) == 1 < len(roomy) else roomy:
        padding = GAP - 1 if total_width(widths) <= width else 0
        if piece.parts():
            yield _grid(piece, widths, padding, [])
        for heading, rows in piece.parts():
            if heading:
                yield Text(heading, style="italic")
            yield _grid(piece, widths, padding, rows)
    if table.note:
        yield Text(table.note, style="dim")


def _grid(table: Table, widths: list[int], padding: int, rows: list[tuple[str, ...]]) -> Grid:
    """Return some rows or, given none, the header."""
    grid = Grid(
        box=box.SIMPLE_HEAD, show_header=not rows, show_edge=False, pad_edge=False, padding=(0, padding, 0, 0)
    )
    for column, width in zip(table.columns, widths, strict=True):
        grid.add_column(
            Text(column.header), width=width, justify="right" if column.numeric else "left", overflow="fold"
        )
    for row in rows:
        grid.add_row(*map(Text, row))
    return grid
