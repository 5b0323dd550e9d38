"""Screens as data. Lengths are shares of the height of a 16:10 canvas, from its centre, with y up."""

from dataclasses import dataclass
from typing import NamedTuple

from ...stimuli.assignment import Look
from ...stimuli.drawing import ASPECT
from ..tasks.kinds import Picture, Said

CANVAS_WIDTH = 1.6

PAPER = "#f5f4f0"
CARD = "#ffffff"
INK = "#1f2933"
MUTED = "#59636e"
LINE = "#c9ccd1"
ACCENT = "#1f5fa8"
GOOD = "#1b7044"
BAD = "#b3381f"


@dataclass(frozen=True)
class Text:
    """Words centred in a box. A page has a heading, and long pages are set flush to one side."""

    said: Said
    size: float
    width: float
    height: float
    colour: str = INK
    bold: bool = False
    page: bool = False
    # The pages of the same document. All get the largest type in which each fits.
    sized_with: tuple[Said, ...] = ()


@dataclass(frozen=True)
class Box:
    """A rounded rectangle. With no colours it is only a place to click."""

    width: float
    height: float
    fill: str | None = None
    outline: str | None = None
    radius: float = 0.014
    line: float = 0.002


@dataclass(frozen=True)
class Drawing:
    """An animal."""

    look: Look
    height: float

    @property
    def width(self) -> float:
        """Its width on the canvas."""
        return self.height * ASPECT


@dataclass(frozen=True)
class Photo:
    """A picture file, as large as fits in a box."""

    picture: Picture
    width: float
    height: float


Shape = Text | Box | Drawing | Photo


class Placed(NamedTuple):
    """A shape at a place. A click on it means `target`."""

    shape: Shape
    x: float
    y: float
    target: str | None = None


class Scene(NamedTuple):
    """One screen, from back to front."""

    name: str
    parts: list[Placed]

    def target_at(self, x: float, y: float) -> str | None:
        """Return what a click at a point means."""
        for shape, centre_x, centre_y, target in reversed(self.parts):
            if target and abs(x - centre_x) <= shape.width / 2 and abs(y - centre_y) <= shape.height / 2:
                return target
        return None


BLANK = Scene("blank", [])
