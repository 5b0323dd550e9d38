"""Tables in the terminal."""

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def show(title: str, frame: pd.DataFrame, note: str = "") -> None:
    """Print a frame's columns under a title. Fractions get three decimals, and missing values a blank."""
    console = Console()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, kind in frame.dtypes.items():
        numeric = pd.api.types.is_numeric_dtype(kind) and not pd.api.types.is_bool_dtype(kind)
        table.add_column(_plain(name, console), justify="right" if numeric else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(_plain(_spell(cell), console) for cell in row))

    say(title, "bold")
    if len(frame):
        console.print(table)
    if note:
        say(note)
    console.print()


def say(line: str, style: str = "") -> None:
    """Print a line that may hold users' text."""
    console = Console()
    console.print(_plain(line, console), style=style, soft_wrap=True)


def _plain(text: object, console: Console) -> Text:
    """Text is never read as markup, and what the console cannot encode is spelled out, not fatal."""
    printable = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in str(text))
    return Text(printable.encode(console.encoding, "backslashreplace").decode(console.encoding))


def _spell(cell: object) -> str:
    if isinstance(cell, float):
        return "" if pd.isna(cell) else f"{cell:z.3f}"
    return "" if cell is None or cell is pd.NA else str(cell)
