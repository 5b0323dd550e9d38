"""Printing users' text on any console."""

from rich.console import Console
from rich.text import Text


def printable(text: str, console: Console) -> str:
    """Return text with no control characters, and with what the console cannot encode spelled out."""
    letters = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    return letters.encode(console.encoding, "backslashreplace").decode(console.encoding)


def say(line: str, style: str = "") -> None:
    """Print a line that may hold users' text, which is never markup."""
    console = Console()
    console.print(Text(printable(line, console)), style=style, soft_wrap=True)
