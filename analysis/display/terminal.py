"""Printing a line on any console."""

from rich.console import Console
from rich.text import Text


def say(line: str, style: str = "") -> None:
    """Print a line that may hold users' text. It is never markup, and what cannot be encoded is spelled out."""
    console = Console()
    printable = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in line)
    text = printable.encode(console.encoding, "backslashreplace").decode(console.encoding)
    console.print(Text(text), style=style, soft_wrap=True)
