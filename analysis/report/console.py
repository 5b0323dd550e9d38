"""Formatted tables in the terminal."""

from collections.abc import Iterable

from ..terminal import say
from .table import Table
from .text import plain


def print_blocks(blocks: Iterable[Table | str]) -> None:
    """Print paragraphs and tables."""
    for block in blocks:
        if isinstance(block, str):
            say(plain(block))
            continue
        say(plain(block.title), "bold")
        for row in zip(*([each.header, *each.cells] for each in block.columns), strict=True):
            say("  ".join(map(plain, row)))
