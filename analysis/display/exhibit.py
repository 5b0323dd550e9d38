"""A figure that is described, but not yet drawn."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Exhibit(NamedTuple):
    """A figure's file name, its section of the report, its words, and how to draw it."""

    name: str
    section: str
    title: str
    note: str
    draw: "Callable[[], Figure]"
