"""The pictures of the animals, put together from the vector parts in `parts/`.

A blacked-out attribute is never drawn: a fixed mask takes its place. No part's position or colour depends
on another attribute, so nothing of a hidden value can reach the picture.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from io import BytesIO
from math import ceil
from string import Template

import resvg_py
from PIL import Image

from .assignment import ATTRIBUTES, Look

ASPECT: float = 4 / 3

# The binary tasks use the first two values of the animal's own attributes, so those differ most.
VALUE_NAMES: dict[str, tuple[str, str, str]] = {
    "head": ("antlers", "beak", "mane"),
    "body": ("round", "slim", "humped"),
    "texture": ("stripes", "spots", "scales"),
    "tail": ("bushy", "curly", "fin"),
    "legs": ("stout", "bird", "webbed"),
    "habitat": ("forest", "desert", "snow"),
    "time": ("noon", "sunset", "night"),
}

# Where the texture shows when the body is blacked out.
_WINDOW = '<circle cx="378" cy="309" r="78"/>'


def draw(look: Look, height: int) -> Image.Image:
    """Return one animal in its scene as an opaque RGB picture, `height` pixels high."""
    if height < 1:
        raise ValueError(f"A picture must be at least 1 pixel high, not {height}.")
    png = resvg_py.svg_to_bytes(svg_string=_scene(look, height), skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGB")


def gallery(looks: Iterable[Look], columns: int, height: int) -> Image.Image:
    """Return the animals in rows of `columns` on a white sheet, each picture `height` pixels high."""
    pictures = [draw(look, height) for look in looks]
    if not pictures or columns < 1:
        raise ValueError("A gallery needs at least one animal and one column.")
    gap = _gap(height)
    across, down = _width(height) + gap, height + gap
    rows = ceil(len(pictures) / columns)
    sheet = Image.new("RGB", (columns * across - gap, rows * down - gap), "white")
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        sheet.paste(picture, (column * across, row * down))
    return sheet


def _width(height: int) -> int:
    return round(height * ASPECT)


def _gap(height: int) -> int:
    return ceil(height / 30)


def _scene(look: Look, height: int) -> str:
    """Return the SVG document for one picture."""
    if len(look) != len(ATTRIBUTES) or any(value not in (0, 1, 2, None) for value in look):
        raise ValueError(f"A look has 0, 1, 2 or None for each of {', '.join(ATTRIBUTES)}, not {look}.")
    values = dict(zip(ATTRIBUTES, look, strict=True))
    parts = {
        attribute: _part(f"{attribute}-{'hidden' if value is None else VALUE_NAMES[attribute][value]}")
        for attribute, value in values.items()
    }
    body, texture = parts["body"], parts["texture"]
    if values["body"] is not None:
        trunk = _coat(body, texture, rim=values["texture"] is None)
    elif values["texture"] is not None:
        trunk = body + _coat(_WINDOW, texture, rim=False)
    else:
        trunk = body
    scene = Template(_source("scene")).substitute(parts, trunk=trunk)
    return scene.replace("<svg ", f'<svg width="{_width(height)}" height="{height}" ', 1)


def _coat(shape: str, texture: str, *, rim: bool) -> str:
    """Fill a shape with a texture. A rim of plain fur keeps a black filling from hiding the shape."""
    edge = f'<g class="line rod-coat" stroke-width="26">{shape}</g>' if rim else ""
    return (
        f'<clipPath id="coat">{shape}</clipPath><g class="coat">{shape}</g>'
        f'<g clip-path="url(#coat)">{texture}{edge}</g><g class="line">{shape}</g>'
    )


def _part(name: str) -> str:
    """Return a part's shapes, without the `svg` element around them."""
    return _source(name).partition(">")[2].rpartition("</svg>")[0]


@cache
def _source(name: str) -> str:
    return (files(__package__) / "parts" / f"{name}.svg").read_text(encoding="utf-8")
